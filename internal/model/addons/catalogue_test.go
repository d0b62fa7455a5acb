package addons

import (
	"io/fs"
	"strings"
	"testing"
)

func TestBuiltinDescriptionsAreValid(t *testing.T) {
	names, _ := fs.Glob(files, "data/*.yaml")
	for i, a := range Catalogue(nil) {
		for _, fault := range a.Check() {
			t.Errorf("%s: %s: %s", names[i], strings.Join(fault.Path, "."), fault.Why)
		}
		if names[i] != "data/"+a.Name+".yaml" || !strings.HasPrefix(a.Docs, "https://") {
			t.Errorf("%s must have its file's name, and a link to its docs", names[i])
		}
	}
}

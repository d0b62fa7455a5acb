package settings

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"testing"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// released has every key of the released format. It is never edited.
//
//go:embed testdata/v1.yaml
var released []byte

func TestReleasedFormatOpensWhole(t *testing.T) {
	s, err := Parse("v1.yaml", released, nil)
	if err != nil {
		t.Fatal(err)
	}
	for key, read := range map[string]bool{
		"protect":    s.Protect[0].Secrets == ident.Scope{Namespace: "prod", Name: "db-*"} && s.Protect[0].Allow[0] == "group:dba",
		"exceptions": s.Exceptions[0].Expires == "2027-06-30" && s.Exceptions[0].Subject != "" && s.Exceptions[1].Object != "" && s.Exceptions[1].Field != "",
		"rules":      s.Rules["secret-in-env"].Off && s.Rules["unused-secret"].Severity == api.Medium,
		"operators":  s.Addons[0].Routes[0].Gives == "pods" && s.Addons[0].Routes[0].If != "",
		"targets":    len(s.Targets) == 2 && s.Targets[0].Namespace == "api" && len(s.Targets[0].Values) == 1,
		"exclude":    s.Excludes("a/testdata"),
	} {
		if !read {
			t.Errorf("%s was not read whole", key)
		}
	}
}

// laterKeys has the keys that the format had gained by the first release. It is never edited.
//
//go:embed testdata/v1-released.yaml
var laterKeys []byte

func TestLaterKeysOfTheFormatOpenWhole(t *testing.T) {
	s, err := Parse("v1-released.yaml", laterKeys, nil)
	if err != nil {
		t.Fatal(err)
	}
	addon := s.Addons[0]
	for key, read := range map[string]bool{
		"owners":     s.Owners.Label == "team",
		"expected":   s.Expected[0].Subjects[0] == "group:{owner}-devs",
		"protect":    len(s.Protect[0].AllowAddons) == 1,
		"exceptions": s.Exceptions[0].Subject == "sa:ci/search",
		"addons":     len(addon.Controllers) == 1 && addon.Settings["watched"].Flag != "" && len(addon.Routes) == 1 && len(addon.Stock) == 1,
		"gaps":       s.Gaps == "changed",
		"fetch":      len(s.FetchHosts) == 1,
		"parameters": s.Parameters["on_call"] != nil,
	} {
		if !read {
			t.Errorf("%s was not read whole", key)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(released)
	f.Fuzz(func(t *testing.T, text []byte) {
		if _, err := Parse("file", text, nil); err != nil && !strings.HasPrefix(err.Error(), "file") {
			t.Fatalf("the error %q lacks its file", err)
		}
	})
}

func TestFaultsOfRulesComeInOneOrder(t *testing.T) {
	for range 20 {
		_, err := Parse("s.yaml", []byte("rules:\n  a: loud\n  b: loud\n  c: loud\n"), nil)
		if got := fmt.Sprint(err); !slices.IsSorted(strings.Split(got, "\n")) || strings.Count(got, "must be off") != 3 {
			t.Fatal(got)
		}
	}
}

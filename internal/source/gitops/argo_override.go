package gitops

import (
	"errors"
	"io/fs"
	"path"

	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
)

// written is a source as the Application has it.
func (a *app) written(s *argoSource) jsontext.Value {
	root, _ := manifest.ParseJSON(a.JSON, 1)
	text, _ := manifest.JSON(manifest.Field(root, s.at...)) // It was decoded from there.
	return text
}

// overridden applies the files in a source's folder by which Argo CD lets a repository change how it is rendered.
// Where one is broken, it gives the source as it was, and says why.
func (a *app) overridden(s *argoSource, at sourceFolder) (_ *argoSource, why string) {
	written, changed := a.written(s), s
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + a.Name + ".yaml"} {
		patch, err := source.ReadText(a.treeOf(at).FS, path.Join(at.dir, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		changed = &argoSource{at: s.at}
		if err != nil || mergePatch(written, patch, changed) != nil || mergePatch(written, patch, &written) != nil {
			return s, "it was rendered without its .argocd-source file, which cannot be read"
		}
	}
	return changed, ""
}

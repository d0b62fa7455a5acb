package kustomize

import (
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"secret-audit/internal/source"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/source/sandbox"
)

// Job builds a kustomization in the sandbox.
var Job = sandbox.Job[request, reply]{Name: "kustomize", Do: kustomize}

type request struct {
	Dir string
	// Files take the place of the tree's.
	Files map[string][]byte
	// AnyFolder lets a kustomization name files outside its own folder. The tree's root still holds.
	AnyFolder bool
}

type reply struct {
	Objects []built
	// Failure is why there are none.
	Failure string
}

type built struct {
	JSON []byte
	// File is where the object is written, or "" for a generated one.
	File                  string
	Kind, Namespace, Name string
}

func kustomize(files fs.FS, req request) (out reply) {
	// Kustomize panics on some broken input. That is no reason to give up the parts.
	defer func() {
		if recover() != nil {
			out = reply{Failure: withheld}
		}
	}()
	options := krusty.MakeDefaultOptions()
	if req.AnyFolder {
		options.LoadRestrictions = types.LoadRestrictionsNone
	}
	v := &view{FileSystem: filesys.MakeFsInMemory(), tree: repo.Tree{FS: files}, replaced: req.Files}
	resources, err := krusty.MakeKustomizer(options).Run(v, "/"+req.Dir)
	if err != nil {
		return reply{Failure: reason(err)}
	}
	for _, res := range resources.Resources() {
		object, err := export(res)
		if err != nil {
			return reply{Failure: "an object cannot be written as JSON"}
		}
		out.Objects = append(out.Objects, object)
	}
	return out
}

func export(res *resource.Resource) (object built, err error) {
	object = built{Kind: res.GetKind(), Namespace: res.GetNamespace(), Name: res.GetName()}
	annotations := res.GetAnnotations()
	object.File = annotations[fileAnnotation] // Without one, findings point at the kustomization.
	delete(annotations, fileAnnotation)
	if err := res.SetAnnotations(annotations); err != nil {
		return object, err
	}
	object.JSON, err = res.MarshalJSON()
	return object, err
}

const (
	withheld             = "the reason is withheld, since it may quote a value"
	unmatchedPatch       = "a patch matches no object"
	ambiguousPatch       = "a patch matches no single object"
	unmatchedReplicas    = "an entry of replicas matches no object"
	unmatchedGenerator   = "a generator has no object to merge with"
	unmatchedReplacement = "a replacement has no source"
	unmatchedVar         = "a var has no source"
)

// reasons names the usual failures in our own words, since Kustomize's errors quote its input.
var reasons = [][2]string{
	{"already registered id", "an object is defined twice"},
	{"can not use behavior", "a generated object is defined twice"},
	{"cannot merge or replace", unmatchedGenerator},
	{"no matches for", unmatchedPatch},
	{"no resource matches", unmatchedPatch},
	{"unique target", ambiguousPatch},
	{"operation does not apply", "a JSON patch does not apply"},
	{"cycle detected", "it includes itself"},
	{"is not in or below", "it names a file outside its own folder"},
	{"already defined", "a file has a duplicate key"},
	{"unknown field", "a kustomization has an unknown field"},
	{"MalformedYAML", "a file is not valid YAML"},
	{"nothing selected", unmatchedReplacement},
	{"does not match a config with", unmatchedReplicas},
	{"cannot be mapped to a field", unmatchedVar},
	{"missing metadata.name", "an object has no name"},
}

func reason(err error) string {
	for _, known := range reasons {
		if strings.Contains(err.Error(), known[0]) {
			return known[1]
		}
	}
	return withheld
}

// view shows Kustomize the tree at "/". Whatever it does not override goes to an empty file system in memory.
type view struct {
	filesys.FileSystem
	tree     repo.Tree
	replaced map[string][]byte
}

func inside(name string) string {
	return path.Join(".", path.Clean("/"+filepath.ToSlash(name)))
}

func (v *view) IsDir(name string) bool {
	return inside(name) == heldFolder || v.tree.IsDir(inside(name))
}

func (v *view) Exists(name string) bool {
	return v.replaced[inside(name)] != nil || v.IsDir(name) || v.tree.Exists(inside(name))
}

func (v *view) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	if file, as := cutForm(name); as != asWritten {
		dir, base, err := v.CleanedAbs(file)
		return dir, base + string(as), err
	}
	info, err := fs.Stat(v.tree.FS, inside(name))
	abs := filepath.FromSlash(path.Join("/", inside(name)))
	switch {
	case inside(name) == heldFolder:
		return filesys.ConfirmedDir(abs), "", nil
	case v.replaced[inside(name)] != nil:
	case err != nil:
		return "", "", err
	case info.IsDir():
		return filesys.ConfirmedDir(filepath.FromSlash(path.Join("/", v.tree.Real(inside(name))))), "", nil
	}
	return filesys.ConfirmedDir(filepath.Dir(abs)), filepath.Base(abs), nil
}

func (v *view) ReadFile(name string) ([]byte, error) {
	name, as := cutForm(name)
	text, err := v.text(name)
	if err != nil || as == asWritten {
		return text, err
	}
	return prepared.get(inside(name), text, as), nil
}

func (v *view) text(name string) ([]byte, error) {
	text, isReplaced := v.replaced[inside(name)]
	switch {
	case isReplaced:
		return text, nil
	case !v.tree.IsFile(inside(name)):
		return nil, fs.ErrNotExist
	}
	return source.ReadText(v.tree.FS, inside(name))
}

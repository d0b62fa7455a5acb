package argocd

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/gobwas/glob"

	"secret-audit/internal/model/addons/argocd"
	"secret-audit/internal/source"
	"secret-audit/internal/source/fetch"
	"secret-audit/internal/source/gitops"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/source/kustomize"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/util/laxjson"
)

type applicationSpec struct {
	Project     string              `json:"project"`
	Source      *applicationSource  `json:"source"`
	Sources     []applicationSource `json:"sources"`
	Hydrator    *struct{}           `json:"sourceHydrator"`
	Destination destination         `json:"destination"`
}

type destination struct {
	Server    string `json:"server"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
}

// cluster names the destination, or is empty for the cluster that Argo CD runs in.
func (d destination) cluster() string {
	name := cmp.Or(d.Name, hostOf(d.Server))
	if name == argocd.LocalName || argocd.IsLocalServer("https://"+name) {
		return ""
	}
	return name
}

// hostOf is empty for a text that is no address.
func hostOf(address string) string {
	server, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(server.Hostname())
}

type applicationSource struct {
	RepoURL   string           `json:"repoURL"`
	Path      string           `json:"path"`
	Chart     string           `json:"chart"`
	Revision  string           `json:"targetRevision"`
	Ref       string           `json:"ref"`
	Helm      *helmOptions     `json:"helm"`
	Kustomize kustomizeOptions `json:"kustomize"`
	Directory directoryOptions `json:"directory"`
	Plugin    *struct{}        `json:"plugin"`

	// field is the source's path in the Application.
	field source.Path
}

type kustomizeOptions struct {
	Namespace  string               `json:"namespace"`
	NamePrefix string               `json:"namePrefix"`
	NameSuffix string               `json:"nameSuffix"`
	Patches    []gitops.InlinePatch `json:"patches"`
	Components []string             `json:"components"`
	Labels     map[string]string    `json:"commonLabels"`

	Annotations       map[string]string `json:"commonAnnotations"`
	ExpandAnnotations bool              `json:"commonAnnotationsEnvsubst"`
}

type directoryOptions struct {
	Recurse bool      `json:"recurse"`
	Include string    `json:"include"`
	Exclude string    `json:"exclude"`
	Jsonnet *struct{} `json:"jsonnet"`
}

// application is an Application that is being rendered.
type application struct {
	*gitops.Object
	spec     applicationSpec
	rendered source.Batch
}

func renderApplication(ctx context.Context, o *gitops.Object) {
	a := &application{Object: o}
	if !o.Decode(&a.spec) {
		return
	}
	if a.spec.Hydrator != nil {
		o.Gap(&gitops.Failure{Why: "its sourceHydrator is not followed"}, o.Inputs())
		return
	}
	for i := range a.spec.Sources {
		a.spec.Sources[i].field = source.Path{"spec", "sources", strconv.Itoa(i)}
	}
	if len(a.spec.Sources) == 0 && a.spec.Source != nil {
		a.spec.Source.field = source.Path{"spec", "source"}
		a.spec.Sources = []applicationSource{*a.spec.Source}
	}
	for _, s := range a.spec.Sources {
		if failure := a.renderSource(ctx, &s); failure != nil {
			a.reportUnrendered(ctx, &s, failure)
		}
	}
	// The destination's namespace only fills in where an object names none.
	for i := range a.rendered.Objects {
		origin := &a.rendered.Objects[i].Origin
		origin.Namespace = cmp.Or(a.spec.Destination.Namespace, origin.Namespace)
	}
	o.Deploy(a.spec.Destination.among(a.Clusters), &a.rendered)
}

func (a *application) renderSource(ctx context.Context, s *applicationSource) *gitops.Failure {
	if s.Chart != "" || strings.HasPrefix(s.RepoURL, "oci://") {
		return a.renderRemoteChart(ctx, s)
	}
	if s.Path == "" && s.Ref != "" {
		return nil // It only lends its files to other sources.
	}
	folder, failure := a.checkout(ctx, s, s.Path)
	if failure != nil {
		return failure
	}
	s, brokenOverride := a.withOverrides(s, folder)
	return cmp.Or(a.renderFolder(ctx, s, folder), brokenOverride)
}

func (a *application) checkout(ctx context.Context, s *applicationSource, written string) (gitops.Folder, *gitops.Failure) {
	git := fetch.Git{URL: s.RepoURL, Revision: s.Revision}
	return a.Checkout(ctx, gitops.GitSource{Git: git, DefinedBy: a.Object, Field: s.field.To("targetRevision")}, written)
}

// renderFolder picks the tool as Argo CD does: by the source's options, and else by the folder's files.
func (a *application) renderFolder(ctx context.Context, s *applicationSource, folder gitops.Folder) *gitops.Failure {
	hasKustomization := kustomize.Find(a.Tree, folder.Dir) != ""
	switch {
	case s.Plugin != nil:
		if hasKustomization { // Most plugins are Kustomize with a flag or a step more.
			a.Renderer.Kustomization(ctx, folder.Dir, kustomize.Changes{}, &a.rendered)
		}
		return &gitops.Failure{Why: "a plugin renders it, and nothing is run"}
	case s.Directory != directoryOptions{}:
	case s.Helm != nil, !hasKustomization && helm.IsChart(a.Tree, folder.Dir):
		return a.renderChart(ctx, s, folder)
	case hasKustomization:
		a.Renderer.Kustomization(ctx, folder.Dir, a.kustomizeChanges(s), &a.rendered)
		return nil
	}
	return a.renderDirectory(ctx, folder.Dir, s.Directory)
}

func (a *application) kustomizeChanges(s *applicationSource) kustomize.Changes {
	annotations := s.Kustomize.Annotations
	if s.Kustomize.ExpandAnnotations {
		annotations = a.expandAll(s, annotations)
	}
	return kustomize.Changes{
		Namespace:   s.Kustomize.Namespace,
		NamePrefix:  s.Kustomize.NamePrefix,
		NameSuffix:  s.Kustomize.NameSuffix,
		Components:  s.Kustomize.Components,
		Labels:      a.expandAll(s, s.Kustomize.Labels),
		Annotations: annotations,
		Patches:     a.Patches(s.Kustomize.Patches, s.field.To("kustomize", "patches")...),
	}
}

func (a *application) renderDirectory(ctx context.Context, dir string, options directoryOptions) *gitops.Failure {
	include, badInclude := glob.Compile(cmp.Or(options.Include, "*"))
	exclude, badExclude := glob.Compile(options.Exclude)
	if badInclude != nil || badExclude != nil {
		return &gitops.Failure{Why: "its include or exclude is not a valid pattern"}
	}
	var names []string
	var failure *gitops.Failure
	a.Tree.Walk(dir, func(name string, entry fs.DirEntry) bool {
		within := strings.TrimPrefix(name, dir+"/")
		switch {
		case entry.IsDir() || !include.Match(within) || exclude.Match(within):
		case path.Ext(name) == ".jsonnet":
			failure = &gitops.Failure{Why: "its folder holds Jsonnet, and nothing is run"}
		case slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name)) && !isSkipped(name, a.Tree.Text(name)):
			names = append(names, name)
		}
		return options.Recurse
	})
	a.Renderer.Files(ctx, names, &a.rendered)
	return failure
}

// isSkipped reports whether a file of a directory holds no objects to apply. Flux's objects may have Kustomize's file name.
func isSkipped(name string, text []byte) bool {
	isKustomizeFile := kustomize.IsFile(name) && !bytes.Contains(text, []byte("fluxcd.io"))
	return isKustomizeFile || bytes.Contains(text, []byte("+argocd:skip-file-rendering"))
}

// asWritten is a source as the Application has it, with the fields that applicationSource lacks.
func (a *application) asWritten(s *applicationSource) jsontext.Value {
	root, _ := manifest.ParseJSON(a.JSON, 1)
	text, _ := manifest.JSON(manifest.Field(root, s.field...)) // It was decoded from there.
	return text
}

// withOverrides applies the files in a source's folder by which Argo CD lets a repository change how it is rendered.
// Where one is broken, it gives the source as it was.
func (a *application) withOverrides(s *applicationSource, folder gitops.Folder) (*applicationSource, *gitops.Failure) {
	written, changed := a.asWritten(s), s
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + a.Name + ".yaml"} {
		patch, err := source.ReadText(folder.Tree.FS, path.Join(folder.Dir, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			written, err = mergePatch(written, patch)
		}
		changed = &applicationSource{field: s.field}
		if err != nil || laxjson.Unmarshal(written, changed) != nil {
			return s, &gitops.Failure{Why: "it was rendered without its .argocd-source file, which cannot be read"}
		}
	}
	return changed, nil
}

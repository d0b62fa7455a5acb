package gitops

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/gobwas/glob"

	"secret-audit/internal/source"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/source/kustomize"
	"secret-audit/internal/util/redact"
)

type applicationSpec struct {
	Project     string       `json:"project"`
	Source      *argoSource  `json:"source"`
	Sources     []argoSource `json:"sources"`
	Hydrator    *struct{}    `json:"sourceHydrator"`
	Destination struct {
		Server    string `json:"server"`
		Name      string `json:"name"`
		Namespace string `json:"namespace"`
	} `json:"destination"`
}

type argoSource struct {
	RepoURL   string    `json:"repoURL"`
	Path      string    `json:"path"`
	Chart     string    `json:"chart"`
	Revision  string    `json:"targetRevision"`
	Ref       string    `json:"ref"`
	Helm      *argoHelm `json:"helm"`
	Kustomize *struct {
		Namespace  string            `json:"namespace"`
		NamePrefix string            `json:"namePrefix"`
		NameSuffix string            `json:"nameSuffix"`
		Patches    []inlinePatch     `json:"patches"`
		Components []string          `json:"components"`
		Labels     map[string]string `json:"commonLabels"`
	} `json:"kustomize"`
	Directory *argoDirectory `json:"directory"`
	Plugin    *struct{}      `json:"plugin"`

	// at is its path in the Application.
	at source.Path
	// hint is set where it could not be fetched.
	hint string
}

type argoHelm struct {
	ReleaseName   string         `json:"releaseName"`
	Namespace     string         `json:"namespace"`
	ValueFiles    []string       `json:"valueFiles"`
	IgnoreMissing bool           `json:"ignoreMissingValueFiles"`
	Values        string         `json:"values"`
	ValuesObject  jsontext.Value `json:"valuesObject"`
	Parameters    []struct {
		Name        string `json:"name"`
		Value       string `json:"value"`
		ForceString bool   `json:"forceString"`
	} `json:"parameters"`
	FileParameters []struct {
		Name string `json:"name"`
		Path string `json:"path"`
	} `json:"fileParameters"`
}

type argoDirectory struct {
	Recurse bool   `json:"recurse"`
	Include string `json:"include"`
	Exclude string `json:"exclude"`
}

// app is an Application that is being rendered.
type app struct {
	*Queue
	*object
	applicationSpec
	out source.Batch
}

func (q *Queue) application(ctx context.Context, o *object) {
	a := &app{Queue: q, object: o}
	if !o.decode(&a.applicationSpec) {
		return
	}
	for i := range a.Sources {
		a.Sources[i].at = source.Path{"spec", "sources", strconv.Itoa(i)}
	}
	if len(a.Sources) == 0 && a.Source != nil {
		a.Source.at = source.Path{"spec", "source"}
		a.Sources = []argoSource{*a.Source}
	}
	if a.Hydrator != nil {
		o.gap("its sourceHydrator is not followed", pipeHint, o.inputs())
		return
	}
	for i := range a.Sources {
		if why := a.render(ctx, &a.Sources[i]); why != "" {
			o.gap(why, cmp.Or(a.Sources[i].hint, pipeHint), a.unrendered(ctx, &a.Sources[i]))
		}
	}
	// Unlike Flux's, this namespace only fills in where an object names none.
	a.out.Objects = slices.Clone(a.out.Objects)
	for i := range a.out.Objects {
		origin := &a.out.Objects[i].Origin
		origin.Namespace = cmp.Or(a.Destination.Namespace, origin.Namespace)
	}
	q.admit(a.destination(), &a.out)
}

// destination is the Application's own scope, unless it deploys to another cluster.
func (a *app) destination() *scope {
	name := a.Destination.Name
	if server, err := url.Parse(a.Destination.Server); err == nil && name == "" {
		name = strings.ToLower(server.Hostname())
	}
	if slices.Contains([]string{"", "in-cluster", "kubernetes.default.svc", "kubernetes.default.svc.cluster.local"}, name) {
		return a.object.scope
	}
	return a.Queue.scope(a.object.scope.entry, name)
}

// render renders one source, or says why it cannot.
func (a *app) render(ctx context.Context, s *argoSource) (why string) {
	switch {
	case s.Chart != "" || strings.HasPrefix(s.RepoURL, "oci://"):
		return a.fetchedChart(ctx, s)
	case s.Path == "" && s.Ref != "":
		return ""
	}
	at, why := a.locate(ctx, a.object, a.git(s), s.Path)
	if why != "" {
		s.hint = at.hint
		return why
	}
	s, why = a.overridden(s, at)
	switch kustomized := kustomize.Find(a.Tree, at.dir) != ""; {
	case s.Plugin != nil:
		why = "a plugin renders it, and nothing is run"
		if kustomized { // Most plugins are Kustomize with a flag or a step more.
			a.Renderer.Kustomization(ctx, at.dir, kustomize.Changes{}, &a.out)
		}
	case s.Directory != nil && *s.Directory != argoDirectory{}:
		return cmp.Or(a.directory(ctx, at.dir, *s.Directory), why)
	case s.Helm != nil, !kustomized && helm.IsChart(a.Tree, at.dir):
		return cmp.Or(a.chart(ctx, at, s), why)
	case kustomized:
		a.Renderer.Kustomization(ctx, at.dir, a.changes(s), &a.out)
	default:
		return cmp.Or(a.directory(ctx, at.dir, argoDirectory{}), why)
	}
	return why
}

func (a *app) changes(s *argoSource) kustomize.Changes {
	k := s.Kustomize
	if k == nil {
		return kustomize.Changes{}
	}
	patches := a.patches(k.Patches, s.at.To("kustomize", "patches")...)
	return kustomize.Changes{Namespace: k.Namespace, NamePrefix: k.NamePrefix, NameSuffix: k.NameSuffix, Components: k.Components, Labels: k.Labels, Patches: patches}
}

func (a *app) chart(ctx context.Context, at sourceFolder, s *argoSource) (why string) {
	release, why := a.release(ctx, at, s)
	if why = cmp.Or(why, a.unrenderable(at, release)); why != "" {
		return why
	}
	a.renderChart(ctx, at, release, &a.out)
	return ""
}

// release gathers what values it can, from the lowest precedence to the highest.
func (a *app) release(ctx context.Context, at sourceFolder, s *argoSource) (release helm.Release, why string) {
	h := cmp.Or(s.Helm, &argoHelm{})
	release = a.Release
	release.Name = cmp.Or(h.ReleaseName, a.Name)
	release.Namespace = cmp.Or(h.Namespace, a.Destination.Namespace, release.Namespace)
	expand := strings.NewReplacer("$ARGOCD_APP_NAMESPACE", a.Destination.Namespace, "$ARGOCD_APP_NAME", a.Name).Replace
	for _, written := range h.ValueFiles {
		from, name, missing := a.valuesFile(ctx, at, expand(written))
		why = cmp.Or(why, missing)
		s.hint = cmp.Or(s.hint, from.hint)
		if missing == "" && from.dir != "" {
			why = cmp.Or(why, a.valuesFiles(&release, from, from.dir, []string{name}, h.IgnoreMissing))
		}
	}
	text, _ := h.inline()
	release.Values = append(slices.Clip(release.Values), helm.ValuesFile{Name: a.at().File, Text: text, Inline: true})
	for _, p := range h.Parameters {
		value := expand(p.Value)
		if !strings.HasPrefix(value, "{") || !strings.HasSuffix(value, "}") {
			value = strings.ReplaceAll(strings.ReplaceAll(value, `\,`, ","), ",", `\,`)
		}
		if p.ForceString {
			release.SetString = append(release.SetString, p.Name+"="+value)
		} else {
			release.Set = append(release.Set, p.Name+"="+value)
		}
	}
	for _, p := range h.FileParameters {
		text, missing := a.parameterFile(ctx, at, expand(p.Path))
		why = cmp.Or(why, missing)
		release.SetString = append(release.SetString, p.Name+"="+asOneValue.Replace(text))
	}
	return release, why
}

// asOneValue keeps --set from taking a text for a list, or for several assignments.
var asOneValue = strings.NewReplacer(`\`, `\\`, ",", `\,`, "{", `\{`)

func (a *app) parameterFile(ctx context.Context, chart sourceFolder, written string) (text, why string) {
	from, name, why := a.valuesFile(ctx, chart, written)
	if why != "" || from.dir == "" {
		return "", why
	}
	content, err := source.ReadText(a.treeOf(from).FS, from.file(from.dir, name))
	if err != nil {
		return "", "the file " + redact.Path(written) + " of its fileParameters cannot be read"
	}
	return string(content), ""
}

// inline is the values that the Application holds, with their field. valuesObject replaces values.
func (h *argoHelm) inline() ([]byte, string) {
	if h.ValuesObject.Kind() == '{' {
		return h.ValuesObject, "valuesObject"
	}
	return []byte(h.Values), "values"
}

// valuesFile says where a name starts: at the chart or, for $REF/NAME, at the root of the source with that ref.
func (a *app) valuesFile(ctx context.Context, chart sourceFolder, written string) (from sourceFolder, name, why string) {
	ref, rest, _ := strings.Cut(written, "/")
	if !strings.HasPrefix(ref, "$") {
		return chart, written, ""
	}
	i := slices.IndexFunc(a.Sources, func(s argoSource) bool { return "$"+s.Ref == ref })
	if i < 0 {
		return from, "", "it has no source with the ref " + redact.Name(ref, redact.Withheld)
	}
	from, why = a.locate(ctx, a.object, a.git(&a.Sources[i]), path.Dir(rest))
	return from, path.Base(rest), why
}

// unrendered judges the objects among a source's values, and stands for what decides the rest.
func (a *app) unrendered(ctx context.Context, s *argoSource) *source.Inputs {
	in := &source.Inputs{}
	in.Value([]any{a.written(s), a.Destination, a.Project, a.Name})
	if s.Helm == nil {
		return in
	}
	for _, other := range a.Sources {
		if other.Ref != "" {
			in.Exact(other.RepoURL + " " + other.Revision)
		}
	}
	release, _ := a.release(ctx, sourceFolder{}, s)
	in.Value(release.SetString)
	for _, file := range release.Values[:len(release.Values)-1] {
		in.Text(file.Text)
		embedded(&object{Origin: source.Origin{Locator: fileLocator(file)}}, file.Text, release.Namespace, &a.out)
	}
	text, field := s.Helm.inline()
	embedded(a.object, text, release.Namespace, &a.out, s.at.To("helm", field)...)
	return in
}

func (a *app) directory(ctx context.Context, dir string, d argoDirectory) (why string) {
	include, badInclude := glob.Compile(cmp.Or(d.Include, "*"))
	exclude, badExclude := glob.Compile(d.Exclude)
	if badInclude != nil || badExclude != nil {
		return "its include or exclude is not a valid pattern"
	}
	var names []string
	a.walk(dir, func(name string, entry fs.DirEntry) bool {
		within := strings.TrimPrefix(name, dir+"/")
		isManifest := !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name))
		if isManifest && include.Match(within) && !exclude.Match(within) && !a.skipped(name) {
			names = append(names, name)
		}
		return d.Recurse
	})
	a.Renderer.Files(ctx, names, &a.out)
	return ""
}

func (a *app) skipped(name string) bool {
	text, _ := source.ReadText(a.Tree.FS, name) // Reading it reports that.
	return kustomize.IsFile(name) && !bytes.Contains(text, []byte("fluxcd.io")) || bytes.Contains(text, []byte("+argocd:skip-file-rendering"))
}

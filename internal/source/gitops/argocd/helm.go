package argocd

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/source"
	"secret-audit/internal/source/fetch"
	"secret-audit/internal/source/gitops"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/util/redact"
)

type helmOptions struct {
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

// inlineValues is the values that the Application holds, with their field. valuesObject replaces values.
func (h *helmOptions) inlineValues() (text []byte, field string) {
	if h.ValuesObject.Kind() == '{' {
		return h.ValuesObject, "valuesObject"
	}
	return []byte(h.Values), "values"
}

// remoteChart reads an address with no scheme as a registry's, and an oci one as the chart's own, as Argo CD does.
func (s *applicationSource) remoteChart() fetch.Chart {
	chart := fetch.Chart{Repository: s.RepoURL, Name: s.Chart, Version: s.Revision}
	switch {
	case strings.HasPrefix(s.RepoURL, "oci://"):
		chart.Name = ""
	case !strings.Contains(s.RepoURL, "://"):
		chart.Repository = "oci://" + s.RepoURL
	}
	if strings.HasPrefix(s.Revision, "sha256:") {
		chart.Digest = s.Revision
	}
	return chart
}

func (a *application) renderRemoteChart(ctx context.Context, s *applicationSource) *gitops.Failure {
	if s.Plugin != nil || s.Chart == "" && path.Clean("/"+s.Path) != "/" {
		return &gitops.Failure{Why: "its source is remote and not plainly a chart, so it is not fetched"}
	}
	folder, failure := a.FetchChart(ctx, a.Object, s.remoteChart(), s.field.To("targetRevision")...)
	if failure != nil {
		return failure
	}
	return a.renderChart(ctx, s, folder)
}

func (a *application) renderChart(ctx context.Context, s *applicationSource, folder gitops.Folder) *gitops.Failure {
	release, failure := a.release(ctx, s, folder)
	if failure != nil {
		return failure
	}
	return a.RenderChart(ctx, folder, release, &a.rendered)
}

// release gathers what values it can, from the lowest precedence to the highest, and gives the first failure.
// chart is zero where the chart's own files are unknown.
func (a *application) release(ctx context.Context, s *applicationSource, chart gitops.Folder) (release helm.Release, first *gitops.Failure) {
	options := cmp.Or(s.Helm, &helmOptions{})
	release = a.Defaults
	release.Name = cmp.Or(options.ReleaseName, a.Name)
	release.Namespace = cmp.Or(options.Namespace, a.spec.Destination.Namespace, release.Namespace)
	if s.Helm != nil {
		first = a.addValueFiles(ctx, s, chart, &release)
	}
	text, _ := options.inlineValues()
	release.Values = append(slices.Clip(release.Values), helm.ValuesFile{Name: a.At().File, Text: text, Inline: true})
	for _, p := range options.Parameters {
		value := a.expand(s, p.Value)
		isList := strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}")
		if !isList {
			value = escapeCommas.Replace(value)
		}
		if p.ForceString {
			release.SetString = append(release.SetString, p.Name+"="+value)
		} else {
			release.Set = append(release.Set, p.Name+"="+value)
		}
	}
	for _, p := range options.FileParameters {
		text, failure := a.parameterFile(ctx, s, chart, p.Path)
		first = cmp.Or(first, failure)
		release.SetString = append(release.SetString, p.Name+"="+asOneValue.Replace(text))
	}
	return release, first
}

var (
	escapeCommas = strings.NewReplacer(`\,`, `\,`, ",", `\,`)
	// asOneValue keeps --set from taking a text for a list, or for several assignments.
	asOneValue = strings.NewReplacer(`\`, `\\`, ",", `\,`, "{", `\{`)
)

func (a *application) parameterFile(ctx context.Context, s *applicationSource, chart gitops.Folder, written string) (string, *gitops.Failure) {
	file, failure := a.resolveFile(ctx, s, chart, written)
	if file.Folder.Dir == "" {
		return "", failure
	}
	text, err := source.ReadText(file.Folder.Tree.FS, file.Path())
	if err != nil {
		return "", &gitops.Failure{Why: "the file " + redact.Path(written) + " of its fileParameters cannot be read"}
	}
	return string(text), nil
}

// reportUnrendered makes a gap of a source, and hands on the whole objects among its Helm values.
func (a *application) reportUnrendered(ctx context.Context, s *applicationSource, failure *gitops.Failure) {
	in := new(source.Inputs).Value(map[string]any{"source": a.asWritten(s), "destination": a.spec.Destination, "project": a.spec.Project, "name": a.Name})
	if s.Helm == nil {
		a.Gap(failure, in)
		return
	}
	for _, other := range a.spec.Sources {
		if other.Ref != "" {
			in.Of("source $" + redact.Name(other.Ref, redact.Withheld)).Exact(other.RepoURL).Version(other.Revision).Of("")
		}
	}
	release, _ := a.release(ctx, s, gitops.Folder{})
	in.Value(release.SetString)
	for _, file := range release.Values {
		embedded := gitops.Embedded{Outer: a.Origin, Namespace: release.Namespace, Sink: &a.rendered, Parsed: a.Tree.Parsed}
		if file.Inline {
			_, field := s.Helm.inlineValues()
			embedded.InValues(ctx, file.Text, s.field.To("helm", field)...)
			continue
		}
		in.Of(file.Name).File(file.Name, file.Text)
		embedded.Outer = source.Origin{Locator: manifest.ParseTree(file.Name, file.Text)}
		embedded.InValues(ctx, file.Text)
	}
	a.Gap(failure, in)
}

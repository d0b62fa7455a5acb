package gitops

import (
	"bytes"
	"cmp"
	"context"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
	"secret-audit/internal/source/kustomize"
	"secret-audit/internal/util/redact"
)

const (
	kustomization  = "Kustomization"
	helmRelease    = "HelmRelease"
	application    = "Application"
	applicationSet = "ApplicationSet"
)

// reference names an object.
type reference struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

func (r reference) String() string {
	return r.Kind + " " + strings.TrimPrefix(redact.ObjectName(r.Namespace)+"/"+redact.ObjectName(r.Name), "/")
}

// object is a deployer, or something that one may name.
type object struct {
	reference
	JSON   []byte
	Origin source.Origin
	Spec   jsontext.Value
	// Data is set for a ConfigMap.
	Data  map[string]string
	group string
	scope *scope
	// copied is set for an object of a file that has the resourceVersion which a cluster gave it.
	copied bool
	// pinned is set once its revision has been made a gap.
	pinned bool
}

var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// parse is nil for an object that no deployer is or names, and for one of a cluster's dump, which has been deployed already.
func parse(raw source.Object, s *scope) *object {
	t := kinds.TypeOf(raw.APIVersion, raw.Kind)
	if !t.Core(kinds.ConfigMap) && !t.Core(kinds.Secret) && !strings.HasSuffix(t.Group, "fluxcd.io") && t.Group != "argoproj.io" && t.Group != fluxOperator {
		return nil
	}
	var fields struct {
		Metadata struct {
			Name            string `json:"name"`
			Namespace       string `json:"namespace"`
			ResourceVersion string `json:"resourceVersion"`
		} `json:"metadata"`
		Spec jsontext.Value `json:"spec"`
		Data jsontext.Value `json:"data"`
	}
	stored := json.Unmarshal(raw.JSON, &fields, lenient) == nil && fields.Metadata.ResourceVersion != ""
	if fields.Metadata.Name == "" || stored && raw.Origin.Dumped(fields.Metadata.ResourceVersion) {
		return nil
	}
	o := &object{JSON: raw.JSON, Origin: raw.Origin, Spec: fields.Spec, group: t.Group, scope: s}
	o.copied = stored && raw.Origin.Via == source.File
	o.reference = reference{Kind: raw.Kind, Namespace: cmp.Or(fields.Metadata.Namespace, raw.Origin.Namespace), Name: fields.Metadata.Name}
	if t.Core(kinds.ConfigMap) {
		_ = json.Unmarshal(fields.Data, &o.Data, lenient) // The audit reports data of another shape.
	}
	return o
}

const fluxOperator = "fluxcd.controlplane.io"

// follower is nil for an object that deploys nothing.
func (o *object) follower() func(*Queue, context.Context, *object) {
	switch o.group + "/" + o.Kind {
	case "kustomize.toolkit.fluxcd.io/" + kustomization:
		return (*Queue).kustomization
	case "helm.toolkit.fluxcd.io/" + helmRelease:
		return (*Queue).helmRelease
	case "argoproj.io/" + application:
		return (*Queue).application
	case "argoproj.io/" + applicationSet:
		return (*Queue).applicationSet
	case fluxOperator + "/ResourceSet":
		return func(_ *Queue, _ context.Context, o *object) {
			o.gap("its templates are not rendered", pipeHint, o.inputs())
		}
	}
	return nil
}

const pipeHint = "render it where that is safe and pipe the output to `-f -`, or except this gap"

// decode reads the spec, and makes a gap of one that has the wrong shape.
func (o *object) decode(spec any) bool {
	if json.Unmarshal(o.Spec, spec, lenient) != nil {
		o.gap("its spec is missing, or a field of it has the wrong type", "correct it", o.inputs())
		return false
	}
	return true
}

// These say when and how patiently something is deployed, and never what.
var timingFields = []string{
	"interval", "retryInterval", "timeout", "suspend", "wait", "prune", "dependsOn", "healthChecks", "healthCheckExprs", "maxHistory",
	"driftDetection", "rollback", "syncPolicy", "ignoreDifferences", "revisionHistoryLimit", "info",
}

// inputs stands for what decides the deployment: the spec, and the objects that it names.
func (o *object) inputs(named ...*object) *source.Inputs {
	in := &source.Inputs{}
	for _, one := range append([]*object{o}, named...) {
		if one == nil {
			continue
		}
		var fields struct {
			Spec       map[string]any `json:"spec"`
			Data       any            `json:"data"`
			StringData any            `json:"stringData"`
		}
		if json.Unmarshal(one.JSON, &fields, lenient) != nil {
			in.Text(one.JSON)
		}
		for _, name := range timingFields {
			delete(fields.Spec, name)
		}
		in.Value(fields)
	}
	return in
}

// inlinePatch is an entry of patches, as both deployers write it.
type inlinePatch struct {
	Patch   string          `json:"patch"`
	Target  jsontext.Value  `json:"target"`
	Options map[string]bool `json:"options"`
}

func (o *object) patches(written []inlinePatch, at ...string) []kustomize.Patch {
	patches := make([]kustomize.Patch, len(written))
	for i, p := range written {
		patches[i].Patch = types.Patch{Patch: p.Patch, Options: &types.PatchArgs{AllowNameChange: p.Options["allowNameChange"], AllowKindChange: p.Options["allowKindChange"]}}
		patches[i].At = o.Origin.Locate(source.Path(at).To(strconv.Itoa(i), "patch"), 1)
		_ = yaml.Unmarshal(p.Target, &patches[i].Target) // Without a target, Kustomize asks the patch to name its object.
	}
	return patches
}

var entryKind = regexp.MustCompile(`kind["']?\s*:\s*["']?(Kustomization|Application|ApplicationSet)\b`)

// Mentions reports whether a text may hold a deployer, and whether that may be one which deploys others.
func Mentions(text []byte) (deployer, entry bool) {
	flux := bytes.Contains(text, []byte("kustomize.toolkit.fluxcd.io/v"))
	entry = (flux || bytes.Contains(text, []byte("argoproj.io/v"))) && entryKind.Match(text)
	return entry || bytes.Contains(text, []byte("helm.toolkit.fluxcd.io/v")) || bytes.Contains(text, []byte(fluxOperator+"/v")), entry
}

var writtenPath = regexp.MustCompile(`(?m)(?:^|[\s{,"])path["']?\s*:\s*["']?([\w./*-]+)`)

// Paths guesses which folders the deployers in a text deploy. It only decides which are followed first.
func Paths(text []byte) []string {
	var paths []string
	for _, match := range writtenPath.FindAllSubmatch(text, -1) {
		written, _, _ := strings.Cut(string(match[1]), "*")
		if !strings.HasPrefix(written, "/") && written != "" {
			paths = append(paths, written)
		}
	}
	return paths
}

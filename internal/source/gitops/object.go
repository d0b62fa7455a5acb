package gitops

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
	"secret-audit/internal/source/fetch"
	"secret-audit/internal/source/kustomize"
	"secret-audit/internal/util/laxjson"
	"secret-audit/internal/util/redact"
)

// Reference names an object.
type Reference struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

func (r Reference) String() string {
	return r.Kind + " " + strings.TrimPrefix(redact.ObjectName(r.Namespace)+"/"+redact.ObjectName(r.Name), "/")
}

// Object is an object of a deployer's kind, a ConfigMap or a Secret.
type Object struct {
	Reference
	*Repository
	JSON   []byte
	Origin source.Origin
	Spec   jsontext.Value
	// Data is set for a ConfigMap.
	Data map[string]string

	apiVersion string
	kind       registeredKind
	scope      *scope
	// copied is set for an object of a file that has the resourceVersion which a cluster gave it. Its paths belong to its
	// own repository, so it is followed only where a remote shows that to be this one.
	copied bool
	// hasRevisionGap is set once the git revision that it names has been made a gap.
	hasRevisionGap bool
}

type objectFields struct {
	Metadata struct {
		Name            string `json:"name"`
		Namespace       string `json:"namespace"`
		ResourceVersion string `json:"resourceVersion"`
		UID             string `json:"uid"`
	} `json:"metadata"`
	Spec jsontext.Value `json:"spec"`
	Data jsontext.Value `json:"data"`
}

// fieldsOf also reports whether an API server has stored the object.
func fieldsOf(raw source.Object) (fields objectFields, stored bool) {
	err := laxjson.Unmarshal(raw.JSON, &fields)
	return fields, err == nil && fields.Metadata.ResourceVersion != ""
}

// parse is nil for an object that no deployer acts on or names, and for one of a cluster's dump, which has been deployed already.
func parse(raw source.Object, s *scope) *Object {
	t := kinds.TypeOf(raw.APIVersion, raw.Kind)
	kind, isRegistered := s.queue.Deployers.kinds[t]
	if !isRegistered && !t.Core(kinds.ConfigMap) && !t.Core(kinds.Secret) {
		return nil
	}
	fields, stored := fieldsOf(raw)
	if fields.Metadata.Name == "" || raw.Origin.Dumped(fields.Metadata.ResourceVersion, fields.Metadata.UID) {
		return nil
	}
	o := &Object{
		Reference:  Reference{Kind: raw.Kind, Namespace: cmp.Or(fields.Metadata.Namespace, raw.Origin.Namespace), Name: fields.Metadata.Name},
		Repository: &s.queue.Repository,
		JSON:       raw.JSON,
		Origin:     raw.Origin,
		Spec:       fields.Spec,
		apiVersion: raw.APIVersion,
		kind:       kind,
		scope:      s,
		copied:     stored && raw.Origin.Via == source.File,
	}
	if t.Core(kinds.ConfigMap) {
		_ = laxjson.Unmarshal(fields.Data, &o.Data) // The audit reports data of another shape.
	}
	return o
}

// isMadeByCluster reports whether an object of a file is a stored one, of a kind that a cluster makes by itself.
// Such an object shows that the files are a dump, also where git tracks them.
func isMadeByCluster(raw source.Object) bool {
	t := kinds.TypeOf(raw.APIVersion, raw.Kind)
	isOfKind := t.Core(kinds.Pod) || t.Core(kinds.Node) || raw.Kind == kinds.ReplicaSet
	if !isOfKind || raw.Origin.Via != source.File {
		return false
	}
	_, stored := fieldsOf(raw)
	return stored
}

// At is the place of one of the object's fields.
func (o *Object) At(field ...string) ident.Location { return o.Origin.Locate(field, 0) }

// Failure says why something is not rendered. Without a Hint, its gap advises to render it by hand.
type Failure = fetch.Failure

const pipeHint = "render it where that is safe and pipe the output to `-f -`"

// Gap records that the object deploys something which was not seen. The files that the inputs name are inputs too.
func (o *Object) Gap(failure *Failure, in *source.Inputs) {
	gap := source.Unrendered(o.String(), o.At(), failure.Why, cmp.Or(failure.Hint, pipeHint), o.withNamedFiles(in))
	o.scope.Gap(o.deepened(gap))
}

// depthBelow is the depth of what o deploys.
func (o *Object) depthBelow() api.Depth {
	if o.kind.Role == Sync {
		return o.Origin.Depth.Deeper()
	}
	return o.Origin.Depth
}

// deepened gives a gap in what o deploys its depth.
func (o *Object) deepened(gap api.Gap) api.Gap {
	gap.Inputs = slices.Clone(gap.Inputs)
	for i := range gap.Inputs {
		gap.Inputs[i].Depth = o.depthBelow()
	}
	return gap
}

// Decode reads the spec, and makes a gap of one that has the wrong shape.
func (o *Object) Decode(spec any) bool {
	if laxjson.Unmarshal(o.Spec, spec) != nil {
		o.Gap(&Failure{Why: "its spec is missing, or a field of it has the wrong type", Hint: "correct it"}, o.Inputs())
		return false
	}
	return true
}

// Inputs stands for what decides the deployment: the object's spec, and the objects that it names, which may be nil.
func (o *Object) Inputs(named ...*Object) *source.Inputs {
	// Kustomize ends a generated name with a hash of the object's content, which would make every key of it seem changed.
	var names []string
	for _, one := range named {
		if one != nil && (one.Kind == kinds.ConfigMap || one.Kind == kinds.Secret) {
			names = append(names, one.Name, ident.StableName(one.Name))
		}
	}
	withoutHashes := strings.NewReplacer(names...).Replace
	in := &source.Inputs{}
	for _, one := range append([]*Object{o}, named...) {
		if one == nil {
			continue
		}
		of := ""
		if one != o {
			of = withoutHashes(one.String())
		}
		own := one.ownInputs(o.Tree.Parsed, of, []byte(withoutHashes(string(one.JSON))))
		if one.Kind == kinds.Secret {
			in.Secret(own)
		} else {
			in.Add(own.Done())
		}
	}
	return in
}

// InlinePatch is a Kustomize patch that is written in an object.
type InlinePatch struct {
	Patch   string          `json:"patch"`
	Target  jsontext.Value  `json:"target"`
	Options map[string]bool `json:"options"`
}

// Patches converts the list of patches that the object has at a field.
func (o *Object) Patches(written []InlinePatch, field ...string) []kustomize.Patch {
	patches := make([]kustomize.Patch, len(written))
	for i, p := range written {
		options := &types.PatchArgs{AllowNameChange: p.Options["allowNameChange"], AllowKindChange: p.Options["allowKindChange"]}
		patches[i].Patch = types.Patch{Patch: p.Patch, Options: options}
		patches[i].At = o.Origin.Locate(source.Path(field).To(strconv.Itoa(i), "patch"), 1)
		_ = yaml.Unmarshal(p.Target, &patches[i].Target) // Without a target, Kustomize asks the patch to name its object.
	}
	return patches
}

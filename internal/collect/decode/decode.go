// Package decode decodes the few fields of Kubernetes objects that the audit reads.
// What it returns still holds values: only credentials and extract may see it. Its labels hold none.
package decode

import (
	"cmp"
	"slices"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
	"secret-audit/internal/util/redact"
)

// Object is a decoded object. At most one of the bodies is set.
type Object struct {
	// ID has the namespace that the object would be given.
	ID     ident.Object
	Type   kinds.Type
	Row    *kinds.Row
	Meta   Meta
	Source source.Object

	Data       *Data
	Account    *Account
	Role       *Role
	Binding    *Binding
	Pod        *Pod
	Group      *Group
	Storage    *Storage
	Definition *Definition
	Record     *Record
}

// Observed reports whether an API server stored the object: it is live, or from a dump of a cluster.
func (o *Object) Observed() bool {
	origin := &o.Source.Origin
	return origin.Via == source.Live || origin.Via == source.Etcd || origin.Dumped(o.Meta.ResourceVersion, o.Meta.UID)
}

// Locate finds the line of a field, or of the object when no field is given.
func (o *Object) Locate(path ...string) ident.Location { return o.Source.Origin.Locate(path, 0) }

// Controller is the object that controls this one, if any. For an Event, it is the object that the Event is about.
func (o *Object) Controller() (ident.Object, bool) {
	if o.Record != nil && o.Record.About.Name != "" {
		about := o.Record.About
		if about.Namespace != "" {
			about.Namespace = o.ID.Namespace
		}
		return about, true
	}
	for _, owner := range o.Meta.OwnerReferences {
		if owner.Controller {
			return ident.Object{Group: kinds.TypeOf(owner.APIVersion, owner.Kind).ShownGroup(), Kind: owner.Kind, Namespace: o.ID.Namespace, Name: owner.Name}, true
		}
	}
	return ident.Object{}, false
}

// TokenOf names the account whose long-lived token a Secret holds, unless the token has been invalidated.
func (o *Object) TokenOf() string {
	_, invalid := o.Meta.Labels["kubernetes.io/legacy-token-invalid-since"]
	if invalid || o.Data == nil || o.Data.Type != kinds.AccountTokenType {
		return ""
	}
	return redact.ObjectName(o.Meta.Annotations["kubernetes.io/service-account.name"])
}

// Decode reads an object. One that names no namespace gets its origin's, or else defaultNamespace.
func Decode(raw source.Object, defaultNamespace string) (*Object, error) {
	o := &Object{Type: kinds.TypeOf(raw.APIVersion, raw.Kind), Source: raw}
	o.Row = o.Type.Row()
	if err := o.decodeBody(); err != nil {
		return nil, err
	}
	o.redactLabels()
	o.redactNames()
	o.ID = ident.Object{Group: o.Type.ShownGroup(), Kind: raw.Kind, Name: cmp.Or(o.Meta.Name, o.Meta.GenerateName)}
	if o.ID.Name == "" && o.Row.Body != "" && o.Row.Body != kinds.DefinitionBody {
		return nil, &FieldError{Kind: raw.Kind, Field: "metadata.name", Want: "set", Location: o.Locate()}
	}
	switch {
	case o.Row.ClusterScoped:
	case o.Row.Body == "" && (o.Observed() || strings.HasPrefix(raw.Kind, "Cluster") && raw.Kind != "Cluster"):
		o.ID.Namespace = o.Meta.Namespace
	default:
		o.ID.Namespace = cmp.Or(o.Meta.Namespace, raw.Origin.Namespace, defaultNamespace)
	}
	if o.Pod != nil && !o.Observed() {
		// A server ignores the status that a file gives, so a pod cannot call itself finished.
		o.Pod.Status = Status{}
	}
	if kinds.IsOpenShiftRBAC(raw.APIVersion, raw.Kind) {
		return o, o.fromOpenShift()
	}
	return o, nil
}

type templated struct {
	Template Pod `json:"template"`
}

func (o *Object) decodeBody() (err error) {
	switch o.Row.Body {
	case kinds.DataBody:
		o.Data, err = withMeta[Data](o)
	case kinds.AccountBody:
		o.Account, err = withMeta[Account](o)
	case kinds.RoleBody:
		o.Role, err = withMeta[Role](o)
	case kinds.BindingBody:
		o.Binding, err = withMeta[Binding](o)
	case kinds.GroupBody:
		o.Group, err = withMeta[Group](o)
	case kinds.VolumeBody, kinds.ClaimBody:
		o.Storage, err = withMeta[Storage](o)
	case kinds.DefinitionBody:
		o.Definition, err = withMeta[Definition](o)
	case kinds.PodBody:
		o.Pod, err = Fields[Pod](o.Source)
		if err == nil {
			o.Meta = o.Pod.Meta
		}
	case kinds.WorkloadBody:
		err = o.decodeWorkload()
	default:
		_, err = withMeta[struct{}](o)
		if err == nil && o.Row.Record {
			o.Record = recordOf(o)
		}
	}
	return err
}

func (o *Object) decodeWorkload() error {
	workload, err := withMeta[struct {
		Spec struct {
			templated
			JobTemplate struct {
				Spec templated `json:"spec"`
			} `json:"jobTemplate"`
		} `json:"spec"`
		Status Status `json:"status"`
	}](o)
	if err != nil {
		return err
	}
	o.Pod = &workload.Spec.Template
	path := strings.Split(o.Row.PodTemplate, ".")
	if slices.Contains(path, "jobTemplate") {
		o.Pod = &workload.Spec.JobTemplate.Spec.Template
	}
	o.Pod.Path = path
	o.Pod.Status = workload.Status
	return nil
}

func withMeta[T any](o *Object) (*T, error) {
	whole, err := Fields[struct {
		Meta Meta `json:"metadata"`
		Body T    `json:",embed"`
	}](o.Source)
	if err != nil {
		return nil, err
	}
	o.Meta = whole.Meta
	return &whole.Body, nil
}

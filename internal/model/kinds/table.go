package kinds

import (
	"cmp"
	_ "embed"
	"iter"
	"slices"
	"strings"
	"sync"

	"secret-audit/internal/util/datafile"
)

// Body says which of an object's fields the audit decodes.
type Body string

// The bodies. A kind with none has only its metadata decoded.
const (
	DataBody          Body = "data"
	AccountBody       Body = "account"
	RoleBody          Body = "role"
	BindingBody       Body = "binding"
	GroupBody         Body = "group"
	VolumeBody        Body = "volume"
	ClaimBody         Body = "claim"
	DefinitionBody    Body = "definition"
	PolicyBody        Body = "policy"
	PolicyBindingBody Body = "policy-binding"
	PodBody           Body = "pod"
	WorkloadBody      Body = "workload"
)

// Row is all that is known of one kind. kinds.yaml explains the fields.
type Row struct {
	Type          `yaml:",inline"`
	Resource      string      `yaml:"resource"`
	Version       string      `yaml:"version"`
	ClusterScoped bool        `yaml:"clusterScoped"`
	EtcdFolder    string      `yaml:"etcdFolder"`
	Body          Body        `yaml:"body"`
	PodTemplate   string      `yaml:"podTemplate"`
	FixedTemplate bool        `yaml:"fixedTemplate"`
	Optional      bool        `yaml:"optional"`
	Bulk          bool        `yaml:"bulk"`
	Record        bool        `yaml:"record"`
	HoldsValues   bool        `yaml:"holdsValues"`
	Secrets       []Reference `yaml:"secrets"`
}

//go:embed kinds.yaml
var tableText []byte

type index struct {
	rows   []*Row
	byType map[Type]*Row
	// byResource has the resource in place of the kind.
	byResource map[Type]*Row
}

var table = sync.OnceValue(func() index {
	t := index{byType: map[Type]*Row{}, byResource: map[Type]*Row{}}
	datafile.MustDecode("kinds.yaml", tableText, &t.rows)
	for _, row := range t.rows {
		t.byType[row.Type] = row
		t.byResource[Type{Group: row.Group, Kind: row.Resource}] = row
	}
	return t
})

var unknown Row

// Row is the kind's row, which is empty for a kind that has none. Never change it.
func (t Type) Row() *Row { return cmp.Or(table().byType[t], &unknown) }

// ByResource is Row for a resource of a group.
func ByResource(group, resource string) *Row {
	if row := table().byResource[Type{Group: group, Kind: resource}]; row != nil && resource != "" {
		return row
	}
	return &unknown
}

// OnlyCloses reports whether the kind's objects can take access away, and give none. To miss them is no gap.
func (r *Row) OnlyCloses() bool { return r.Body == PolicyBody || r.Body == PolicyBindingBody }

// HasPods reports whether the kind's objects are pods, or become pods.
func (r *Row) HasPods() bool { return r.Body == PodBody || r.Body == WorkloadBody }

// HasPods is Row.HasPods for a built-in kind.
func HasPods(kind string) bool { return BuiltinRow(kind).HasPods() }

// BuiltinRow is Row for a built-in kind, whatever its group.
func BuiltinRow(kind string) *Row {
	for _, row := range table().rows {
		if row.Kind == kind && row.Builtin() {
			return row
		}
	}
	return &unknown
}

// Rows yields the table, in its order.
func Rows() iter.Seq[*Row] { return slices.Values(table().rows) }

// Audited reports whether the audit decodes the body of a built-in kind of that name.
func Audited(kind string) bool {
	return slices.ContainsFunc(table().rows, func(row *Row) bool { return row.Kind == kind && row.Version != "" && row.Body != "" })
}

// Misspelt gives the audited kind that t differs from by case or spaces alone. A server refuses such an object.
func (t Type) Misspelt() (meant string, ok bool) {
	if t.Row() != &unknown {
		return "", false
	}
	for row := range Rows() {
		if row.Body != "" && row.Group == t.Group && strings.EqualFold(row.Kind, strings.TrimSpace(t.Kind)) {
			return row.Kind, true
		}
	}
	return "", false
}

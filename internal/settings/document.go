package settings

import (
	"go.yaml.in/yaml/v3"

	"secret-audit/internal/model/addons"
)

// Document is the settings file of kubectl secret-audit. Its comments are the descriptions in settings.schema.json.
type Document struct {
	// Owners says how a Namespace is marked with the team that owns it.
	Owners Owners `yaml:"owners"`
	// Expected lists the access that is meant. Access rules judge only the reach beyond it.
	Expected []ExpectedEntry `yaml:"expected" jsonschema:"nullable"`
	// Protect says who alone may reach some Secrets. Anyone else who does is a critical finding.
	Protect []ProtectEntry `yaml:"protect"`
	// Exceptions accept findings and gaps, which stay listed and no longer fail a run.
	Exceptions []ExceptionEntry `yaml:"exceptions"`
	// Rules maps a rule's id to off, critical, high, medium, low or info.
	Rules map[string]string `yaml:"rules"`
	// Addons describe your own add-ons, in the format of the built-in ones.
	Addons []addons.Addon `yaml:"addons"`
	// Targets split a repository that serves several clusters.
	Targets []Target `yaml:"targets"`
	// Exclude holds patterns of the files and folders that -f DIR leaves out.
	Exclude []string `yaml:"exclude"`
	// Gaps says which gaps give exit 3: all, changed or none. The default is changed in a gate, and else all. --gaps wins over it.
	Gaps string `yaml:"gaps" jsonschema:"enum=all,enum=changed,enum=none"`
	// Parameters are what your own policies read as data.parameters.
	Parameters map[string]any `yaml:"parameters"`
	// Fetch says what --fetch may do.
	Fetch FetchEntry `yaml:"fetch"`
	// GitOps is what Flux and Argo CD know, and the repository does not show.
	GitOps GitOps `yaml:"gitops"`
}

// ExpectedEntry is some access that is meant. It has subjects or else an addon.
type ExpectedEntry struct {
	// Subjects are user:NAME, group:NAME, sa:NAMESPACE/NAME or node:NAME. They take *, {owner} and {namespace}. A * never fits
	// anonymous users, system:authenticated or system:serviceaccounts. Where a pattern fits a subject for two owners, such as data
	// and data-science, the longer name wins.
	Subjects OneOrMore `yaml:"subjects"`
	// Secrets are NAMESPACE/NAME, and take *. The default is all.
	Secrets OneOrMore `yaml:"secrets"`
	// Namespaces is a label selector, such as "env in (prod,staging)". The default is all. Where the input lacks a Namespace,
	// only kubernetes.io/metadata.name can select it.
	Namespaces string `yaml:"namespaces"`
	// Addon stands for that add-on's own ServiceAccounts, at the reach of a stock install.
	Addon string `yaml:"addon"`
	// Namespace is where the add-on runs. A look-alike elsewhere is not covered.
	Namespace string `yaml:"namespace"`
	// Reason says why the access is meant. The review shows it.
	Reason string `yaml:"reason" jsonschema:"required"`
	// Expires is the last day on which the entry holds, in UTC.
	Expires string `yaml:"expires" jsonschema:"format=date"`
}

// ProtectEntry names the only readers of some Secrets.
type ProtectEntry struct {
	// Secrets is NAMESPACE/NAME, and takes *.
	Secrets string `yaml:"secrets" jsonschema:"required"`
	// Allow lists subjects, addon:NAME for an add-on's own ServiceAccounts, and expected for whoever is expected there. They take *.
	Allow []string `yaml:"allow"`
}

// ExceptionEntry accepts the findings of one rule, or a gap.
type ExceptionEntry struct {
	// Rule is a rule's id, or gap.
	Rule string `yaml:"rule" jsonschema:"required"`
	// Object is [KIND/][NAMESPACE/]NAME or, for a gap, its name or file. It takes *.
	Object string `yaml:"object"`
	// Field is the finding's field, such as data[PASSWORD]. It takes *.
	Field string `yaml:"field"`
	// Subject is user:NAME, group:NAME, sa:NAMESPACE/NAME or node:NAME. It takes *.
	Subject string `yaml:"subject"`
	// Secrets are NAMESPACE/NAME, and take *. What the subject reaches beyond them is still reported.
	Secrets OneOrMore `yaml:"secrets"`
	// Reason says why the finding is accepted.
	Reason string `yaml:"reason" jsonschema:"required"`
	// Expires is the last day on which the exception holds, in UTC.
	Expires string `yaml:"expires" jsonschema:"format=date"`
}

// FetchEntry is what --fetch may do.
type FetchEntry struct {
	// Hosts are those that a gate may ask, beside the ones that its base names. Any host may send a request on to them, even if they are private.
	Hosts []string `yaml:"hosts"`
}

// GitOps is what Flux and Argo CD know, and the repository does not show.
type GitOps struct {
	// Addresses are further git addresses of this repository, such as a mirror's or a former name.
	Addresses []string `yaml:"addresses"`
	// Clusters are all those that Argo CD knows, for the clusters generator of an ApplicationSet.
	Clusters []Cluster `yaml:"clusters"`
}

// Cluster is what one of Argo CD's cluster Secrets says.
type Cluster struct {
	// Name is the cluster's name in Argo CD.
	Name string `yaml:"name" jsonschema:"required"`
	// Server is the address of its API server. For Argo CD's own cluster, it is https://kubernetes.default.svc.
	Server string `yaml:"server" jsonschema:"required"`
	// Project is the Argo CD project that it is scoped to.
	Project string `yaml:"project"`
	// Labels are those that selectors and templates read.
	Labels map[string]string `yaml:"labels"`
	// Annotations are those that templates read.
	Annotations map[string]string `yaml:"annotations"`
}

// OneOrMore is a list of texts, or one text alone.
type OneOrMore []string

// UnmarshalYAML implements yaml.Unmarshaler.
func (list *OneOrMore) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*list = OneOrMore{node.Value}
		return nil
	}
	return node.Decode((*[]string)(list))
}

package inventory

// ArgoCD is what is kept of one of the objects that say who may deploy what with Argo CD.
// A text that is given elsewhere, or that might be a credential, is kept as "?".
type ArgoCD struct {
	// Policy is that of argocd-rbac-cm, or the roles of an AppProject.
	Policy ArgoPolicy `json:"policy,omitzero"`
	// Project is set for an AppProject.
	Project ArgoProject `json:"project,omitzero"`
	// GlobalProjects are those of argocd-cm.
	GlobalProjects []ArgoGlobalProject `json:"globalProjects,omitempty"`
}

// ArgoPolicy holds the lines of a policy.
type ArgoPolicy struct {
	// Default is the role that everyone has.
	Default string `json:"default,omitempty"`
	// Regexes is set where the patterns of the rules are regular expressions, and not globs.
	Regexes bool         `json:"regexes,omitzero"`
	Members []ArgoMember `json:"members,omitempty"`
	Rules   []ArgoRule   `json:"rules,omitempty"`
	// TokenRoles are the roles of a project for which a token has been issued.
	TokenRoles []string `json:"tokenRoles,omitempty"`
	// Unread is set where a line could not be read.
	Unread bool `json:"unread,omitzero"`
}

// ArgoMember is a g line, which gives a role to a user, a group or another role.
type ArgoMember struct {
	Subject string `json:"subject"`
	Role    string `json:"role"`
}

// ArgoRule is a p line. Its resource, action and object are patterns.
type ArgoRule struct {
	Subject  string `json:"subject"`
	Resource string `json:"resource"`
	Action   string `json:"action"`
	Object   string `json:"object"`
	Deny     bool   `json:"deny,omitzero"`
}

// ArgoProject holds the bounds that an AppProject sets.
type ArgoProject struct {
	Labels       map[string]string `json:"labels,omitempty"`
	Destinations []ArgoDestination `json:"destinations,omitempty"`
	// AllowedKinds and DeniedKinds are those of the cluster-scoped kinds that lead to Secrets which its two lists match.
	AllowedKinds []string `json:"allowedKinds,omitempty"`
	DeniedKinds  []string `json:"deniedKinds,omitempty"`
}

// ArgoDestination is a destination of a project. Its server's address is not kept.
type ArgoDestination struct {
	// Namespace and Name are patterns.
	Namespace string           `json:"namespace,omitempty"`
	Name      string           `json:"name,omitempty"`
	Cluster   ArgoClusterMatch `json:"cluster"`
}

// ArgoClusterMatch says how a destination stands to the cluster that Argo CD runs in.
type ArgoClusterMatch string

// The matches. A server or a name that does not match is unknown, since a cluster may be registered under any.
const (
	ArgoByServer ArgoClusterMatch = "server"
	ArgoByName   ArgoClusterMatch = "name"
	ArgoExcluded ArgoClusterMatch = "excluded"
	ArgoUnknown  ArgoClusterMatch = "unknown"
)

// ArgoGlobalProject says that the projects which a label selector matches inherit from the project of a name.
type ArgoGlobalProject struct {
	Name     string `json:"name"`
	Selector string `json:"selector,omitempty"`
}

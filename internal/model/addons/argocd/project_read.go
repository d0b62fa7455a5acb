package argocd

import (
	"net/url"
	"path"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/redact"
)

// AppProject has the fields of an AppProject that bear on access.
type AppProject struct {
	Spec struct {
		Destinations []Destination `json:"destinations"`
		AllowedKinds []KindPattern `json:"clusterResourceWhitelist"`
		DeniedKinds  []KindPattern `json:"clusterResourceBlacklist"`
		Roles        []ProjectRole `json:"roles"`
	} `json:"spec"`
	Status struct {
		Tokens map[string]struct {
			Items []struct{} `json:"items"`
		} `json:"jwtTokensByRole"`
	} `json:"status"`
}

// Destination holds three patterns. A cluster matches by its server or by its name.
type Destination struct {
	Server    string `json:"server"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
}

// KindPattern matches cluster-scoped objects.
type KindPattern struct {
	Group string `json:"group"`
	Kind  string `json:"kind"`
	Name  string `json:"name"`
}

// ProjectRole is a role of a project.
type ProjectRole struct {
	Name     string     `json:"name"`
	Policies []string   `json:"policies"`
	Groups   []string   `json:"groups"`
	Tokens   []struct{} `json:"jwtTokens"`
}

// UnreadProject stands for an AppProject whose fields are not known.
func UnreadProject() *inventory.ArgoCD {
	return &inventory.ArgoCD{
		Policy: inventory.ArgoPolicy{Unread: true},
		Project: inventory.ArgoProject{
			Destinations: []inventory.ArgoDestination{{Namespace: addons.Unknown, Cluster: inventory.ArgoByServer}},
			AllowedKinds: []string{addons.Unknown},
		},
	}
}

// Read gives what is kept of the project, whose name and labels are passed.
func (p *AppProject) Read(name string, labels map[string]string) *inventory.ArgoCD {
	project := inventory.ArgoProject{Labels: redact.Labels(labels)}
	patterns := globs{}
	for _, d := range p.Spec.Destinations {
		if d.Server+d.Name != "" {
			project.Destinations = append(project.Destinations, d.read(patterns))
		}
	}
	for _, kind := range openKinds {
		if slices.ContainsFunc(p.Spec.AllowedKinds, kind.matches) {
			project.AllowedKinds = append(project.AllowedKinds, kind.name)
		}
		deniesAll := func(pattern KindPattern) bool { return kind.matches(pattern) && strings.Trim(pattern.Name, "*") == "" }
		if slices.ContainsFunc(p.Spec.DeniedKinds, deniesAll) {
			project.DeniedKinds = append(project.DeniedKinds, kind.name)
		}
	}
	if slices.ContainsFunc(p.Spec.AllowedKinds, func(k KindPattern) bool { return addons.GivenElsewhere(k.Group) || addons.GivenElsewhere(k.Kind) }) {
		project.AllowedKinds = append(project.AllowedKinds, addons.Unknown)
	}
	return &inventory.ArgoCD{Policy: p.readRoles(name), Project: project}
}

func (p *AppProject) readRoles(project string) inventory.ArgoPolicy {
	r := newPolicyReader(project)
	for _, role := range p.Spec.Roles {
		name := "proj:" + project + ":" + role.Name
		r.addLines(strings.Join(role.Policies, "\n"))
		for _, group := range role.Groups {
			r.addMember(strings.Trim(group, `"`), name) // A group with commas must be quoted, as it is put into a line.
		}
		if len(role.Tokens)+len(p.Status.Tokens[role.Name].Items) > 0 {
			r.policy.TokenRoles = append(r.policy.TokenRoles, r.subject(name))
		}
	}
	return r.policy
}

// The address and the stock name of the cluster that Argo CD runs in.
const (
	LocalServer = "https://kubernetes.default.svc"
	LocalName   = "in-cluster"
)

// IsLocalServer reports whether an address is that of the cluster from which it is called.
func IsLocalServer(address string) bool {
	server, err := url.Parse(address)
	return err == nil && strings.HasPrefix(server.Hostname()+".", "kubernetes.default.svc.")
}

func (d Destination) read(patterns globs) inventory.ArgoDestination {
	kept := inventory.ArgoDestination{Namespace: keepPattern(d.Namespace), Name: keepPattern(d.Name), Cluster: inventory.ArgoUnknown}
	byServer, byName := patterns.matchNegatable(d.Server, LocalServer), patterns.matchNegatable(d.Name, LocalName)
	switch {
	case addons.GivenElsewhere(d.Server) || addons.GivenElsewhere(d.Name):
	case byServer == inventory.Yes, IsLocalServer(d.Server):
		kept.Cluster = inventory.ArgoByServer
	case byName == inventory.Yes:
		kept.Cluster = inventory.ArgoByName
	case byServer == inventory.No && isNegated(d.Server), byName == inventory.No && isNegated(d.Name):
		kept.Cluster = inventory.ArgoExcluded
	}
	return kept
}

func isNegated(pattern string) bool { return strings.HasPrefix(pattern, "!") }

// WithLocalName copies what was read of a project, for a cluster Secret that gives Argo CD's own cluster another name.
func WithLocalName(read *inventory.ArgoCD, name string) *inventory.ArgoCD {
	renamed := *read
	renamed.Project.Destinations = slices.Clone(read.Project.Destinations)
	patterns := globs{}
	for i, d := range renamed.Project.Destinations {
		if d.Cluster != inventory.ArgoByServer && patterns.matchNegatable(d.Name, name) == inventory.Yes {
			renamed.Project.Destinations[i].Cluster = inventory.ArgoByName
		}
	}
	return &renamed
}

// openKind is a cluster-scoped kind whose writer may reach every Secret.
type openKind struct {
	group, name string
	// isCertain is false where that depends on which objects of the kind may be written, or on what else runs.
	isCertain bool
}

var openKinds = []openKind{
	{group: "rbac.authorization.k8s.io", name: "ClusterRoleBinding", isCertain: true},
	{group: "rbac.authorization.k8s.io", name: "ClusterRole"},
	{group: "admissionregistration.k8s.io", name: "MutatingWebhookConfiguration"},
	{group: "admissionregistration.k8s.io", name: "ValidatingWebhookConfiguration"},
}

// matches is false for a pattern that is not valid, as it is in Argo CD.
func (k openKind) matches(pattern KindPattern) bool {
	group, _ := path.Match(pattern.Group, k.group)
	kind, _ := path.Match(pattern.Kind, k.name)
	return group && kind
}

// ReadGlobalProjects reads the key globalProjects of argocd-cm.
func ReadGlobalProjects(text string) []inventory.ArgoGlobalProject {
	var written []struct {
		Name     string               `json:"projectName"`
		Selector metav1.LabelSelector `json:"labelSelector"`
	}
	if yaml.Unmarshal([]byte(text), &written) != nil {
		return []inventory.ArgoGlobalProject{{Name: addons.Unknown, Selector: addons.Unknown}}
	}
	var all []inventory.ArgoGlobalProject
	for _, global := range written {
		kept := inventory.ArgoGlobalProject{Name: keepPattern(global.Name), Selector: addons.Unknown}
		selector, err := metav1.LabelSelectorAsSelector(&global.Selector)
		if err == nil && !redact.WithholdsSelector(selector.String()) {
			kept.Selector = selector.String()
		}
		all = append(all, kept)
	}
	return all
}

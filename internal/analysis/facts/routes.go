package facts

import (
	"cmp"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
)

// Route is a right that starts a route, wherever that leads.
type Route struct {
	// Route is its name in docs/reference/routes.md, such as pod-exec.
	Route api.Route `json:"route"`
	// Level is direct, indirect or conditional.
	Level api.Level `json:"level"`
	Verb  string    `json:"verb"`
	// Resource is written as kubectl writes it: secrets, deployments.apps, pods/exec.
	Resource string `json:"resource"`
	// Namespace is "*" for a right that holds in the whole cluster.
	Namespace       string            `json:"namespace"`
	NamespaceLabels map[string]string `json:"namespaceLabels"`
	// Name is "*" unless resourceNames narrow the right.
	Name string `json:"name"`
	// Binding gives the right. It is empty among a role's routes.
	Binding ident.Object `json:"binding"`
	Role    ident.Object `json:"role"`
	// Location is where the binding names the subject or, among a role's routes, where the rule is written.
	Location ident.Location `json:"location"`
}

func (c Cluster) route(o graph.FirstStep) Route {
	return Route{
		Route:           o.Route,
		Level:           o.Level,
		Verb:            o.Verb,
		Resource:        o.Resource,
		Namespace:       cmp.Or(o.Namespace, ident.Any),
		NamespaceLabels: c.NamespaceLabels(o.Namespace),
		Name:            cmp.Or(o.Name, ident.Any),
		Binding:         o.Binding,
		Role:            o.Role,
		Location:        o.SubjectLocation,
	}
}

// BindingOfSubject is a binding that names a subject.
type BindingOfSubject struct {
	Binding ident.Object `json:"binding"`
	Role    ident.Object `json:"role"`
	// Location is where the binding names the subject.
	Location ident.Location `json:"location"`
}

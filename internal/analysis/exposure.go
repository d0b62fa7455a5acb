package analysis

import (
	"cmp"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
)

// exposure adds up, for each namespace, who reaches its Secrets.
type exposure struct {
	asked      ident.Scope
	namespaces []api.NamespaceExposure
	byName     map[string]*api.NamespaceExposure
	// weights has what the whole of each namespace counts for.
	weights map[string]int
}

func newExposure(g *graph.Graph, asked ident.Scope, names []string) *exposure {
	e := &exposure{
		asked:      asked,
		namespaces: make([]api.NamespaceExposure, len(names)),
		byName:     map[string]*api.NamespaceExposure{},
		weights:    map[string]int{},
	}
	for i, name := range names {
		whole := g.Set(ident.EveryIn(name))
		e.namespaces[i] = api.NamespaceExposure{Name: name, Secrets: whole.Secrets()}
		e.byName[name] = &e.namespaces[i]
		e.weights[name] = whole.Weight()
	}
	return e
}

// each visits the namespaces of a scope.
func (e *exposure) each(scope ident.Scope, visit func(*api.NamespaceExposure)) {
	if ns := e.byName[scope.Namespace]; ns != nil {
		visit(ns)
	}
	for i := 0; scope.Namespace == ident.Any && i < len(e.namespaces); i++ {
		visit(&e.namespaces[i])
	}
}

func (e *exposure) add(s ident.Subject, reach, unexpected graph.Set) {
	// Scopes come in order, and those of every namespace first.
	last := ""
	for scope := range reach.Scopes(e.asked) {
		if scope.Namespace == last || last == ident.Any {
			continue
		}
		last = scope.Namespace
		e.each(scope, func(ns *api.NamespaceExposure) {
			ns.Readers++
			if s.Kind == ident.KindAccount && s.Namespace != ns.Name {
				ns.Outsiders++
			}
		})
	}
	for scope := range unexpected.Scopes(e.asked) {
		e.each(scope, func(ns *api.NamespaceExposure) {
			if scope.Name == ident.Any {
				ns.Exposure += e.weights[ns.Name]
			} else {
				ns.Exposure++
			}
		})
	}
}

func (e *exposure) ranked() []api.NamespaceExposure {
	slices.SortStableFunc(e.namespaces, func(a, b api.NamespaceExposure) int {
		return cmp.Or(b.Exposure-a.Exposure, b.Readers-a.Readers, b.Secrets-a.Secrets)
	})
	return e.namespaces
}

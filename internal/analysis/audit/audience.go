package audit

import (
	"cmp"
	"fmt"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/rbac"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// content keeps the findings on content. It adds to a finding who can read its object and none of the namespace's Secrets,
// if the object is a ConfigMap, a custom resource or a record, or if the rule asks for that.
func (j *judgement) content(findings []*model.Finding, g *graph.Graph) {
	var audiences cache.Map[ident.Object, *api.Audience]
	for _, found := range findings {
		if !j.cluster.Within(found.Object.Namespace) {
			continue
		}
		f := j.keep(*found)
		if f == nil {
			continue // The settings switch this rule off.
		}
		holder, rule := cmp.Or(f.FoundIn, f.Object), j.Engine.Rule(f.Rule)
		byDefault := holder.Kind == kinds.ConfigMap || holder.Group != "" || holder == f.FoundIn
		if rule.NoAudience || !rule.Audience && !byDefault {
			continue
		}
		f.ExposedTo = audiences.Of(holder, func() *api.Audience { return j.audience(g, holder) })
		f.Message += j.leaksTo(f.ExposedTo, holder)
	}
}

func (j *judgement) audience(g *graph.Graph, o ident.Object) *api.Audience {
	const listed = 50
	resource := j.cluster.ResourceOf(o)
	var requests []rbac.Request
	for _, verb := range []string{"get", "list", "watch"} {
		for _, group := range groupsServing(o) {
			requests = append(requests, rbac.Request{Verb: verb, Group: group, Resource: resource, Namespace: o.Namespace, Name: o.Name})
		}
	}
	secrets := g.Set(ident.EveryIn(cmp.Or(o.Namespace, ident.Any)))
	subjects := slices.DeleteFunc(g.SubjectsAllowed(o.Namespace, requests...), func(subject ident.Subject) bool {
		return g.Absent(subject) || !g.Reach(subject, api.Indirect).Intersect(secrets).Empty()
	})
	return &api.Audience{Count: len(subjects), Subjects: slices.Clone(subjects[:min(listed, len(subjects))])}
}

// groupsServing lists the API groups through which an object can be read. Events have two.
func groupsServing(o ident.Object) []string {
	if o.Group != "" {
		return []string{o.Group}
	}
	var groups []string
	for row := range kinds.Rows() {
		if row.Kind == o.Kind && row.Builtin() {
			groups = append(groups, row.Group)
		}
	}
	return groups
}

func (j *judgement) leaksTo(audience *api.Audience, o ident.Object) string {
	const named = 3
	if audience.Count == 0 {
		return ""
	}
	names := lists.Strings(audience.Subjects[:min(named, audience.Count)])
	list := english.AndMore(names, audience.Count-len(names))
	unreadable := "no Secret of its namespace"
	if o.Namespace == "" {
		unreadable = "no Secret"
	}
	if j.partial {
		unreadable += ", in what was seen"
	}
	return fmt.Sprintf(" It leaks to %s, who can read this %s but %s.", list, o.Kind, unreadable)
}

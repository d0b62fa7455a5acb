package graph

import (
	"cmp"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/rbac"
)

// A chain of more steps than this shows its first steps and its last.
const longestChain = 12

// steps turns a path from an identity into the steps of a chain, at most limit of them.
func steps(actor ident.Subject, path []*edge, limit int) []api.Step {
	total := 0
	for _, e := range path {
		total += int(length(e))
	}
	chain := slices.Grow([]api.Step(nil), min(total, limit))
	var held *grant
	for i, n := 0, 0; i < len(path); i++ {
		e := path[i]
		if e.use == nil {
			held = e.grant
			continue
		}
		end := i
		for end+1 < len(path) && path[end].to.subject == nil && path[end+1].use == nil {
			end++
		}
		n++
		if n < limit || n == total {
			if permit := firstPermit(e.rights()); permit != nil && len(chain) > 0 {
				before := &chain[len(chain)-1]
				before.With = append(before.With, permit.public(before.Actor, nil))
			}
			chain = append(chain, step(actor, held, path[i:end+1]))
			// A node's IAM role has what the node authorizer gives under the node's name.
			if i > 0 && path[i-1].member && e.use.route == nodeRoute {
				chain[len(chain)-1].User = path[i-1].to.subject.Username()
			}
		} else {
			chain[len(chain)-1].Omitted++
		}
		if subject := path[end].to.subject; subject != nil {
			actor = *subject
		}
		i = end
		held = nil
	}
	return chain
}

func firstPermit(rights []right) *right {
	if len(rights) == 0 {
		return nil
	}
	return rights[0].permit
}

// step describes the edges from one that uses a route up to the next identity, or to the Secrets.
func step(actor ident.Subject, held *grant, edges []*edge) api.Step {
	u, end := edges[0].use, edges[len(edges)-1].to
	s := api.Step{Actor: actor, Route: u.route.name, Level: levelOfPath(edges).public()}
	s.Parts = api.StepParts{Began: u.route.name, Variant: u.route.variant}
	for _, e := range edges {
		if e.detail != nil {
			e.detail.addTo(&s)
		}
	}
	for i, r := range edges[0].rights() {
		if right := r.public(actor, held); i == 0 {
			s.Right = right
		} else if right.Verb != s.Verb || right.Resource != s.Resource || right.Name != s.Name {
			s.With = append(s.With, right)
		}
	}
	addCloudConditions(&s)
	if !slices.Contains([]api.Route{api.Bind, api.Escalate, api.TokenSecret, api.Operator}, u.route.name) {
		s.Workload = s.Parts.Object
	}
	if end.subject != nil {
		s.Becomes = *end.subject
	} else if end.secrets != nil {
		s.Parts.Secrets = *end.secrets
	}
	if u.route == nodeRoute {
		s.Right = api.RightTo(nodeRequest(end))
	}
	return s
}

// addCloudConditions makes a step conditional where one of its grants is.
func addCloudConditions(s *api.Step) {
	add := func(r *api.Right) {
		if r.Cloud == nil || r.Cloud.Condition == "" {
			return
		}
		s.Level = api.Conditional
		if c := (api.Condition{On: api.CloudSays, Text: r.Cloud.Condition}); !slices.Contains(s.Parts.Conditions, c) {
			s.Parts.Conditions = append(s.Parts.Conditions, c)
		}
	}
	add(&s.Right)
	for i := range s.With {
		add(&s.With[i])
	}
}

func (d *detail) addTo(s *api.Step) {
	if d.route != nil {
		s.Route = d.route.name
	}
	if d.through != nil {
		s.Addon = d.through.Addon
		s.Setting = d.through.Opens
		s.Parts.Through = d.through
	}
	s.Parts.Object = cmp.Or(d.object, s.Parts.Object)
	if d.condition != nil {
		s.Parts.Conditions = append(s.Parts.Conditions, *d.condition)
	}
}

// nodeRequest is the request by which a node gets what its pod names.
func nodeRequest(end *vertex) rbac.Request {
	if end.secrets != nil {
		return rbac.Request{Verb: "get", Resource: "secrets", Namespace: end.secrets.Namespace, Name: end.secrets.Name}
	}
	return rbac.Request{Verb: "create", Resource: requestTokens.resource, Namespace: end.subject.Namespace, Name: end.subject.Name}
}

// public describes the right. held is the grant that led to its role, where the right was found in the role alone.
func (r right) public(actor ident.Subject, held *grant) api.Right {
	out := api.RightTo(r.request())
	g := cmp.Or(held, r.grant)
	if g == nil {
		if actor != ident.Masters && actor.Kind != ident.KindNode {
			out.Group = ident.Masters.Name
		}
		return out
	}
	out.Role = g.role.ID
	out.Rule = &api.RoleRule{
		Verbs: r.rule.Verbs, APIGroups: r.rule.APIGroups, Resources: r.rule.Resources, ResourceNames: r.rule.ResourceNames, Location: r.rule.Location,
	}
	const namesShown = 20
	if len(r.rule.ResourceNames) > namesShown {
		out.Rule.ResourceNames, out.Rule.MoreNames = []string{r.name}, len(r.rule.ResourceNames)-1
	}
	if r.rule.From != g.role.ID {
		out.Rule.From = r.rule.From.Name
	}
	if g.binding != nil {
		out.Binding, out.Location, out.SubjectLocation = g.binding.ID, g.binding.Location, g.subject.Location
		out.Cloud = g.binding.Cloud
		switch named, _ := g.binding.Identity(*g.subject); {
		case named == actor:
		case named.Kind == ident.KindGroup:
			out.Group = named.Name
		default:
			out.User = named.Username()
		}
	}
	return out
}

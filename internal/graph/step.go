package graph

import (
	"cmp"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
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
			if i > 0 && path[i-1].member && e.use.route == nodeAuthorizer {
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
	route, end := edges[0].use.route, edges[len(edges)-1].to
	s := api.Step{Actor: actor, Level: levelOfPath(edges).public()}
	turnsInto := route
	for _, e := range edges {
		if e.detail != nil {
			e.detail.addTo(&s)
			turnsInto = cmp.Or(e.detail.route, turnsInto)
		}
	}
	s.Route = turnsInto.Name
	for i, r := range edges[0].rights() {
		if right := r.public(actor, held); i == 0 {
			s.Right = right
		} else if right.Verb != s.Verb || right.Resource != s.Resource || right.Name != s.Name {
			s.With = append(s.With, right)
		}
	}
	addCloudConditions(&s)
	if end.subject != nil {
		s.Becomes = *end.subject
	} else if end.secrets != nil {
		s.Secrets = *end.secrets
	}
	if route == nodeAuthorizer {
		s.Right = RightTo(nodeRequest(end))
	}
	s.Text = stepText(&s, route, turnsInto)
	return s
}

// addCloudConditions makes a step conditional where one of its grants is.
func addCloudConditions(s *api.Step) {
	var added []string
	add := func(grant *api.CloudGrant) {
		if grant != nil && grant.Condition != "" && !slices.Contains(added, grant.Condition) {
			added = append(added, grant.Condition)
			s.Level = api.Conditional
			addCondition(s, &condition{phrase: grant.Condition})
		}
	}
	add(s.Cloud)
	for i := range s.With {
		add(s.With[i].Cloud)
	}
}

func addCondition(s *api.Step, c *condition) {
	if s.Condition != "" {
		s.Condition += ", and "
		s.ConditionKind += ", and "
	}
	s.Condition += c.text()
	s.ConditionKind += c.phrase
}

func (d *detail) addTo(s *api.Step) {
	if d.through != nil {
		s.Addon = d.through.Addon
		s.Setting = d.through.Opens
		s.Through = d.through
	}
	s.Object = cmp.Or(d.object, s.Object)
	if d.isWorkload {
		s.Workload = d.object
	}
	if d.condition != nil {
		addCondition(s, d.condition)
	}
}

// RightTo is the right to make a request, with no grant yet.
func RightTo(request rbac.Request) api.Right {
	return api.Right{Verb: request.Verb, Resource: request.Qualified(), Namespace: request.Namespace, Name: request.Name}
}

// RequestOf is the request that a right allows.
func RequestOf(r *api.Right) rbac.Request {
	request := rbac.Request{Verb: r.Verb, Resource: r.Resource, Namespace: r.Namespace, Name: r.Name}
	qualified, _, _ := strings.Cut(r.Resource, "/")
	if resource, group, found := strings.Cut(qualified, "."); found {
		request.Group = group
		request.Resource = resource + r.Resource[len(qualified):]
	}
	return request
}

// RoleOfRule is the role in which a right's rule is written: the bound role, or one that is aggregated into it.
func RoleOfRule(r *api.Right) ident.Object {
	if r.Rule.From != "" {
		return ident.Object{Kind: kinds.ClusterRole, Name: r.Rule.From}
	}
	return r.Role
}

// IsBootstrapRight reports whether Kubernetes itself gives the right's binding to a holder.
func IsBootstrapRight(r *api.Right, holder ident.Subject) bool {
	return rbac.IsBootstrapGrant(&inventory.Binding{Entry: inventory.Entry{ID: r.Binding}, Role: r.Role}, holder)
}

// public describes the right. held is the grant that led to its role, where the right was found in the role alone.
func (r right) public(actor ident.Subject, held *grant) api.Right {
	out := RightTo(r.request())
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
		out.Binding = g.binding.ID
		out.Location = g.binding.Location
		out.SubjectLocation = g.subject.Location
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

package graph

import (
	"cmp"
	"slices"
	"strings"

	"secret-audit/internal/ident"
	"secret-audit/internal/result"
)

// A chain of more steps than this shows its first steps and its last.
const longestChain = 12

// stepParts is a step while it is put into words.
type stepParts struct {
	result.Step
	want   *want
	object ident.Object
}

// steps turns a path from an identity into the steps of a chain, at most limit of them.
func steps(actor ident.Subject, path []*edge, limit int) []result.Step {
	total := 0
	for _, e := range path {
		total += int(length(e))
	}
	var chain []result.Step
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
			if permit := firstPermit(e.use); permit != nil && len(chain) > 0 {
				before := &chain[len(chain)-1]
				before.With = append(before.With, permit.public(before.Actor, nil))
			}
			chain = append(chain, step(actor, held, path[i:end+1]))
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

func firstPermit(u *use) *right {
	if len(u.rights) == 0 {
		return nil
	}
	return u.rights[0].permit
}

func step(actor ident.Subject, held *grant, edges []*edge) result.Step {
	u, end := edges[0].use, edges[len(edges)-1].to
	s := stepParts{Step: result.Step{Actor: actor}}
	outcome, weakest := u.route, direct
	var conditions []string
	for _, e := range edges {
		weakest = max(weakest, e.level)
		if d := e.detail; d != nil {
			outcome = cmp.Or(d.route, outcome)
			s.object = cmp.Or(d.object, s.object)
			if d.condition != "" {
				conditions = append(conditions, d.condition)
			}
		}
	}
	s.Route, s.Level, s.Condition = outcome.name, weakest.public(), strings.Join(conditions, ", and ")
	for i, r := range u.rights {
		if right := r.public(actor, held); i == 0 {
			s.Right = right
			s.want = r.want
		} else if right.Verb != s.Verb || right.Resource != s.Resource || right.Name != s.Name {
			s.With = append(s.With, right)
		}
	}
	if !slices.Contains([]*route{bindRoute, escalateRoute, tokenSecretRoute}, u.route) {
		s.Workload = s.object
	}
	if u.route == nodeRoute {
		s.Right = nodeRight(end)
	}
	words := []string{s.action(u.route)}
	switch {
	case end.subject != nil:
		s.Becomes = *end.subject
		words = append(words, outcome.becomes+" "+spoken(s.Becomes))
	case end.secrets != nil && outcome.reads != "":
		words = append(words, outcome.reads+" "+end.secrets.Phrase())
	}
	s.Text = strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), result.Arrow)
	return s.Step
}

// nodeRight is the request by which a node gets what its pod names.
func nodeRight(end *vertex) result.Right {
	if end.secrets != nil {
		return result.Right{Verb: "get", Resource: "secrets", Namespace: end.secrets.Namespace, Name: end.secrets.Name}
	}
	return result.Right{Verb: "create", Resource: requestTokens.resource, Namespace: end.subject.Namespace, Name: end.subject.Name}
}

// public describes the right. held is the grant that led to its role, where the right was found in the role alone.
func (r right) public(actor ident.Subject, held *grant) result.Right {
	out := result.Right{Verb: r.verb, Resource: r.request().Qualified(), Namespace: r.namespace, Name: r.name}
	g := cmp.Or(held, r.grant)
	if g == nil {
		if actor != ident.Masters && actor.Kind != ident.KindNode {
			out.Group = ident.Masters.Name
		}
		return out
	}
	out.Role = g.role.id
	out.Rule = &result.RoleRule{
		Verbs: r.rule.Verbs, APIGroups: r.rule.APIGroups, Resources: r.rule.Resources, ResourceNames: r.rule.ResourceNames, Location: r.rule.Location,
	}
	const namesShown = 20
	if len(r.rule.ResourceNames) > namesShown {
		out.Rule.ResourceNames, out.Rule.MoreNames = []string{r.name}, len(r.rule.ResourceNames)-1
	}
	if r.rule.from != g.role.id {
		out.Rule.From = r.rule.from.Name
	}
	if g.binding != nil {
		out.Binding, out.Location, out.SubjectLocation = g.binding.ID, g.binding.Location, g.subject.Location
		if holder := *g.holder.subject; holder != actor {
			out.Group = holder.Name
		}
	}
	return out
}

func spoken(s ident.Subject) string {
	switch {
	case s == anyNode:
		return "a node"
	case s.Kind == ident.KindAccount:
		return s.Namespace + "/" + s.Name
	}
	return strings.ToLower(s.Kind) + " " + s.Name
}

func (s *stepParts) action(r *route) string {
	if r.action != nil {
		return r.action(s)
	}
	return s.request()
}

var verbWords = map[string]string{"watch": "watches", "patch": "patches", "deletecollection": "deletes all"}

// request is the step's right in words: "lists Secrets in prod".
func (s *stepParts) request() string {
	verb, noun, plural := cmp.Or(verbWords[s.Verb], s.Verb+"s"), s.want.noun, s.want.noun+"s"
	if stem, ok := strings.CutSuffix(noun, "y"); ok {
		plural = stem + "ies"
	} else if noun == "" {
		noun = s.Resource
		plural = s.Resource
	}
	switch {
	case s.object != ident.Object{} && s.object.Kind == noun:
		return verb + " " + s.object.String()
	case s.Name == "":
		return verb + " " + plural + s.where()
	case s.Namespace == "":
		return verb + " " + noun + " " + s.Name + s.where()
	}
	return verb + " " + noun + " " + s.Namespace + "/" + s.Name
}

func (s *stepParts) where() string {
	switch {
	case s.want.clusterScoped:
		return ""
	case s.Namespace == "":
		return " in any namespace"
	}
	return " in " + s.Namespace
}

// entering is the action of a route that gets into a pod.
func entering(verb string) func(*stepParts) string {
	return func(s *stepParts) string {
		if s.object == (ident.Object{}) {
			return verb + " a pod" + s.where()
		}
		return verb + " " + s.object.String()
	}
}

package graph

import (
	"cmp"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/rbac"
)

// Phrases make the two halves of a step's text: "creates Deployments in ci" and "runs as ci/deployer".
type Phrases struct {
	// Action is the first half, and may be empty. It may hold one of these placeholders:
	//
	//	{request}  the step's right: "lists Secrets in prod"
	//	{object}   the role that is bound, or the Secret that is used: "Secret ci/token"
	//	{pod}      the workload that is entered or, where none is known, "a pod in prod"
	//	{where}    "in prod", or "in any namespace"
	Action string
	// Reads starts the second half of a step that ends at Secrets. Without it, that step has no second half.
	Reads string
	// Becomes starts the second half of a step that ends at an identity.
	Becomes string
	// ThroughAddon replaces Reads and Becomes in a step through an add-on.
	ThroughAddon func(*api.Through) api.Outcome
}

// enteringPod is the phrases of a route that runs a process in a pod.
func enteringPod(action string) Phrases {
	return Phrases{Action: action, Reads: "reads", Becomes: "takes the token of"}
}

// outcome starts the second half of a step. through is nil unless the step goes through an add-on.
func (p *Phrases) outcome(through *api.Through) api.Outcome {
	if through != nil && p.ThroughAddon != nil {
		return p.ThroughAddon(through)
	}
	return api.Outcome{Reads: p.Reads, Becomes: p.Becomes}
}

// stepText puts a step into words. A step may start by one route and end by another,
// as when a pod that is created is used to take over its host.
func stepText(s *api.Step, start, end *Route) string {
	first := action{RequestOf(&s.Right), s.Object, s.Through}.text(start)
	second := ""
	switch outcome := end.Phrases.outcome(s.Through); {
	case s.Becomes.Name != "":
		second = outcome.Becomes + " " + subjectText(s.Becomes)
	case s.Secrets.Name != "" && outcome.Reads != "":
		second = outcome.Reads + " " + s.Secrets.Phrase()
	}
	if first == "" {
		first, second = second, ""
	}
	if s.Cloud != nil && first != "" {
		first += " (by " + s.Cloud.String() + ")"
	}
	if second == "" {
		return first
	}
	return first + api.Arrow + second
}

func subjectText(s ident.Subject) string {
	switch {
	case s == ident.AnyNode:
		return "a node"
	case s.Kind == ident.KindAccount:
		return s.Namespace + "/" + s.Name
	}
	return strings.ToLower(s.Kind) + " " + s.Name
}

// action is what the first half of a step's text is made from.
type action struct {
	request rbac.Request
	object  ident.Object
	through *api.Through
}

// text fills in the placeholder of a route's Phrases.Action.
func (a action) text(route *Route) string {
	before, rest, _ := strings.Cut(route.Phrases.Action, "{")
	placeholder, after, _ := strings.Cut(rest, "}")
	switch {
	case placeholder == "request":
		return before + a.requestText() + after
	case placeholder == "where":
		return strings.TrimSuffix(before, " ") + a.where() + after
	case placeholder == "pod" && a.object.Kind == "":
		return before + "a pod" + a.where() + after
	case placeholder == "pod", placeholder == "object":
		return before + a.object.String() + after
	}
	return route.Phrases.Action
}

var irregularVerbs = map[string]string{"watch": "watches", "patch": "patches", "deletecollection": "deletes all"}

func (a action) requestText() string {
	if a.through != nil && a.through.Does != "" {
		return a.through.Does // It is a login of the add-on's own, and no request.
	}
	verb := cmp.Or(irregularVerbs[a.request.Verb], a.request.Verb+"s")
	singular, plural := a.nouns()
	switch {
	case a.object.Kind == singular:
		return verb + " " + a.object.String()
	case a.request.Name == "":
		return verb + " " + plural + a.where()
	case a.request.Namespace == "":
		return verb + " " + singular + " " + a.request.Name + a.where()
	}
	return verb + " " + singular + " " + a.request.Namespace + "/" + a.request.Name
}

func (a action) kind() *kinds.Row {
	resource, _, _ := strings.Cut(a.request.Resource, "/")
	return kinds.ByResource(a.request.Group, resource)
}

// nouns names one and several of what the request is for.
func (a action) nouns() (singular, plural string) {
	kind := a.kind().Kind
	if a.through != nil {
		kind = cmp.Or(a.through.Kind, kind)
	}
	if kind == "" {
		return a.request.Qualified(), a.request.Qualified()
	}
	return kind, kinds.Plural(kind)
}

// where starts with a space, and is empty for what lies in no namespace.
func (a action) where() string {
	switch {
	case a.request.Namespace != "":
		return " in " + a.request.Namespace
	case a.kind().ClusterScoped, a.through != nil && a.through.ClusterScoped:
		return ""
	}
	return " in any namespace"
}

// condition is something that a conditional step rests on, and that the input does not show.
type condition struct {
	// phrase follows the word "if". Where there is an object, {object} stands for its kind and path, and {name} for its name.
	phrase string
	object ident.Object
}

func (c *condition) text() string {
	if c.object == (ident.Object{}) {
		return c.phrase
	}
	if before, after, found := strings.Cut(c.phrase, " {name}"); found {
		return strings.TrimSuffix(before+" "+c.object.Name, " ") + after
	}
	return strings.Replace(c.phrase, "{object}", c.object.String(), 1)
}

// when is the detail of an edge that holds only on a condition.
func when(phrase string) *detail { return whenAbout(phrase, ident.Object{}) }

func whenAbout(phrase string, object ident.Object) *detail {
	return &detail{condition: &condition{phrase, object}}
}

// Package narrate puts chains into words. The graph finds them as typed steps, and only those that are shown get here.
package narrate

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
)

// Document gives every step of a document its text and condition, and those of an explanation their checks.
func Document(doc api.Document) {
	if list, ok := doc.(*api.AccessList); ok && list.Readers != nil {
		list.Readers = narrating(list.Readers)
	}
	if r, ok := doc.(*api.Report); ok && r.AccessMap != nil {
		for _, a := range r.AccessMap.Graphs {
			atlas(a)
		}
	}
	_, withChecks := doc.(*api.Explanation)
	for path := range api.Chains(doc) {
		for i := range path {
			Step(&path[i])
			if withChecks {
				addChecks(&path[i])
			}
		}
	}
}

func narrating(readers func(api.Fold) iter.Seq[[]api.Access]) func(api.Fold) iter.Seq[[]api.Access] {
	return func(fold api.Fold) iter.Seq[[]api.Access] {
		return func(yield func([]api.Access) bool) {
			for entries := range readers(fold) {
				Document(&api.AccessList{Access: entries})
				if !yield(entries) {
					return
				}
			}
		}
	}
}

// Step fills in a step's Text and Condition.
func Step(s *api.Step) {
	outcome := wordsOf(s)
	words := []string{action(s)}
	switch {
	case s.Becomes.Name != "":
		words = append(words, outcome.becomes+" "+spoken(s.Becomes))
	case s.Parts.Secrets.Name != "" && outcome.reads != "":
		words = append(words, outcome.reads+" "+s.Parts.Secrets.Phrase())
	}
	words = slices.DeleteFunc(words, func(w string) bool { return w == "" })
	if s.Cloud != nil && len(words) > 0 {
		words[0] += " (by " + s.Cloud.String() + ")"
	}
	s.Text = strings.Join(words, api.Arrow)
	conditions := make([]string, len(s.Parts.Conditions))
	for i, c := range s.Parts.Conditions {
		conditions[i] = condition(c)
	}
	s.Condition = strings.Join(conditions, ", and ")
}

func action(s *api.Step) string {
	if words := variants[s.Parts.Variant]; words != nil {
		return words(s)
	}
	if through := s.Parts.Through; through != nil && through.Does != "" {
		return through.Does
	}
	if words := routes[s.Parts.Began].action; words != nil {
		return words(s)
	}
	return request(s)
}

func spoken(s ident.Subject) string {
	switch {
	case s == ident.AnyNode:
		return "a node"
	case s.Kind == ident.KindAccount:
		return s.Namespace + "/" + s.Name
	}
	return strings.ToLower(s.Kind) + " " + s.Name
}

var verbWords = map[string]string{"watch": "watches", "patch": "patches", "deletecollection": "deletes all"}

// request is the step's right in words: "lists Secrets in prod".
func request(s *api.Step) string {
	verb := cmp.Or(verbWords[s.Verb], s.Verb+"s")
	noun, nouns := nounsOf(s)
	switch {
	case s.Parts.Object.Kind == noun:
		return verb + " " + s.Parts.Object.String()
	case s.Name == "":
		return verb + " " + nouns + where(s)
	case s.Namespace == "":
		return verb + " " + noun + " " + s.Name + where(s)
	}
	return verb + " " + noun + " " + s.Namespace + "/" + s.Name
}

// nounsOf names one and several of what a step's right is about.
func nounsOf(s *api.Step) (noun, nouns string) {
	resource, _, _ := strings.Cut(s.Request.Resource, "/")
	kind := kinds.ByResource(s.Request.Group, resource).Kind
	if s.Parts.Through != nil {
		kind = cmp.Or(s.Parts.Through.Kind, kind)
	}
	if kind == "" {
		return s.Resource, s.Resource
	}
	return kind, kinds.Plural(kind)
}

func where(s *api.Step) string {
	resource, _, _ := strings.Cut(s.Request.Resource, "/")
	switch {
	case s.Namespace != "":
		return " in " + s.Namespace
	case kinds.ByResource(s.Request.Group, resource).ClusterScoped, s.Parts.Through != nil && s.Parts.Through.ClusterScoped:
		return ""
	}
	return " in any namespace"
}

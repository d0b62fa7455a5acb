package report

import (
	"cmp"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/report/render"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// Printable writes control characters as escapes, so that text can be shown as it is.
func Printable(text string) string { return render.Printable(text) }

func joined(separator string, parts ...string) string {
	return strings.Join(nonEmpty(parts...), separator)
}

func nonEmpty(texts ...string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" })
}

// between puts words on either side of a text, unless it is empty.
func between(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + text + after
}

func parenthesized(text string) string    { return between("(", text, ")") }
func bracketed(text string) string        { return between("[", text, "]") }
func prefixed(prefix, text string) string { return between(prefix, text, "") }

// secretsText is an entry's Secrets, without what it excepts.
func secretsText(a *api.Access) string {
	return english.AndMore([]string{joined(" other than ", a.Secrets.String(), exceptText(a))}, a.More)
}

func exceptText(a *api.Access) string { return english.Some(lists.Strings(a.Except), 3) }

func objectText(o ident.Object) string {
	if o.Kind == "" {
		return ""
	}
	return o.String()
}

// chainText is a chain in words, with its conditions.
func chainText(path []api.Step) string {
	conditions := nonEmpty(lists.Map(path, func(step api.Step) string { return step.Condition })...)
	return api.Sentence(path) + prefixed(", if ", strings.Join(conditions, ", and "))
}

// grantText names what gives a right.
func grantText(r *api.Right) string {
	text := objectText(r.Binding)
	if r.Cloud != nil {
		text = r.Cloud.Provider + ": " + r.Cloud.String()
	} else if r.Role != r.Binding {
		text = joined(api.Arrow, text, objectText(r.Role))
	}
	if r.Rule != nil && r.Rule.From != "" {
		text += " (from ClusterRole " + r.Rule.From + ")"
	}
	return joined(", ", text, prefixed("as a member of ", r.Group), prefixed("signed in as ", r.User))
}

func firstGrant(path []api.Step) (text string, at ident.Location) {
	if len(path) == 0 {
		return "", at
	}
	return grantText(&path[0].Right), path[0].Location
}

// findingText is a finding's message, with its chain.
func findingText(f *api.Finding) string {
	if len(f.Path) == 0 {
		return joined(": ", joined(" ", bracketed(f.Cluster()), objectText(f.Object), f.Field), f.Message)
	}
	return joined(" ", bracketed(f.Cluster()), f.Message, "How:", chainText(f.Path)+".")
}

func exceptionText(e *api.Exception) string {
	text := joined(" for ", joined(" ", e.Rule, e.Object, e.Field, e.Subject), strings.Join(e.Secrets, ", ")) + ": " + e.Reason
	switch e.State {
	case api.Expired:
		return text + " (expired on " + e.Expires + ")"
	case api.Unused:
		return text + " (matches nothing)"
	case api.Unchecked:
		return text + " (not checked in this run)"
	}
	return text + between(" (until ", e.Expires, ")")
}

func ruleOf(r *api.Report, id string) api.Rule {
	for _, rule := range r.Rules {
		if rule.ID == id {
			return rule
		}
	}
	return api.Rule{ID: id, Title: id, Description: id, Fix: "See the policy that defines it.", Severity: api.Medium}
}

func subjectText(a *api.Access) string { return joined(" ", a.Subject.String(), bracketed(a.Target)) }

// pathOf is where a tool that needs a file points: the file, or for a live object a path made of its name.
func pathOf(at ident.Location, o ident.Object, options Options) (path string, line int) {
	if at.File != "" {
		return options.RepoPath(at.File), max(at.Line, 1)
	}
	return joined("/", "cluster", o.Namespace, cmp.Or(o.Kind, "input"), o.Name), 1
}

func subjectName(s ident.Subject) string {
	if s.Kind == "" {
		return ""
	}
	return s.String()
}

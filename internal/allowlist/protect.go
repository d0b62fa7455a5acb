package allowlist

import (
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/settings"
)

// protection is an entry of protect, with its Secrets in one graph.
type protection struct {
	settings.Protection
	secrets graph.Set
}

// Distinguish has a graph tell apart what protect names, whether or not the input holds it.
// A repository seldom holds the Secrets that it protects.
func Distinguish(s *settings.Settings, options *graph.Options) {
	for _, p := range s.Protect {
		switch {
		case namesOneSecret(p):
			options.Secrets = append(options.Secrets, p.Secrets)
		case !strings.Contains(p.Secrets.Namespace, ident.Any):
			options.Namespaces = append(options.Namespaces, p.Secrets.Namespace)
		}
	}
}

func namesOneSecret(p settings.Protection) bool {
	return !strings.Contains(p.Secrets.String(), ident.Any)
}

// mayHoldProtected reports whether a scope is a protected Secret, or has a wildcard that may stand for one.
func mayHoldProtected(p settings.Protection, scope ident.Scope) bool {
	fitsNamespace := scope.Namespace == ident.Any || ident.Glob(p.Secrets.Namespace, scope.Namespace)
	fitsName := scope.Name == ident.Any || ident.Glob(p.Secrets.Name, scope.Name) || ident.Glob(p.Secrets.Name, ident.StableName(scope.Name))
	return fitsNamespace && fitsName
}

// protectedSecrets includes the wildcards that stand for the Secrets which nothing names, since those may fit the pattern.
// It leaves the wildcards out only where the entry is for one Secret that the graph tells apart.
func protectedSecrets(g *graph.Graph, p settings.Protection) graph.Set {
	isToldApart := namesOneSecret(p) && !g.Set(p.Secrets).Empty()
	return g.Select(func(scope ident.Scope) bool {
		return mayHoldProtected(p, scope) && (scope.IsOne() || !isToldApart)
	})
}

// allowsByName reports whether allow lists the subject, a group that the API server always puts it in, or its add-on.
func (a *Access) allowsByName(p *protection, s ident.Subject) bool {
	for _, pattern := range p.Allow {
		isImpliedGroup := slices.ContainsFunc(s.ImpliedGroups(), func(group ident.Subject) bool { return pattern == group.String() })
		fits := func(name ident.Subject) bool { return fitsSubject(pattern, name.String(), name.IsEveryone()) }
		if isImpliedGroup || slices.ContainsFunc(a.namesOf(s), fits) {
			return true
		}
	}
	return slices.ContainsFunc(p.AllowAddons, func(pattern string) bool { return a.stock.isOf(s, pattern) })
}

// allowed is the Secrets of an entry of protect that it lets a subject reach.
func (a *Access) allowed(p *protection, s ident.Subject) graph.Set {
	switch {
	case a.allowsByName(p, s):
		return p.secrets
	case p.AllowExpected:
		return p.secrets.Intersect(a.Expected(s))
	}
	return a.graph.None()
}

// Forbidden is the part of some Secrets that protect keeps from a subject, with the patterns of the entries that do.
func (a *Access) Forbidden(s ident.Subject, among graph.Set) (forbidden graph.Set, patterns []string) {
	forbidden = a.graph.None()
	for i := range a.protections {
		p := &a.protections[i]
		reached := among.Intersect(p.secrets)
		if !reached.Empty() {
			reached = reached.Minus(a.allowed(p, s))
		}
		if !reached.Empty() {
			forbidden = forbidden.Union(reached)
			patterns = append(patterns, p.Secrets.String())
		}
	}
	return forbidden, patterns
}

// Overruled lists the patterns of protect whose Secrets a subject may not reach even where it is expected to.
func (a *Access) Overruled(s ident.Subject) []ident.Scope {
	var patterns []ident.Scope
	for i := range a.protections {
		if p := &a.protections[i]; a.overrules(p, s) {
			patterns = append(patterns, p.Secrets)
		}
	}
	return patterns
}

func (a *Access) overrules(p *protection, s ident.Subject) bool {
	return !p.AllowExpected && !a.allowsByName(p, s)
}

// overruling is the first entry of protect that forbids a subject some of a scope in which it is expected, or nil.
func (a *Access) overruling(s ident.Subject, scope ident.Scope) *protection {
	for i := range a.protections {
		if p := &a.protections[i]; mayHoldProtected(p.Protection, scope) && a.overrules(p, s) {
			return p
		}
	}
	return nil
}

// ProtectedSecrets lists, in order, the Secrets of a scope that the graph tells apart and that protect covers.
func (a *Access) ProtectedSecrets(within ident.Scope) []ident.Scope {
	all := a.graph.None()
	for i := range a.protections {
		all = all.Union(a.protections[i].secrets)
	}
	return slices.Collect(all.Intersect(a.graph.Select(ident.Scope.IsOne)).Scopes(within))
}

// AllowedTo lists, in order, the subjects that every entry of protect lets reach a Secret, and is false if none covers it.
// A pattern stands for those that fit it and may write in a namespace, and sa:NAMESPACE/* for that namespace's group.
func (a *Access) AllowedTo(secret ident.Scope) (allowed []ident.Subject, isProtected bool) {
	candidates := slices.DeleteFunc(slices.Clone(a.graph.Subjects()), func(s ident.Subject) bool {
		return !a.graph.TakesAdmittedStep(s) || !a.graph.Reach(s, api.Conditional).Has(secret)
	})
	for _, p := range a.protections {
		if !mayHoldProtected(p.Protection, secret) {
			continue
		}
		isProtected = true
		for _, pattern := range p.Allow {
			subject, _ := ident.ParseSubject(pattern) // The settings have checked it.
			if !strings.Contains(strings.TrimSuffix(pattern, "/*"), ident.Any) && (subject.Kind == ident.KindAccount || !strings.Contains(pattern, ident.Any)) {
				candidates = append(candidates, subject)
			}
		}
	}
	for _, subject := range candidates {
		if forbidden, _ := a.Forbidden(subject, a.graph.Set(secret)); !forbidden.Empty() {
			continue
		}
		if subject.Name == ident.Any {
			subject, _ = subject.Parent()
		}
		allowed = append(allowed, subject)
	}
	slices.SortFunc(allowed, ident.Subject.Compare)
	return slices.Compact(allowed), isProtected
}

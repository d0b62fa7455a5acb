package argocd

import (
	"maps"
	"slices"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
)

// Policy judges requests as Argo CD's API server does: a subject has the rules of every role that its g lines lead to,
// and a rule that denies overrides those that allow.
type Policy struct {
	// base is the policy of argocd-rbac-cm, where this one adds the roles of a project to it.
	base     *Policy
	roles    map[string][]string
	rules    map[string][]inventory.ArgoRule
	subjects map[string]bool
	regexes  bool
	globs    globs
}

// NewPolicy joins the policy of argocd-rbac-cm with the built-in one.
func NewPolicy(written *inventory.ArgoPolicy) *Policy {
	p := indexPolicy(written)
	p.regexes = written.Regexes
	p.globs = globs{}
	everything := inventory.ArgoRule{Resource: ident.Any, Action: ident.Any, Object: ident.Any}
	p.rules[AdminRole] = append(p.rules[AdminRole], everything)
	viewing := inventory.ArgoRule{Resource: ident.Any, Action: "get", Object: ident.Any}
	p.rules[readOnlyRole] = append(p.rules[readOnlyRole], viewing)
	return p
}

// With adds the roles of a project, which hold for requests on that project alone.
func (p *Policy) With(roles *inventory.ArgoPolicy) *Policy {
	joined := indexPolicy(roles)
	maps.Copy(joined.subjects, p.subjects)
	joined.base = p
	joined.regexes = p.regexes
	joined.globs = p.globs
	return joined
}

func indexPolicy(written *inventory.ArgoPolicy) *Policy {
	p := &Policy{roles: map[string][]string{}, rules: map[string][]inventory.ArgoRule{}, subjects: map[string]bool{}}
	for _, member := range written.Members {
		p.roles[member.Subject] = append(p.roles[member.Subject], member.Role)
		p.subjects[member.Subject] = true
	}
	for _, rule := range written.Rules {
		p.rules[rule.Subject] = append(p.rules[rule.Subject], rule)
		p.subjects[rule.Subject] = true
	}
	maps.DeleteFunc(p.subjects, func(name string, _ bool) bool { return isRole(name) || name == "" })
	for _, role := range written.TokenRoles {
		p.subjects[role] = true
	}
	if written.Default != "" {
		p.roles[SignedIn] = []string{written.Default}
		p.subjects[SignedIn] = true
	}
	return p
}

// Subjects lists, in order, those who can make requests: users, groups, roles that have tokens, and SignedIn.
func (p *Policy) Subjects() []string { return slices.Sorted(maps.Keys(p.subjects)) }

// Rights is what one subject holds.
type Rights struct {
	policy *Policy
	roles  []string
	rules  []inventory.ArgoRule
}

// RightsOf follows a subject's roles, and the roles of those.
func (p *Policy) RightsOf(subject string) Rights {
	r := Rights{policy: p, roles: []string{subject}}
	for i := 0; i < len(r.roles); i++ { // The list grows meanwhile.
		for layer := p; layer != nil; layer = layer.base {
			r.rules = append(r.rules, layer.rules[r.roles[i]]...)
			for _, role := range layer.roles[r.roles[i]] {
				if !slices.Contains(r.roles, role) {
					r.roles = append(r.roles, role)
				}
			}
		}
	}
	return r
}

// hasRole reports whether the subject's g lines lead to a role. addons.Unknown stands for one that was not read.
func (r Rights) hasRole(role string) bool { return slices.Contains(r.roles, role) }

// May reports whether one of some actions is allowed on some object of a resource.
func (r Rights) May(resource string, actions ...string) inventory.Answer {
	return r.may(resource, actions, func(pattern string) (string, inventory.Answer) {
		if pattern == addons.Unknown {
			return anyName, inventory.Unknown
		}
		return sampleOf(pattern), inventory.Yes
	})
}

// mayIn reports whether one of some actions is allowed on some object of a project, which rules name as PROJECT/NAME.
func (r Rights) mayIn(project, resource string, actions ...string) inventory.Answer {
	return r.may(resource, actions, func(pattern string) (string, inventory.Answer) {
		return r.policy.objectIn(project, pattern)
	})
}

// projectPatterns lists the patterns for the projects in which some rule may allow one of some actions.
func (r Rights) projectPatterns(resource string, actions ...string) []string {
	var patterns []string
	for _, rule := range r.rules {
		allows := func(action string) bool { return r.policy.covers(rule, resource, action) != inventory.No }
		if project, _, _ := strings.Cut(rule.Object, "/"); !rule.Deny && slices.ContainsFunc(actions, allows) {
			patterns = append(patterns, project)
		}
	}
	return patterns
}

// may asks objectOf for an object that an allowing rule's pattern matches, and tries the denying rules on that object.
func (r Rights) may(resource string, actions []string, objectOf func(pattern string) (string, inventory.Answer)) inventory.Answer {
	best := inventory.No
	for _, action := range actions {
		for _, rule := range r.rules {
			covered := r.policy.covers(rule, resource, action)
			if rule.Deny || covered == inventory.No {
				continue
			}
			object, exists := objectOf(rule.Object)
			if exists != inventory.No {
				best = max(best, min(covered, exists, r.denies(resource, action, object).Not()))
			}
		}
	}
	return best
}

func (r Rights) denies(resource, action, object string) inventory.Answer {
	denied := inventory.No
	for _, rule := range r.rules {
		if rule.Deny {
			denied = max(denied, min(r.policy.covers(rule, resource, action), r.policy.match(rule.Object, object)))
		}
	}
	return denied
}

func (p *Policy) covers(rule inventory.ArgoRule, resource, action string) inventory.Answer {
	return min(p.match(rule.Resource, resource), p.match(rule.Action, action))
}

func (p *Policy) match(pattern, text string) inventory.Answer {
	switch {
	case pattern == ident.Any:
		return inventory.Yes
	case !p.regexes:
		return p.globs.match(pattern, text)
	}
	expression := addons.Expression(pattern).Compile()
	if expression == nil {
		return inventory.Unknown
	}
	return inventory.AnswerOf(expression.MatchString(text))
}

// anyName is matched by a wildcard, and by no name or narrower pattern.
const anyName = "\x00\x00\x00\x00\x00\x00\x00\x00"

func sampleOf(pattern string) string { return strings.ReplaceAll(pattern, ident.Any, anyName) }

// objectIn gives an object of a project that a pattern matches, and says whether there is one.
func (p *Policy) objectIn(project, pattern string) (string, inventory.Answer) {
	anyObject := project + "/" + anyName
	if matched := p.match(pattern, anyObject); matched != inventory.No {
		return anyObject, matched
	}
	projects, names, hasSlash := strings.Cut(pattern, "/")
	switch {
	case p.regexes && hasSlash:
		return anyObject, p.match(projects+"$", project)
	case p.regexes:
		return anyObject, inventory.Unknown // It is not anchored, so it may match a name alone.
	case hasSlash:
		return project + "/" + sampleOf(names), p.match(projects, project)
	}
	// A star matches slashes too, so *-dev is every project's objects that end so.
	start, end, hasStar := strings.Cut(pattern, ident.Any)
	if !hasStar {
		return "", inventory.No
	}
	return anyObject + sampleOf(end), p.match(start+ident.Any, project)
}

package argocd

import (
	"strings"

	"github.com/gobwas/glob"

	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
)

// ProjectKind is the kind of Argo CD's projects.
const ProjectKind addons.Kind = "argoproj.io/AppProject"

// The names that Argo CD gives a meaning.
const (
	PolicyMap      = "argocd-rbac-cm"
	MainMap        = "argocd-cm"
	defaultProject = "default"
	AdminRole      = "role:admin"
	readOnlyRole   = "role:readonly"
	// SecretTypeLabel has the value cluster on the Secrets that register clusters.
	SecretTypeLabel = "argocd.argoproj.io/secret-type" //nolint:gosec // The key of a label.
)

// SignedIn stands for everyone who can sign in, and so has the role of policy.default.
const SignedIn = "signed-in"

// keepPattern is what may be saved of a name or a pattern.
func keepPattern(text string) string {
	if addons.GivenElsewhere(text) || !addons.Plain(text) {
		return addons.Unknown
	}
	return text
}

// globs holds the patterns that have been compiled, with nil for one that does not compile.
type globs map[string]*glob.Pattern

func (g globs) match(pattern, text string) inventory.Answer {
	if pattern == addons.Unknown {
		return inventory.Unknown
	}
	compiled, known := g[pattern]
	if !known {
		compiled, _ = glob.Compile(pattern)
		g[pattern] = compiled
	}
	if compiled == nil {
		return inventory.Unknown
	}
	return inventory.AnswerOf(compiled.Match(text))
}

// matchNegatable is for the patterns of a destination, which a leading ! negates.
func (g globs) matchNegatable(pattern, text string) inventory.Answer {
	if negated, ok := strings.CutPrefix(pattern, "!"); ok {
		return g.match(negated, text).Not()
	}
	return g.match(pattern, text)
}

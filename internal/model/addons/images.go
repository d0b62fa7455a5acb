package addons

import (
	"path"
	"slices"
	"strings"

	"secret-audit/internal/api/ident"
)

// MatchesImage reports whether the repository of an image ends in one of some patterns.
func MatchesImage(patterns []string, repository string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return endsIn(repository, "/", pattern) })
}

// endsIn reports whether a text matches a pattern, whole or from some separator on.
func endsIn(text, separator, pattern string) bool {
	// Nearly every image differs from a pattern in its last part.
	end := pattern[strings.LastIndexByte(pattern, '*')+1:]
	return strings.HasSuffix(text, end) && (ident.Glob(pattern, text) || ident.Glob("*"+separator+pattern, text))
}

// HasImage reports whether a repository is that of one of the add-on's controllers.
func (a *Addon) HasImage(repository string) bool {
	return slices.ContainsFunc(a.Controllers, func(c Controller) bool { return MatchesImage(c.Images, repository) })
}

var flatten = strings.NewReplacer("/", "-", "_", "-")

// MatchesFlattened is MatchesImage for a mirror that has no folders, and so joins them to the name or drops them.
// A name such as controller says little without its folder, so it counts only where it holds the add-on's name,
// or where the workload's account has a stock name.
func (a *Addon) MatchesFlattened(patterns []string, repository, account string) bool {
	name := flatten.Replace(path.Base(repository))
	for _, pattern := range patterns {
		folder, last := path.Split(pattern)
		if last == ident.Any || !endsIn(name, "-", last) {
			continue
		}
		// A folder that only resembles the add-on's is another publisher's, and no mirror has dropped it.
		if folder != "" && strings.HasSuffix(repository, pattern) {
			continue
		}
		joined := folder != "" && endsIn(name, "-", flatten.Replace(pattern))
		tellsAddon := name == last && strings.Contains(strings.ReplaceAll(name, "-", ""), strings.ReplaceAll(a.Name, "-", ""))
		if joined || tellsAddon || slices.ContainsFunc(a.Stock, func(s Stock) bool { return MatchesAny(s.Accounts, account) }) {
			return true
		}
	}
	return false
}

package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// This file has the words for add-ons' own accounts at their stock reach.

const stockTitle = "Add-ons' own ServiceAccounts, with only the rights of a stock install"

func addonOf(h *api.Header, name string) api.Addon {
	for _, addon := range h.Addons {
		if addon.Name == name {
			addon.Title = cmp.Or(addon.Title, name)
			return addon
		}
	}
	return api.Addon{Name: name, Title: name}
}

// addonsOf describes each of some add-ons once, in the order of their titles.
func addonsOf(h *api.Header, names []string) []api.Addon {
	all := lists.Map(lists.SortedSet(names), func(name string) api.Addon { return addonOf(h, name) })
	key := func(a api.Addon) string { return strings.TrimPrefix(strings.ToLower(a.Title), "the ") }
	slices.SortStableFunc(all, func(a, b api.Addon) int { return cmp.Compare(key(a), key(b)) })
	return all
}

func addonsBehind(r *api.Report, findings []*api.Finding) []api.Addon {
	return addonsOf(&r.Header, nonEmpty(lists.Map(findings, func(f *api.Finding) string { return f.Addon })...))
}

func titles(addons []api.Addon) string {
	return english.List(lists.Map(addons, func(addon api.Addon) string { return addon.Title }))
}

func narrowable(addons []api.Addon) []api.Addon {
	return lists.Filter(addons, func(a api.Addon) bool { return a.Narrow != "" })
}

// stockLines tells folded findings by rule and add-on. It names no account.
func stockLines(r *api.Report, findings []*api.Finding) []string {
	var lines []string
	for _, run := range runs(findings) {
		f := run[0]
		lines = append(lines, fmt.Sprintf("%s (%d %s, %s): %s.", ruleOf(r, f.Rule).Title, len(run), f.Severity, f.Rule, titles(addonsBehind(r, run))))
	}
	return lines
}

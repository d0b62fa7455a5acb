package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/report/render"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// This file has the words for add-ons' own accounts at their stock reach, and for operators' own accounts.

func addonOf(h *api.Header, name string) api.Addon {
	for _, addon := range h.Addons {
		if addon.Name == name {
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

func (s *section) foldedHeading() string {
	if s.stock {
		return fmt.Sprintf("Add-ons' own ServiceAccounts, with only the rights of a stock install (%d)", len(s.findings()))
	}
	return fmt.Sprintf("Operators' own ServiceAccounts, which probably need these rights (%d)", len(s.findings()))
}

// foldedLines has a line for each rule of a folded section. It names add-ons by their titles, and operators by their
// accounts, since anyone who writes roles can imitate an operator.
func (s *section) foldedLines(r *api.Report) render.Blocks {
	return render.Bullets(render.Plain, lists.Map(runs(s.findings()), func(run []*api.Finding) string {
		names := english.List(subjectsOf(run))
		if s.stock {
			names = titles(addonsBehind(r, run))
		}
		return fmt.Sprintf("%s (%d %s, %s): %s.", ruleOf(r, run[0].Rule).Title, len(run), run[0].Severity, run[0].Rule, names)
	})...)
}

// foldedHint names the flag that opens a folded section, and the add-ons that a chart value would narrow.
func (s *section) foldedHint(r *api.Report) string {
	if !s.stock {
		return "--all shows each ServiceAccount."
	}
	if addons := narrowable(addonsBehind(r, s.findings())); len(addons) > 0 {
		return "A chart value would narrow " + titles(addons) + ". --addons shows the values, and each ServiceAccount."
	}
	return "--addons shows each ServiceAccount."
}

func narrowLines(r *api.Report, findings []*api.Finding) render.Blocks {
	var lines render.Blocks
	for _, addon := range narrowable(addonsBehind(r, findings)) {
		lines.Add(advice(render.Plain, addon.Narrow).Labelled("To narrow " + addon.Title + ": "))
	}
	return lines
}

func chartValues(r *api.Report) render.Block {
	var table render.Table
	for _, addon := range narrowable(addonsBehind(r, slices.Concat(inOrder(r, api.New), inOrder(r, api.Existing)))) {
		table.Add(cell(addon.Title), cell(addon.Narrow))
	}
	return titled("Chart values that would narrow the add-ons", table)
}

package report

import (
	"strings"

	"secret-audit/internal/api"
)

// htmlEntry is an entry of the outline, as the page shows it where scripts do not run.
type htmlEntry struct {
	*api.Finding
	Place    editSite
	Settings []string
	Sharers  []string
}

// htmlFirst is the first entries, and a count of the findings in the rest.
type htmlFirst struct {
	Items []htmlEntry
	More  int
}

// htmlStock is the one entry for add-ons' own accounts.
type htmlStock struct {
	Title    string
	Severity api.Severity
	Count    int
	Lines    []string
	Narrow   []api.Addon
}

// leadingEntries gives the first causes of the new findings. A rule has only a few, so that one rule does not hide the others.
func leadingEntries(r *api.Report) (first htmlFirst, stock *htmlStock) {
	const most, mostOfARule = 10, 5
	for _, s := range outline(r, api.New, true) {
		if s.folded {
			all := s.findings()
			stock = &htmlStock{stockTitle, s.lead().Severity, len(all), stockLines(r, all), narrowable(addonsBehind(r, all))}
			continue
		}
		for i, e := range s.entries {
			if len(first.Items) == most || i >= mostOfARule || !compares(r) && !e.lead().Severity.AtLeast(api.Medium) {
				first.More += len(e)
				continue
			}
			shown := htmlEntry{Finding: e.lead(), Place: e.place(), Settings: settingsOf(e.lead().Path)}
			for _, others := range e.sharers() {
				shown.Sharers = append(shown.Sharers, others.text(mostOnPage))
			}
			first.Items = append(first.Items, shown)
		}
	}
	return first, stock
}

// htmlSpan is a part of some advice.
type htmlSpan struct {
	Text string
	Code bool
}

// spans cuts advice at its backticks.
func spans(advice string) []htmlSpan {
	parts := strings.Split(Printable(advice), "`")
	if len(parts)%2 == 0 {
		return []htmlSpan{{Text: Printable(advice)}}
	}
	all := make([]htmlSpan, len(parts))
	for i, part := range parts {
		all[i] = htmlSpan{part, i%2 == 1}
	}
	return all
}

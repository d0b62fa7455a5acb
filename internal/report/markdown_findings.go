package report

import (
	"fmt"

	"secret-audit/internal/api"
)

const detail = "\n  - "

// findings writes an item for each entry of an outline.
func (p *page) findings(title string, r *api.Report, sections []section, upTo int) {
	var items []func() string
	for _, s := range sections {
		for _, e := range s.entries {
			switch {
			case s.folded:
				items = append(items, func() string { return stockItem(r, e) })
			case e.hasExceptions():
				for _, f := range e {
					items = append(items, func() string { return entryItem(r, entry{f}) })
				}
			default:
				items = append(items, func() string { return entryItem(r, e) })
			}
		}
	}
	p.list(title, len(items), upTo, func(i int) string { return items[i]() })
}

func entryItem(r *api.Report, e entry) string {
	f, at := e.lead(), e.place()
	item := "- " + joined(" ", "**"+string(f.Severity)+"**", code(f.Rule))
	if at.Addon != "" {
		item += " through " + prose(at.Addon) + ","
	}
	item = joined(" ", item, "in", code(at.Object), code(at.Location.String()), code(at.Target), prose(at.ownerText()))
	item += detail + "What: " + prose(f.Message)
	if len(f.Path) > 0 {
		item += detail + "How: " + prose(chainText(f.Path))
	}
	for _, setting := range settingsOf(f.Path) {
		item += detail + "Opened by: " + advice(setting)
	}
	for _, others := range e.sharers() {
		item += detail + prose(others.Label) + ": " + joined(" ", codes(others.Subjects, mostOnPage), prose(others.Remark))
	}
	if f.Exception != nil {
		item += detail + "Exception: " + prose(exceptionText(f.Exception))
	}
	if f.Status != api.New {
		return item
	}
	item += detail + "Fix: " + advice(f.Fix)
	if addon := addonOf(&r.Header, f.Addon); addon.Narrow != "" {
		item += detail + narrowItem(addon)
	}
	if r.IsGate() && r.Blocks(f) {
		item += detail + toPaste("Or accept it:", exceptionsFor(r, e), "    ")
	}
	return item
}

func stockItem(r *api.Report, findings []*api.Finding) string {
	item := fmt.Sprintf("- **%s** %s (%d)", findings[0].Severity, stockTitle, len(findings))
	for _, line := range stockLines(r, findings) {
		item += detail + prose(line)
	}
	for _, addon := range narrowable(addonsBehind(r, findings)) {
		item += detail + narrowItem(addon)
	}
	return item
}

func narrowItem(addon api.Addon) string {
	return "To narrow " + prose(addon.Title) + ": " + advice(addon.Narrow)
}

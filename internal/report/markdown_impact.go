package report

import (
	"fmt"
	"math"
	"time"

	"secret-audit/internal/api"
	"secret-audit/internal/util/english"
)

const checkbox = "- [ ] "

// impact writes a checklist for a ticket. It is never cut, since a Secret that is left out is not rotated.
func (p *page) impact(d *api.Impact) {
	const whole = math.MaxInt
	p.line("## Compromise of ", code(d.Target))
	p.line("\n", prose(impactHeadline(d)), " This is ", code(d.Source), " as of ", d.Time.Format(time.RFC3339), ".")
	p.gaps(d, whole)
	steps := 0
	step := func(title string, items int, item func(i int) string) {
		steps += min(items, 1)
		p.list(fmt.Sprint("### ", steps, ". ", title, "\n"), items, whole, item)
	}
	step(revokeTitle, len(d.Revoke), func(i int) string { return taskItem(&d.Revoke[i]) })
	step(checkTitle, len(d.Check), func(i int) string { return taskItem(&d.Check[i]) })
	certain, conditional := splitExposed(d)
	step(rotateTitle, len(certain), func(i int) string { return exposedItem(&certain[i]) })
	if text := unnamedText(d); text != "" {
		p.line("\n", prose(text))
	}
	restart, automatic := splitConsumers(d)
	step(restartTitle, len(restart), func(i int) string {
		return checkbox + consumerItem(&restart[i]) + commandItems(restart[i].Commands)
	})
	causes := exposedCauses(conditional)
	step(conditionalTitle, len(causes), func(i int) string { return checkbox + causes[i].markdown(secretsText, whole) })
	p.list("### "+automaticTitle+"\n", len(automatic), whole, func(i int) string {
		return "- " + consumerItem(&automatic[i]) + " " + prose(automatic[i].Text)
	})
}

func taskItem(t *api.Task) string {
	return checkbox + joined(": ", code(t.Object.String()), prose(t.Text)) + commandItems(t.Commands)
}

func consumerItem(r *api.Restart) string {
	return code(r.Object.String()) + " uses " + codes(scopeNames(r.Secrets), mostOnPage) + "."
}

func commandItems(commands []string) string {
	items := ""
	for _, command := range commands {
		items += detail + code(command)
	}
	return items
}

func exposedItem(e *api.Exposed) string {
	item := checkbox + joined(", ", code(e.Scope().String()), prose(e.Type), joined(" ", ifSet(e.Owner, "owner"), code(e.Owner)), string(e.Level))
	if e.Evidence != "" {
		item += detail + joined(": ", "**"+english.Capital(evidenceWords[e.Evidence])+"**", prose(e.Because))
	}
	item += detail + "How: " + prose(howText(e))
	item += detail + "Rotate: " + joined(" ", joined(": ", code(sourceText(e)), advice(e.Rotate.Text)), prose(copiesText(e)))
	return item + commandItems(e.Rotate.Commands)
}

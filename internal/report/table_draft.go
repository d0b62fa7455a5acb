package report

import (
	"fmt"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/util/english"
)

func (s *screen) draft(d *api.Draft) {
	s.say(bold, "", "Wrote "+d.File+".")
	if key := joined("", d.OwnerLabel, d.OwnerAnnotation); key != "" {
		s.say(plain, "", "The namespaces' owners are marked by "+key+": "+english.Some(d.Owners, mostSubjects)+".")
	}
	s.blank()
	s.accepted(d.Expected)
	s.undecided(d.Undecided)
	s.blank()
	open := 0
	for _, n := range severityCounts(&d.Summary) {
		open += n
	}
	line := fmt.Sprintf("Findings on access go from %d to %d.", d.FindingsBefore, d.FindingsAfter)
	if others := open - d.FindingsAfter; others > 0 {
		line += " The file does not touch " + english.Count(others, "other finding") + "."
	}
	s.say(plain, "", line+" Read the file, commit it, and run `"+s.command("scan")+"`.")
}

func (s *screen) accepted(entries []api.Expectation) {
	if len(entries) == 0 {
		s.say(plain, "", "Nothing was accepted: no add-on and no team was recognised.")
		return
	}
	s.say(green, "", "Accepted")
	var addons, teams []string
	for i := range entries {
		if e := &entries[i]; e.Addon != "" {
			addons = append(addons, e.Addon)
		} else {
			teams = append(teams, expectationText(e))
		}
	}
	if addons = slices.Compact(addons); len(addons) > 0 {
		s.say(plain, bullet, english.Count(len(addons), "add-on")+", with only the rights of a stock install: "+english.List(addons))
	}
	const mostShown = 10
	for _, line := range teams[:min(len(teams), mostShown)] {
		s.say(plain, bullet, line)
	}
	s.restInFile(len(teams) - mostShown)
}

func (s *screen) undecided(items []api.Undecided) {
	const mostNamed = 12
	if len(items) > 0 {
		s.blank()
		s.say(yellow, "", "Left for you to decide, at the end of the file")
	}
	for _, why := range api.Surprises {
		var names []string
		for i := range items {
			switch item := &items[i]; {
			case item.Why != why:
			case why == api.SurpriseSetting:
				s.say(plain, bullet, undecidedText(item))
			default:
				names = append(names, item.Subjects...)
			}
		}
		if len(names) > 0 {
			s.say(plain, bullet, surpriseTitles[why]+": "+english.Some(names, mostNamed))
		}
	}
}

func (s *screen) restInFile(n int) {
	if n > 0 {
		s.say(faint, gutter, fmt.Sprintf("… and %d more, in the file", n))
	}
}

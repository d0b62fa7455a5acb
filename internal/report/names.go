package report

import (
	"maps"
	"slices"
	"strings"

	"secret-audit/internal/api"
)

// namesIn lists the names of a document that hold spaces: those of people, groups, roles, bindings and files.
func namesIn(doc api.Document) []string {
	spaced := map[string]bool{}
	add := func(names ...string) {
		for _, name := range names {
			if strings.Contains(name, " ") {
				spaced[name] = true
			}
		}
	}
	for path := range api.Chains(doc) {
		for i := range path {
			add(path[i].Actor.Name, path[i].Becomes.Name)
			for _, right := range path[i].Rights() {
				add(right.Group, right.Binding.Name, right.Role.Name, right.Location.File)
			}
		}
	}
	var entries []api.Access
	switch d := doc.(type) {
	case *api.Report:
		entries = slices.Concat(d.Gained, d.Lost)
		for _, f := range d.Findings {
			add(f.Subject.Name, f.Object.Name, f.Location.File)
			if f.ExposedTo != nil {
				for _, subject := range f.ExposedTo.Subjects {
					add(subject.Name)
				}
			}
		}
	case *api.AccessList:
		entries = slices.Concat(d.Access, d.Conditional)
		add(d.Subject.Name)
		add(d.Groups...)
	case *api.Review:
		entries = slices.Concat(d.Access, d.Lost)
	case *api.Explanation:
		add(d.Subject.Name)
	case *api.Activity:
		for _, access := range slices.Concat(d.Reads, d.Steps, d.Denied) {
			add(access.Subject.Name, access.By.Name)
		}
	case *api.Verification:
		for i := range d.Disagreements {
			add(d.Disagreements[i].Subject.Name)
		}
	case *api.Plan:
		for i := range d.Changes {
			add(d.Changes[i].Object.Name, d.Changes[i].Location.File)
			for _, subject := range d.Changes[i].Affects {
				add(subject.Name)
			}
		}
	}
	for i := range entries {
		add(entries[i].Subject.Name)
		add(entries[i].Members...)
	}
	return slices.Collect(maps.Keys(spaced))
}

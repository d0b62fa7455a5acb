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
	addChain := func(path []api.Step) {
		for i := range path {
			add(path[i].Actor.Name, path[i].Becomes.Name)
			for _, right := range path[i].Rights() {
				add(right.Group, right.Binding.Name, right.Role.Name, right.Location.File)
			}
		}
	}
	addChains := func(entries []api.Access) {
		for i := range entries {
			addChain(entries[i].Path)
		}
	}
	addEntries := func(entries []api.Access) {
		addChains(entries)
		for i := range entries {
			add(entries[i].Subject.Name)
			add(entries[i].Members...)
		}
	}
	switch d := doc.(type) {
	case *api.Report:
		addEntries(d.Gained)
		addEntries(d.Lost)
		for _, f := range d.Findings {
			addChain(f.Path)
			add(f.Subject.Name, f.Object.Name, f.Location.File)
			if f.ExposedTo != nil {
				for _, subject := range f.ExposedTo.Subjects {
					add(subject.Name)
				}
			}
		}
	case *api.AccessList:
		addEntries(d.Access)
		addEntries(d.Conditional)
		add(d.Subject.Name)
		add(d.Groups...)
	case *api.Review:
		addEntries(d.Access)
		addEntries(d.Lost)
		addChains(d.Gained)
	case *api.Explanation:
		addChains(d.Access)
		add(d.Subject.Name)
	case *api.Draft:
		for i := range d.Undecided {
			addChain(d.Undecided[i].Finding.Path)
		}
	case *api.Impact:
		for i := range d.Secrets {
			addChain(d.Secrets[i].Path)
		}
	case *api.Activity:
		for _, access := range slices.Concat(d.Reads, d.Steps, d.Denied) {
			add(access.Subject.Name, access.By.Name)
		}
	case *api.Verification:
		for i := range d.Disagreements {
			add(d.Disagreements[i].Subject.Name)
		}
	case *api.Plan:
		addChains(d.Remaining)
		for i := range d.Changes {
			add(d.Changes[i].Object.Name, d.Changes[i].Location.File)
			for _, subject := range d.Changes[i].Affects {
				add(subject.Name)
			}
		}
	}
	return slices.Collect(maps.Keys(spaced))
}

package report

import (
	"iter"
	"slices"

	"secret-audit/internal/api"
)

// namesIn yields the names of a document that may hold spaces: those of people, groups, roles, bindings and files.
func namesIn(doc api.Document) iter.Seq[string] {
	return func(yield func(string) bool) {
		more := true
		add := func(names ...string) {
			for _, name := range names {
				more = more && yield(name)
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
			for _, deed := range slices.Concat(d.Reads, d.Steps, d.Denied) {
				add(deed.Subject.Name, deed.By.Name)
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
	}
}

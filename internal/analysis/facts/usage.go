package facts

import (
	"iter"
	"maps"
	"slices"
	"time"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/lists"
)

// Usage is the input of a rule on audit logs: what they show of one subject, against what the input allows it.
type Usage struct {
	Subject ident.Subject `json:"subject"`
	// Name is the subject as the command line writes it.
	Name string `json:"name"`
	// From and To are the span of the logs, in RFC 3339. Days is its length in whole days.
	From string `json:"from"`
	To   string `json:"to"`
	Days int    `json:"days"`
	// Holes counts the stretches of that span which have no event.
	Holes int `json:"holes"`
	// Unused lists its own bindings whose unused rights lead to Secrets that are neither expected nor reached by a right that it used.
	Unused []UnusedGrant `json:"unused"`
	// Unexplained lists its reads of Secrets that nothing in the input allows, oldest first.
	Unexplained []LoggedRead `json:"unexplained"`
}

// UnusedGrant is a binding with rights that the logs show no use of.
type UnusedGrant struct {
	BindingOfSubject
	// Rights are written as "get secrets".
	Rights []string `json:"rights"`
	// Reach is what they lead to.
	Reach View `json:"reach"`
}

// LoggedRead is the requests of one kind in the logs.
type LoggedRead struct {
	// Secrets has the name * for a list or a watch.
	Secrets ident.Scope `json:"secrets"`
	Verb    string      `json:"verb"`
	Count   int         `json:"count"`
	First   string      `json:"first"`
	Last    string      `json:"last"`
	// By is whoever impersonated the subject or requested its token, if anyone did.
	By string `json:"by"`
	// Authorizer is the one that the log's reason names, such as RBAC or Azure RBAC. It is empty where there is no reason.
	Authorizer string `json:"authorizer"`
	// Binding is the one that the reason names, and BindingExists says whether the input holds it.
	Binding       ident.Object `json:"binding"`
	BindingExists bool         `json:"bindingExists"`
}

// Usage yields the facts of each subject that has an unused right or one of some unexplained reads.
func (s *Subjects) Usage(record *auditlog.Record, unexplained []*auditlog.RequestGroup) iter.Seq[*Usage] {
	coverage, all := &record.Log.Coverage, map[ident.Subject]*Usage{}
	of := func(subject ident.Subject) *Usage {
		if all[subject] == nil {
			const day = 24 * time.Hour
			all[subject] = &Usage{
				Subject: subject, Name: subject.String(),
				From: api.LogTime(coverage.From), To: api.LogTime(coverage.To), Days: int(coverage.To.Sub(coverage.From) / day), Holes: len(coverage.Holes),
			}
		}
		return all[subject]
	}
	for _, subject := range s.graph.Subjects() {
		for _, binding := range s.graph.UnusedBindings(subject, record.Exercised) {
			if reach := binding.Reach.Minus(s.Expected.Accepted(subject)); !reach.Intersect(s.asked).Empty() {
				of(subject).Unused = append(of(subject).Unused, s.unused(binding, reach))
			}
		}
	}
	for _, u := range unexplained {
		if u.Request.Namespace == "" || s.Within(u.Request.Namespace) {
			of(u.Subject).Unexplained = append(of(u.Subject).Unexplained, s.loggedRead(u))
		}
	}
	return slices.Values(slices.SortedFunc(maps.Values(all), func(a, b *Usage) int { return a.Subject.Compare(b.Subject) }))
}

func (s *Subjects) unused(binding graph.UnusedBinding, reach graph.Set) UnusedGrant {
	named := BindingOfSubject{Binding: binding.Binding.ID, Role: binding.Binding.Role, Location: binding.Entry.Location}
	unused := UnusedGrant{BindingOfSubject: named, Reach: s.view(reach, s.graph.None())}
	for _, right := range binding.Rights {
		unused.Rights = lists.AppendNew(unused.Rights, right.Verb+" "+right.Qualified())
	}
	return unused
}

func (s *Subjects) loggedRead(u *auditlog.RequestGroup) LoggedRead {
	read := LoggedRead{
		Secrets: u.Secrets(), Verb: u.Request.Verb, Count: u.Count, First: api.LogTime(u.First), Last: api.LogTime(u.Last),
		Authorizer: string(u.Grant.Authorizer), Binding: u.Grant.Binding,
		BindingExists: len(inventory.Find(s.Inventory.Bindings, u.Grant.Binding)) > 0,
	}
	if len(u.Behind) > 0 {
		read.By = u.By().String()
	}
	return read
}

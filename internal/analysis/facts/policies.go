package facts

import (
	"iter"
	"maps"
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/admission"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// Policy is the input of a rule on a ValidatingAdmissionPolicy of the base or baseline that closes less than it did.
type Policy struct {
	About
	// Removed is set when the policy itself is gone.
	Removed bool `json:"removed"`
	// Allows is one request that it refused and that passes now, as in "user:ann to use pods/exec in prod".
	// It is empty where the policy refuses what it did, and somebody has become able to undo it.
	Allows string `json:"allows"`
	// Gainers lists the subjects that it kept from some Secrets which they now reach.
	Gainers []string `json:"gainers"`
}

// WeakenedPolicies compares the policies of two graphs. gained holds what each subject reaches and did not in the base.
func (c Cluster) WeakenedPolicies(head, base *graph.Graph, gained map[ident.Subject]graph.Set) iter.Seq[*Policy] {
	weakened := map[string]*Policy{}
	of := func(name string) *Policy {
		if weakened[name] == nil {
			id := ident.Object{Kind: kinds.ValidatingAdmissionPolicy, Name: name}
			now := inventory.Find(c.Policies, id)
			forms := slices.Concat(now, inventory.Find(base.Inventory().Policies, id))
			weakened[name] = &Policy{About: c.about(id, forms[0].Location), Removed: len(now) == 0}
		}
		return weakened[name]
	}
	for name, question := range admission.Weakened(base.Inventory(), c.Inventory, head.Minor(), c.Within) {
		of(name).Allows = question.String()
	}
	for _, subject := range slices.SortedFunc(maps.Keys(gained), ident.Subject.Compare) {
		for name, reopened := range base.Reopened(head, subject) {
			if reopened.Intersect(gained[subject]).Overlaps(c.Asked()) {
				of(name).Gainers = append(of(name).Gainers, subject.String())
			}
		}
	}
	return func(yield func(*Policy) bool) {
		for _, name := range slices.Sorted(maps.Keys(weakened)) {
			if !yield(weakened[name]) {
				return
			}
		}
	}
}

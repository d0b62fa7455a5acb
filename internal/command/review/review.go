package review

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/analysis"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/settings"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// A note names this many namespaces, and counts the rest.
const namedNamespaces = 10

// answer reviews the namespaces that a selector and an owner choose, within the run's. owner may be empty, and base nil.
//
// It asks the graph once, about all Secrets, and keeps what bears on those namespaces. Asking about each namespace
// would find the chain of every cluster-wide reader again for each.
func answer(r *analysis.Run, head, base *model.Model, selector labels.Selector, owner string) (*api.Review, error) {
	q := analysis.Question{Secrets: r.Asked()}
	g := r.Graph(head, q)
	doc := &api.Review{Header: r.Header("Review", head, g, q, api.TopicAccess|api.TopicActivity), Selector: selector.String(), Namespace: r.Namespace, Owner: owner}
	entries := g.WhoCan(graph.EntryFilter{Secrets: q.Secrets, Conditional: r.Conditional})
	v := &review{Run: r, doc: doc, selector: selector, owner: owner, graph: g}
	if err := v.checkOwner(head.Inventory); err != nil {
		return nil, err
	}
	if err := v.choose(head.Inventory, entries); err != nil {
		return nil, err
	}
	doc.Access = v.assess(entries)
	v.countConditional()
	doc.Notes = slices.Concat(doc.Notes, analysis.AddonWarnings(g, nil), analysis.OwnerNotes(r.Settings.Owners, head.Inventory, nil), allowlist.EntryNotes(r.Settings, r.Today))
	if base != nil {
		v.compare(head, base)
	}
	return doc, nil
}

// review is the work on one Review.
type review struct {
	*analysis.Run
	doc      *api.Review
	selector labels.Selector
	owner    string
	graph    *graph.Graph
	// names holds the namespaces under review, sorted.
	names []string
}

// takes reports whether the flags choose a namespace, by the labels that it has in the head or in the baseline.
func (v *review) takes(inv *inventory.Inventory, namespace string) bool {
	isOwned := v.owner == "" || v.Settings.Owners.Of(inv, namespace) == v.owner
	return isOwned && v.Within(namespace) && inv.MaySelect(v.selector, namespace)
}

// selects reports whether namespaces are chosen by their labels or annotations.
func (v *review) selects() bool { return v.owner != "" || !v.selector.Empty() }

// flags names the flags by which namespaces are selected.
func (v *review) flags() string {
	switch {
	case v.owner == "":
		return "-l"
	case v.selector.Empty():
		return "--owner"
	}
	return "-l and --owner"
}

// checkOwner refuses an owner that no Namespace of the input has.
func (v *review) checkOwner(inv *inventory.Inventory) error {
	if v.owner == "" {
		return nil
	}
	marks := v.Settings.Owners
	if marks == (settings.Owners{}) {
		return errors.New("--owner needs the settings to say how a Namespace is marked with its owner, as in owners: {label: team}")
	}
	owners := marks.All(inv)
	switch near := analysis.DidYouMean(v.owner, owners); {
	case slices.Contains(owners, v.owner):
		return nil
	case v.lacksNamespaces():
		return errors.New("--owner needs the Namespaces, which could not be listed: get the right to list them, or name one with -n alone")
	case len(owners) == 0:
		return fmt.Errorf("no Namespace of the input has the %s, so none has an owner", marks)
	case near != "":
		return fmt.Errorf("no Namespace of the input has the owner %s.%s", v.owner, near)
	}
	return fmt.Errorf("no Namespace of the input has the owner %s: the input has %s", v.owner, english.Some(owners, namedNamespaces))
}

func (v *review) lacksNamespaces() bool {
	return slices.ContainsFunc(v.doc.Gaps, func(g api.Gap) bool { return g.Group == "" && g.Kind == kinds.Namespace })
}

func (v *review) has(namespace string) bool {
	_, found := slices.BinarySearch(v.names, namespace)
	return found
}

// choose settles the namespaces under review. An entry may lead into one that holds no object of the input.
func (v *review) choose(inv *inventory.Inventory, entries []api.Access) error {
	known := inv.NamespaceNames()
	for i := range entries {
		if namespace := entries[i].Secrets.Namespace; namespace != ident.Any {
			known = append(known, namespace)
		}
	}
	if v.Namespace != "" && !v.doc.Complete {
		known = append(known, v.Namespace) // It may lie in what was not seen.
	}
	known = lists.SortedSet(known)
	var unlabelled []string
	for _, name := range known {
		switch {
		case v.takes(inv, name):
			v.names = append(v.names, name)
			v.doc.Namespaces = append(v.doc.Namespaces, api.ReviewedNamespace{Name: name, Owner: v.Settings.Owners.Of(inv, name)})
		case v.Within(name) && inv.Namespace(name) == nil:
			unlabelled = append(unlabelled, name)
		}
	}
	var unknown string
	if len(unlabelled) > 0 {
		names := english.Some(unlabelled, namedNamespaces)
		// The review may lack a namespace. What it says of the others stands.
		v.doc.AddGaps(api.Gap{
			Spares: api.AllTopics,
			What:   "the labels of " + names, Reason: api.Unlisted, Tolerated: true,
			Why: "the input lacks the Namespace, so " + v.flags() + " could not select it", Hint: "add the Namespace to the input",
		})
		unknown = "\nNot reviewed, since the input lacks the Namespace and so its labels: " + names + "."
	}
	switch {
	case len(v.names) > 0 || v.Namespace == "" && !v.selects():
		return nil
	case v.lacksNamespaces():
		return errors.New("-l needs the labels of Namespaces, which could not be listed: get the right to list them, or name one with -n alone")
	case v.Namespace != "" && !slices.Contains(known, v.Namespace):
		return errors.New("the input has no namespace " + v.Namespace + "." + analysis.DidYouMean(v.Namespace, known))
	case v.owner != "":
		owned := lists.Filter(known, func(name string) bool { return v.Settings.Owners.Of(inv, name) == v.owner })
		return fmt.Errorf("-l or -n leaves none of the namespaces of %s, which are %s", v.owner, english.Some(owned, namedNamespaces))
	case v.Namespace != "":
		return fmt.Errorf("-l %s does not select the namespace %s.%s", v.selector, v.Namespace, unknown)
	}
	return fmt.Errorf("-l %s selects no namespace: the input has %s.%s", v.selector, labelsInUse(inv, v.selector), unknown)
}

// labelsInUse tells the values that Namespaces have for a selector's keys.
func labelsInUse(inv *inventory.Inventory, selector labels.Selector) string {
	requirements, _ := selector.Requirements()
	var pairs []string
	for _, requirement := range requirements {
		for _, ns := range inv.Namespaces {
			if value, set := ns.Labels[requirement.Key()]; set {
				pairs = append(pairs, requirement.Key()+"="+value)
			}
		}
	}
	if len(pairs) == 0 {
		return "no Namespace with such a label"
	}
	return english.Some(lists.SortedSet(pairs), namedNamespaces)
}

// secretsIn is the Secrets under review, as a set of the head's graph or of the baseline's.
func (v *review) secretsIn(g *graph.Graph) graph.Set {
	if !v.selects() {
		return g.Set(v.Asked())
	}
	all := g.None()
	for _, name := range v.names {
		all = all.Union(g.Set(ident.EveryIn(name)))
	}
	return all
}

// assess keeps the entries that bear on the review, and marks those of add-ons and those that are expected.
func (v *review) assess(entries []api.Access) []api.Access {
	secrets := v.secretsIn(v.graph)
	entries = slices.DeleteFunc(entries, func(a api.Access) bool {
		if a.Secrets.Namespace != ident.Any {
			return !v.has(a.Secrets.Namespace)
		}
		// As in who-can, a wide entry is left out where the subject has all that is asked about in a surer way.
		return a.Level != api.Direct && secrets.Minus(v.graph.Reach(a.Subject, api.Levels[a.Level.Rank()-1])).Empty()
	})
	allowlist.NewStock(v.graph, &v.doc.Header).MarkEntries(entries)
	meant := v.Expected(v.graph)
	meant.Mark(entries, v.Asked())
	for i := range entries {
		if a := &entries[i]; !a.Expected && a.Secrets.Namespace == ident.Any && v.selects() {
			*a = v.markedInEach(*a, meant, secrets)
		}
	}
	return entries
}

// markedInEach marks an entry for every namespace as expected if it is so in each one that is selected.
// Only the namespaces in which the subject is not expected outright need a look.
func (v *review) markedInEach(entry api.Access, meant *allowlist.Access, secrets graph.Set) api.Access {
	markedIn := func(namespace string) api.Access {
		one := []api.Access{entry}
		meant.Mark(one, ident.EveryIn(namespace))
		return one[0]
	}
	for scope := range secrets.Minus(meant.Accepted(entry.Subject)).Scopes(ident.Everything) {
		if !markedIn(scope.Namespace).Expected {
			return entry
		}
	}
	return markedIn(v.names[0])
}

func (v *review) countConditional() {
	if v.Conditional {
		return
	}
	secrets := v.secretsIn(v.graph)
	for _, subject := range v.graph.Subjects() {
		more := v.graph.ReachByOwnBindings(subject, api.Conditional).Minus(v.graph.Reach(subject, api.Indirect))
		if !more.Intersect(secrets).Empty() {
			v.doc.ConditionalReaders++
		}
	}
}

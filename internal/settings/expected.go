package settings

import (
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/lists"
)

// The placeholders of a pattern of subjects. A pattern that has one is filled in for each namespace, and holds only there.
const (
	OwnerPlaceholder     = "{owner}"
	NamespacePlaceholder = "{namespace}"
)

// Owners says how a Namespace is marked with its owner: by a label or by an annotation.
type Owners struct {
	// Label is the key of the label, such as team.
	Label string `yaml:"label"`
	// Annotation is the key of the annotation, such as example.com/owner. Its value must be plainly a name or an e-mail address.
	// A snapshot keeps it if it was taken with these settings, or if the key ends in a word such as owner or team.
	Annotation string `yaml:"annotation"`
}

func (o Owners) String() string {
	if o.Label != "" {
		return "label " + o.Label
	}
	return "annotation " + o.Annotation
}

// Of is a namespace's owner. It is empty where there is none, or the input lacks the Namespace.
func (o Owners) Of(inv *inventory.Inventory, namespace string) string {
	ns := inv.Namespace(namespace)
	switch {
	case ns == nil:
		return ""
	case o.Label != "":
		return ns.Labels[o.Label]
	}
	return ns.Annotations[o.Annotation]
}

// All lists the owners of the input's namespaces, in order.
func (o Owners) All(inv *inventory.Inventory) []string {
	var owners []string
	for _, ns := range inv.Namespaces {
		owners = lists.AppendNew(owners, o.Of(inv, ns.ID.Name))
	}
	return lists.SortedSet(owners)
}

// Expectation is a checked entry of expected.
type Expectation struct {
	api.Expectation
	Selector labels.Selector
}

func (p *parser) owners(o Owners) {
	p.require(o.Label == "" || o.Annotation == "", p.at("owners"), "owners takes a label or an annotation, and not both")
	p.Owners = o
}

func (p *parser) expected(entries []ExpectedEntry) {
	for i, e := range entries {
		at := p.at("expected", i)
		p.require(strings.TrimSpace(e.Reason) != "", at, "an entry of expected needs a reason")
		p.require((len(e.Subjects) > 0) != (e.Addon != ""), at, "an entry of expected needs subjects, or else an addon")
		p.require(e.Namespace == "" || e.Addon != "", at, "namespace says where an addon runs: for subjects, write secrets: [NAMESPACE/*]")
		p.date(e.Expires, at)
		p.patterns(e.Secrets, at)
		if e.Addon != "" {
			p.knownAddon(e.Addon, at)
		}
		selector, err := labels.Parse(e.Namespaces)
		p.require(err == nil, at, "namespaces must be a label selector, such as env=prod or env in (prod,staging)")
		entry := Expectation{Selector: selector, Expectation: api.Expectation{
			Secrets: e.Secrets, Namespaces: e.Namespaces, Addon: e.Addon, Namespace: e.Namespace,
			Reason: strings.TrimSpace(e.Reason), Expires: e.Expires, Location: at,
		}}
		for _, subject := range e.Subjects {
			entry.Subjects = append(entry.Subjects, p.subjectPattern(subject, at))
		}
		p.Expected = append(p.Expected, entry)
	}
}

func (p *parser) subjectPattern(text string, at ident.Location) string {
	p.require(!strings.Contains(text, OwnerPlaceholder) || p.Owners != Owners{}, at, "{owner} needs owners, such as owners: {label: team}")
	// A cloud's user names hold templates such as {{SessionName}}.
	rest := strings.NewReplacer(OwnerPlaceholder, "", NamespacePlaceholder, "", "{{", "").Replace(text)
	p.require(!strings.Contains(rest, "{"), at, "a subject takes {owner} and {namespace}, and no other placeholder")
	return p.subject(text, at)
}

func (p *parser) knownAddon(pattern string, at ident.Location) {
	known := slices.ContainsFunc(addons.Catalogue(p.Addons), func(a *addons.Addon) bool { return ident.Glob(pattern, a.Name) })
	p.require(known, at, "there is no add-on of this name (docs/reference/addons.md lists them)")
}

// ExpectedChanges lists the entries of expected that differ from a base's. Their order and lines do not count.
func (s *Settings) ExpectedChanges(base *Settings) []api.ExpectedChange {
	var changes []api.ExpectedChange
	add := func(change string, these, others []Expectation) {
		for _, e := range these {
			same := func(other Expectation) bool {
				other.Location = e.Location
				return reflect.DeepEqual(e.Expectation, other.Expectation)
			}
			if !slices.ContainsFunc(others, same) {
				changes = append(changes, api.ExpectedChange{Change: change, Expectation: e.Expectation})
			}
		}
	}
	add(api.Added, s.Expected, base.Expected)
	add(api.Removed, base.Expected, s.Expected)
	return changes
}

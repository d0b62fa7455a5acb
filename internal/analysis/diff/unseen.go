package diff

import (
	"cmp"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/rules"
)

// Unseen is what the base saw and the head did not. What lies there is neither resolved nor lost, only out of sight.
type Unseen struct {
	lists []inventory.Listing
	// anywhere is set when the change touches a part that was not rendered, into which anything may have moved.
	anywhere bool
	// routes is set when a list that bears on access newly failed. Indirect access may then remain by a route that lies in it.
	routes bool
	// files are newly broken, and show no sign of an object.
	files []string
	// values is set when only the base looked for copies of Secrets' values.
	values bool
	// cloud is set when only the base has an export of the cloud's grants.
	cloud bool
	head  *inventory.Inventory
}

// NewUnseen finds the head's blind spots. gaps are its own, with their statuses.
func NewUnseen(head, base *model.Model, gaps []api.Gap) *Unseen {
	u := &Unseen{head: head.Inventory, values: base.Compared && !head.Compared, cloud: base.Inventory.Cloud != nil && head.Inventory.Cloud == nil}
	for _, gap := range gaps {
		// A list that fails on both nights may have got further on one.
		mayDiffer := gap.Reason == api.Unlisted && (!gap.Tolerated || gap.Group == "" && isRecord(gap.Kind))
		if gap.Status == api.Existing && !mayDiffer {
			continue
		}
		u.routes = u.routes || gap.Kind != "" && gap.BearsOn(api.TopicAccess)
		switch {
		case gap.Group != "", len(gap.ListedIn) > 0:
			// The head's inventory says which custom kinds and which namespaces these are.
		case gap.Reason == api.Stale:
			// A cached download was read whole.
		case gap.Reason == api.Unexported && gap.Tolerated:
			u.cloud = true
		case gap.Kind != "":
			u.lists = append(u.lists, inventory.Listing{Kind: gap.Kind, Namespace: gap.Namespace})
		case gap.Reason == api.Unparsable:
			u.files = append(u.files, gap.Location.File)
		default:
			u.anywhere = true
		}
	}
	if len(head.Inventory.Listings) == 0 {
		return u
	}
	// A namespace that is gone takes its objects with it.
	namespaces, allKnown := head.Inventory.NamespaceNames(), head.Inventory.Listed(kinds.Namespace, "")
	for _, l := range base.Inventory.Listings {
		_, exists := slices.BinarySearch(namespaces, l.Namespace)
		if !head.Inventory.Listed(l.Kind, l.Namespace) && (l.Namespace == "" || exists || !allKnown) {
			u.lists = append(u.lists, l)
		}
	}
	return u
}

func (u *Unseen) lacks(namespace string, fits func(kind string) bool) bool {
	return slices.ContainsFunc(u.lists, func(l inventory.Listing) bool {
		return (l.Namespace == "" || l.Namespace == namespace) && fits(l.Kind)
	})
}

func isRecord(kind string) bool { return kinds.BuiltinRow(kind).Record }

func oneOf(names ...string) func(kind string) bool {
	return func(kind string) bool { return slices.Contains(names, kind) }
}

func (u *Unseen) object(o ident.Object, at ident.Location) bool {
	switch {
	case at.File != "" && slices.Contains(u.files, at.File):
		return true
	case o.Kind == inventory.AWSAuthMapping:
		return u.cloud || u.lacks(inventory.AWSAuth.Namespace, oneOf(kinds.ConfigMap))
	case inventory.IsCloudKind(o.Kind):
		return u.cloud
	case o.Group != "":
		return u.head.Lacks(o)
	case kinds.HasPods(o.Kind):
		// A workload stands for its pods.
		return u.lacks(o.Namespace, kinds.HasPods)
	}
	return u.lacks(o.Namespace, oneOf(o.Kind))
}

// Chain reports whether the head could not have seen some access of the base: a part
// of its chain is out of sight, or so is what could give it in another way.
func (u *Unseen) Chain(path []api.Step, secrets ident.Scope) bool {
	grants := oneOf(kinds.ClusterRoleBinding, kinds.ClusterRole, kinds.RoleBinding, kinds.Role)
	// Direct access rests on bindings and roles alone.
	isIndirect := slices.ContainsFunc(path, func(step api.Step) bool { return step.Level != api.Direct })
	if u.anywhere || u.routes && isIndirect || u.lacks(secrets.Namespace, grants) {
		return true
	}
	return slices.ContainsFunc(path, func(step api.Step) bool {
		return u.object(step.Object, ident.Location{}) || slices.ContainsFunc(step.Rights(), func(r api.Right) bool {
			return u.object(r.Binding, r.Location) || r.Rule != nil && u.object(r.Role, r.Rule.Location)
		})
	})
}

// Finding reports whether the head could not have found what a rule found in the base.
func (u *Unseen) Finding(f *model.Finding, rule rules.Rule) bool {
	if rule.ID == "" || u.anywhere || u.object(cmp.Or(f.FoundIn, f.Object), f.Location) {
		return true
	}
	switch rules.Input(rule.Input) {
	case rules.Subject:
		return u.Chain(f.Path, f.Secrets)
	case rules.Object:
		return slices.Contains(rule.Needs, "copies") && (u.values || u.lacks(f.Object.Namespace, oneOf(kinds.Secret)))
	case rules.Workload:
		return u.lacks(f.Object.Namespace, oneOf(kinds.Secret, kinds.ConfigMap)) || slices.Contains(rule.Needs, "sources.missing") && u.head.LacksCustom(f.Object.Namespace)
	case rules.Binding:
		return slices.ContainsFunc(u.lists, func(l inventory.Listing) bool {
			return oneOf(kinds.ServiceAccount, kinds.Role, kinds.ClusterRole)(l.Kind)
		})
	case rules.Secret:
		return u.head.LacksReferrers(f.Object.Namespace) || u.lacks(f.Object.Namespace, func(kind string) bool { return kind != kinds.ConfigMap && !isRecord(kind) })
	}
	return false
}

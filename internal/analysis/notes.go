package analysis

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/model/addons/argocd"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/settings"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

func encryptionNote(m *model.Model, report *api.Report) []api.Note {
	switch {
	case report.IsGate():
	case m.Encryption == model.UnknownProvider:
		return []api.Note{api.NewNote("The API server has an encryption configuration, which is not in the input. Pass it with -f, or an etcd backup with --etcd-snapshot, to check it.")}
	case m.Encryption == "" && m.Inventory.Listed(kinds.Pod, ""):
		return []api.Note{api.NewNote("The control plane is not visible, so whether etcd encrypts Secrets is unknown.")}
	}
	return nil
}

// AddonWarnings are those that the add-ons' descriptions give. Where base is not nil, they are those that the change brings.
func AddonWarnings(head, base *graph.Graph) []api.Note {
	if base == nil {
		return api.Remarks(head.Addons().Warnings(nil))
	}
	return api.Remarks(head.Addons().Warnings(base.Addons()))
}

// outnumberedPolicyNote says why a policy closes nothing.
func outnumberedPolicyNote(g *graph.Graph) []api.Note {
	const named = 3
	const text = "The input seems to hold several clusters, and not each has the admission policy %s, so its routes are shown as open. Name one overlay to see its effect."
	if names := g.OutnumberedPolicies(); len(names) > 0 {
		return []api.Note{api.NewNote(text, english.Some(names, named))}
	}
	return nil
}

// repeatedNote explains a gain that no entry shows.
func repeatedNote(subjects []ident.Subject) []api.Note {
	if len(subjects) == 0 {
		return nil
	}
	const named = 3
	return []api.Note{api.NewNote("The change grants %s a role that another binding of the input grants already. "+
		"That counts as new, since the two may be for different clusters. The settings' targets keep clusters apart.",
		english.Some(lists.Strings(subjects), named))}
}

// openDoors are the subjects that someone can act as with no right of their own.
var openDoors = []struct {
	subject ident.Subject
	who     string
}{
	{subject: ident.Anonymous, who: "Anyone"},
	{subject: ident.Group("argocd:" + argocd.SignedIn), who: "Whoever can sign in to Argo CD"},
}

// openDoorNotes remark on the Secrets that the subject of a question does not reach as itself, and can reach as anyone can.
func openDoorNotes(g *graph.Graph, q Question) []api.Note {
	if q.Subject == ident.Anonymous {
		return nil
	}
	var notes []api.Note
	for _, door := range openDoors {
		if !g.Reach(door.subject, api.Indirect).Minus(g.Reach(q.Subject, api.Indirect)).Empty() {
			notes = append(notes, api.NewNote("%s can also act as %s, which reads Secrets that this answer leaves out.", door.who, door.subject))
			break
		}
	}
	return notes
}

// PodsNote tells that an account's pods may hold Secrets which its token does not open.
func PodsNote(inv *inventory.Inventory, account ident.Subject) []api.Note {
	if account.Kind != ident.KindAccount {
		return nil
	}
	secrets, targets := sets.New[string](), sets.New[string]()
	for i := range inv.Workloads {
		w := &inv.Workloads[i]
		for _, use := range w.Spec.Uses {
			if w.Account() == account && use.Kind == kinds.Secret && use.InContainer() && !w.Finished {
				secrets.Insert(w.ID.Namespace + "/" + use.Name)
				targets.Insert(inv.Editable(w.ID, w.Owner).Argument())
			}
		}
	}
	if len(secrets) == 0 {
		return nil
	}
	const named = 3
	return []api.Note{api.NewNote("That is what its token opens. The pods that run as it hold %s. If one of them was compromised, ask impact about %s.",
		english.Some(sets.List(secrets), named), english.Some(sets.List(targets), named))}
}

// KnownGroupsNote names the groups that the input puts a person in, beside those that the question names.
func KnownGroupsNote(g *graph.Graph, q Question) []api.Note {
	const named = 8
	known := Without(g.GroupsOf(q.Subject), q.Groups)
	if len(known) == 0 || q.Subject.Kind != ident.KindUser {
		return nil
	}
	return []api.Note{api.NewNote("%s is known to be in %s. Name any other group with --group.", q.Subject.String(), english.Some(known, named))}
}

// Without is the names that others lacks, sorted.
func Without(names, others []string) []string {
	return sets.List(sets.New(names...).Delete(others...))
}

// OwnerNotes says when the settings' owners mark no namespace, and which namespaces a change gives to another owner.
func OwnerNotes(owners settings.Owners, head, before *inventory.Inventory) []api.Note {
	if owners == (settings.Owners{}) || len(head.Namespaces) == 0 {
		return nil
	}
	var moved []string
	marked := false
	for _, ns := range head.Namespaces {
		name := ns.ID.Name
		marked = marked || owners.Of(head, name) != ""
		if before != nil && before.Namespace(name) != nil && owners.Of(before, name) != owners.Of(head, name) {
			moved = append(moved, fmt.Sprintf("%s (from %q to %q)", name, owners.Of(before, name), owners.Of(head, name)))
		}
	}
	const named = 5
	switch {
	case len(moved) > 0:
		return []api.Note{api.NewNote("The owner changes for %s. The new owner's access there is not yet taken as expected.",
			english.Some(slices.Compact(moved), named))}
	case !marked:
		return []api.Note{api.NewNote("No Namespace in the input has the %s that the settings' owners name.", owners.String())}
	}
	return nil
}

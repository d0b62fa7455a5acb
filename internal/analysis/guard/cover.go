package guard

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/lists"
)

// Cover finds what a guard of a Secret must cover, and gives the graph of the cluster once it is applied.
//
// It starts in the Secret's namespace. Another is added only where somebody gets round the guard by a pod or a token
// there, since a policy in every namespace that has a reader would get in the way of the whole cluster.
func Cover(inv *inventory.Inventory, options graph.Options, secret ident.Scope, allowed []ident.Subject) (*Guard, *graph.Graph) {
	g := &Guard{Secret: secret, Allowed: allowed, Namespaces: []string{secret.Namespace}}
	options.AskedSecrets = secret
	options.Secrets = append(slices.Clip(options.Secrets), secret)
	for {
		g.findNames(inv, options)
		guarded := graph.Build(g.AppliedTo(inv), options)
		further := g.namespacesOfDetours(guarded)
		if len(further) == 0 {
			return g, guarded
		}
		g.Namespaces = append(g.Namespaces, further...)
	}
}

// findNames shuts all pods and tokens of the guard's namespaces. Whatever leads to the Secret even then must be guarded.
// Nothing else need be: an account that gets there only by pods and tokens is itself held by the policy.
func (g *Guard) findNames(inv *inventory.Inventory, options graph.Options) {
	options.SureOnly = true
	shut := graph.Build(g.apply(inv, func(rules *inventory.PolicyRules) { rules.Validations = []string{"false"} }), options)
	undoers := shut.Undoers(g.Name())
	g.Accounts = lists.Filter(shut.Identities(), func(s ident.Subject) bool {
		isThere := s.Kind == ident.KindAccount && slices.Contains(g.Namespaces, s.Namespace)
		return isThere && (shut.Reach(s, api.Indirect).Has(g.Secret) || slices.Contains(undoers, s) || shut.CloudReach(s).Has(g.Secret))
	})
	g.Secrets = []ident.Scope{g.Secret}
	for _, namespace := range g.Namespaces {
		g.Secrets = lists.AppendNew(g.Secrets, shut.SecretsLeadingTo(g.Secret, namespace)...)
	}
	for i := range inv.Secrets {
		if secret := &inv.Secrets[i]; slices.Contains(g.Accounts, ident.Account(secret.ID.Namespace, secret.TokenOf)) {
			g.Secrets = lists.AppendNew(g.Secrets, secret.Scope())
		}
	}
	// A controller's pod gets its account's pull secrets, and the workload need not name them.
	for _, account := range inv.Accounts {
		if slices.ContainsFunc(account.PullSecrets, func(name string) bool { return g.coversSecret(account.ID.Namespace, name) }) {
			g.Accounts = lists.AppendNew(g.Accounts, ident.Account(account.ID.Namespace, account.ID.Name))
		}
	}
	slices.SortFunc(g.Accounts, ident.Subject.Compare)
}

func (g *Guard) coversSecret(namespace, name string) bool {
	return slices.Contains(g.Secrets, ident.Scope{Namespace: namespace, Name: name})
}

// Allows reports whether the guard names a subject, or a group that the subject is known to be in.
func (g *Guard) Allows(in *graph.Graph, subject ident.Subject) bool {
	names := append(in.AllGroupsOf(subject), subject)
	return slices.ContainsFunc(names, func(name ident.Subject) bool { return slices.Contains(g.Allowed, name) })
}

// namespacesOfDetours lists the further namespaces in which a pod or a token takes somebody to the Secret.
// Whoever reads every Secret has more ways than one policy should close.
func (g *Guard) namespacesOfDetours(guarded *graph.Graph) []string {
	var namespaces []string
	for _, subject := range guarded.Subjects() {
		reach := guarded.ReachByOwnBindings(subject, api.Indirect)
		if !reach.Has(g.Secret) || reach.Has(ident.Everything) || g.Allows(guarded, subject) || slices.Contains(g.Accounts, subject) {
			continue
		}
		for _, step := range guarded.Witness(subject, g.Secret).Path {
			namespace := step.Namespace
			if graph.AdmissionSees(&step) && namespace != "" && namespace != "kube-system" && !slices.Contains(g.Namespaces, namespace) {
				namespaces = append(namespaces, namespace)
			}
		}
	}
	return lists.SortedSet(namespaces)
}

// Holders lists the workloads that only the allowed subjects may change or enter, each as a person would edit it.
func (g *Guard) Holders(inv *inventory.Inventory) []*inventory.Workload {
	var holders []*inventory.Workload
	for i := range inv.Workloads {
		w := &inv.Workloads[i]
		names := func(use inventory.PodReference) bool {
			return use.Kind == kinds.Secret && g.coversSecret(w.ID.Namespace, use.Name)
		}
		holds := slices.Contains(g.Accounts, w.Account()) || slices.ContainsFunc(w.Spec.Uses, names)
		if holds && !w.Finished && inv.TopOwner(w) == w.ID {
			holders = append(holders, w)
		}
	}
	return holders
}

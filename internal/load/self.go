package load

import (
	"context"
	"reflect"
	"slices"

	"golang.org/x/sync/errgroup"
	authorizationv1 "k8s.io/api/authorization/v1"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// ownRulesKind stands for both the binding and the role in a chain that rests on what the server says of the caller.
const ownRulesKind = "SelfSubjectRulesReview"

// No namespace can have this name, so the rules that hold in it are those that hold everywhere.
const nowhere = "secret-audit.invalid"

// addOwnRules gives the caller, in a model whose roles or bindings could not all be listed, the rights that the server says it has.
func (c *liveSource) addOwnRules(ctx context.Context, m *model.Model, caller ident.Subject, asked ident.Scope) error {
	inv := m.Inventory
	unlisted := func(kind string) bool { return !inv.Listed(kind, "") }
	if !slices.ContainsFunc([]string{kinds.ClusterRole, kinds.ClusterRoleBinding, kinds.Role, kinds.RoleBinding}, unlisted) {
		return nil
	}
	namespaces := []string{nowhere, c.Client.Namespace}
	if asked.Namespace == ident.Any && inv.Listed(kinds.Namespace, "") {
		namespaces = append([]string{nowhere}, inv.NamespaceNames()...)
	}
	rules := make([][]authorizationv1.ResourceRule, len(namespaces))
	group, ctx := errgroup.WithContext(ctx)
	for i, namespace := range namespaces {
		group.Go(func() (err error) {
			rules[i], err = c.Client.OwnRules(ctx, namespace)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	everywhere := rules[0]
	grant(inv, caller, "", everywhere)
	for i := 1; i < len(namespaces); i++ {
		grant(inv, caller, namespaces[i], slices.DeleteFunc(rules[i], func(rule authorizationv1.ResourceRule) bool {
			return slices.ContainsFunc(everywhere, func(other authorizationv1.ResourceRule) bool { return reflect.DeepEqual(rule, other) })
		}))
	}
	inv.Sort()
	return nil
}

func grant(inv *inventory.Inventory, to ident.Subject, namespace string, rules []authorizationv1.ResourceRule) {
	entry := inventory.Entry{ID: ident.Object{Kind: ownRulesKind, Namespace: namespace, Name: "yours"}, Observed: true}
	role := inventory.Role{Entry: entry}
	for _, r := range rules {
		rule := inventory.PolicyRule{Verbs: r.Verbs, APIGroups: r.APIGroups, Resources: r.Resources, ResourceNames: r.ResourceNames}
		role.Rules = append(role.Rules, inventory.Rule{PolicyRule: rule})
	}
	subject := inventory.Subject{BindingSubject: inventory.BindingSubject{Kind: ident.KindUser, Name: to.Username()}}
	inv.Roles = append(inv.Roles, role)
	inv.Bindings = append(inv.Bindings, inventory.Binding{Entry: entry, Role: entry.ID, Subjects: []inventory.Subject{subject}})
}

package analysis

import (
	"testing"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model"
)

func by(actor ident.Subject, binding string) api.Step {
	role := ident.Object{Kind: "ClusterRole", Name: binding}
	return api.Step{Actor: actor, Right: api.Right{Verb: "get", Binding: ident.Object{Kind: "ClusterRoleBinding", Name: binding}, Role: role}}
}

func chain(steps ...api.Step) *model.Finding {
	return &model.Finding{Finding: api.Finding{Subject: steps[0].Actor, Path: steps, Fix: "The rule's."}}
}

func through(step api.Step) api.Step {
	step.Through = &api.Through{Cause: "open", Fix: "Close it.", Object: ident.Object{Kind: "Deployment", Namespace: "ops", Name: "operator"}}
	return step
}

func TestCauses(t *testing.T) {
	ann, bo, ci, operator := ident.User("ann"), ident.User("bo"), ident.Account("ci", "deployer"), ident.Account("ops", "operator")
	stock := chain(by(operator, "operator"))
	stock.Addon = "operator"
	elsewhere := chain(by(ci, "ci"))
	elsewhere.Target = "staging"
	for name, c := range map[string]struct {
		a, b   *model.Finding
		shared bool
	}{
		"one binding":                  {chain(by(ann, "x")), chain(by(bo, "x")), true},
		"two bindings":                 {chain(by(ann, "x")), chain(by(bo, "y")), false},
		"an account, and its user":     {chain(by(ci, "ci")), chain(by(ann, "x"), by(ci, "ci")), true},
		"two clusters":                 {chain(by(ci, "ci")), elsewhere, false},
		"one setting":                  {chain(through(by(ann, "x")), by(operator, "operator")), chain(through(by(bo, "y"))), true},
		"two ways into an add-on":      {chain(by(ann, "x"), by(operator, "operator")), chain(by(bo, "y"), by(operator, "operator")), false},
		"two ways into system:masters": {chain(by(ann, "x"), by(ident.Masters, "cluster-admin")), chain(by(bo, "y"), by(ident.Masters, "cluster-admin")), false},
	} {
		findings := []*model.Finding{c.a, c.b, stock}
		addCauses(findings, ownCluster)
		if a, b := findings[0].Cause, findings[1].Cause; a == "" || b == "" || (a == b) != c.shared {
			t.Errorf("%s: the causes are %q and %q", name, a, b)
		}
	}
}

func TestASettingGivesItsFix(t *testing.T) {
	findings := []*model.Finding{chain(through(by(ident.User("ann"), "x"))), {Finding: api.Finding{Fix: "The rule's."}}}
	addCauses(findings, ownCluster)
	if got, want := findings[0].Fix, "Close it. The setting belongs in Deployment ops/operator."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if f := findings[1]; f.Cause != "" || f.Fix != "The rule's." {
		t.Errorf("a finding with no chain got the cause %q and the fix %q", f.Cause, f.Fix)
	}
}

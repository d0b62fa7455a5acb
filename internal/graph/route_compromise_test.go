package graph

import (
	"slices"
	"testing"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

func TestAnIntruderHasTheTokenOnlyIfTheAccountMountsIt(t *testing.T) {
	account := ident.Account("shop", "api")
	workload := inventory.Workload{Spec: &inventory.Spec{Account: account.Name}}
	workload.ID = ident.Object{Kind: kinds.Deployment, Namespace: "shop", Name: "api"}
	for _, mounts := range []bool{true, false} {
		inv := &inventory.Inventory{
			Accounts:  []inventory.Account{{Entry: inventory.Entry{ID: account.Object()}, NoAutomount: !mounts}},
			Workloads: []inventory.Workload{workload},
		}
		identities := Build(inv, Options{Compromised: workload.ID}).Exposure(account).Identities()
		if slices.Contains(identities, account) != mounts {
			t.Errorf("with automount %t, the intruder has the tokens of %v", mounts, identities)
		}
	}
}

package analysis

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
)

// addCauses gives one id to the findings whose chains one edit would break.
//
// That edit is the setting that opens an add-on's route or else the last binding of the chain, since chains meet towards
// their ends:
//
//	sa:ci/runner ─RoleBinding ci/runner─▶ sa:ci/jenkins ─ClusterRoleBinding jenkins─▶ every Secret
//	                                      sa:ci/jenkins ─ClusterRoleBinding jenkins─▶ every Secret
//
// A finding with no chain has no cause. One password in two fields takes two edits, and to pair them would tell of the value.
// Findings share a cause only where they have the same realm.
func addCauses(findings []*model.Finding, realm func(*model.Finding) string) {
	stock := map[account]bool{}
	for _, f := range findings {
		if f.Addon != "" || f.Operator != "" {
			stock[account{f.Target, f.Subject}] = true
		}
	}
	for _, f := range findings {
		if through := api.OpenSetting(f.Path); through != nil {
			f.Cause = causeID(realm(f), "setting", through.Cause)
			f.Fix = cmp.Or(through.Advice(), f.Fix)
		} else if binding := lastBinding(f, stock); binding.Name != "" {
			f.Cause = causeID(realm(f), binding.Kind, binding.Namespace, binding.Name)
		}
	}
}

func ownCluster(f *model.Finding) string { return f.Target }
func anyCluster(*model.Finding) string   { return "" }

// account is a subject of one target's cluster.
type account struct {
	target  string
	subject ident.Subject
}

// lastBinding passes over the bindings that come with Kubernetes, an add-on or an operator. When a person can enter a
// controller's pod, the mistake is that right and not the controller's.
func lastBinding(f *model.Finding, stock map[account]bool) ident.Object {
	for _, step := range slices.Backward(f.Path) {
		if step.Actor != f.Subject && stock[account{f.Target, step.Actor}] {
			continue
		}
		for _, right := range step.Rights() {
			if right.Binding.Name != "" && !graph.IsBootstrapRight(&right, right.Grantee(step.Actor)) {
				return right.Binding
			}
		}
	}
	return ident.Object{}
}

// causeID is made from names alone, so it survives moved lines and new subjects.
func causeID(names ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(names, "\x00")))
	return hex.EncodeToString(sum[:6])
}

package collect

import (
	"slices"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model"
	"secret-audit/internal/model/inventory"
)

// fold moves the findings of pods and ReplicaSets to the workload that made them, where one is enough.
func fold(found []objectFinding, inv *inventory.Inventory) []*model.Finding {
	type cause struct {
		top         ident.Object
		rule, field string
	}
	slices.SortFunc(found, func(a, b objectFinding) int { return a.Object.Compare(b.Object) })
	findings := make([]*model.Finding, 0, len(found))
	var inherited []objectFinding
	holder := map[cause]ident.Object{}
	for _, f := range found {
		top := editable(inv, f.Object, f.owner)
		if top == f.Object {
			findings = append(findings, new(f.Finding))
			holder[cause{top, f.Rule, f.Field}] = top
			continue
		}
		inherited = append(inherited, objectFinding{Finding: f.Finding, owner: top})
	}
	for _, f := range inherited {
		below, key := f.Object, cause{f.owner, f.Rule, f.Field}
		if first, taken := holder[key]; !taken || first == below {
			holder[key] = below
			f.Object = f.owner
			if strings.HasPrefix(f.Field, "status.") {
				f.FoundIn = below // The workload's own status does not have it.
			}
			f.Message += " It stands in " + below.String() + ", which this " + f.Object.Kind + " made."
			findings = append(findings, new(f.Finding))
		}
	}
	return findings
}

package analysis

import (
	"testing"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model"
	"secret-audit/internal/model/kinds"
)

func TestASiblingHasNoGapThatCouldHideTheOutlier(t *testing.T) {
	cluster := func(gaps []api.Gap, findings ...*model.Finding) *auditedMember {
		report := &api.Report{Header: api.NewHeader("Report", gaps)}
		return &auditedMember{scan: &scan{report: report, findings: findings}, namespaces: []string{"prod"}}
	}
	ofConfigMap := api.Finding{Severity: api.High, Status: api.New, Object: ident.Object{Kind: kinds.ConfigMap, Namespace: "prod", Name: "app"}}
	ofAccess := api.Finding{Severity: api.High, Status: api.New, Object: ident.Object{Kind: kinds.RoleBinding, Namespace: "prod", Name: "ann"}, Subject: ident.User("ann")}
	skipped := func(resource string) []api.Gap { return []api.Gap{model.SkippedGap(resource)} }
	for name, c := range map[string]struct {
		finding      api.Finding
		own, sibling []api.Gap
		want         int
	}{
		"no gap":                        {ofAccess, nil, nil, 1},
		"a gap that counts":             {ofConfigMap, nil, []api.Gap{{What: "pods", Kind: kinds.Pod}}, 0},
		"both skip Secrets":             {ofAccess, skipped("secrets"), skipped("secrets"), 1},
		"only the sibling lacks routes": {ofAccess, nil, skipped("secrets"), 0},
		"it skips another kind":         {ofConfigMap, nil, skipped("secrets"), 1},
		"it skips the finding's kind":   {ofConfigMap, nil, skipped("configmaps"), 0},
	} {
		if got := outliers([]*auditedMember{cluster(c.own, &model.Finding{Finding: c.finding}), cluster(c.sibling)}); len(got) != c.want {
			t.Errorf("%s: got %d outliers, want %d", name, len(got), c.want)
		}
	}
}

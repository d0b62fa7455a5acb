package impact

import (
	"testing"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

func TestParseTarget(t *testing.T) {
	for text, want := range map[string]string{
		"user:ann":          "user:ann",
		"deploy:api":        "deployment:prod/api",
		"Pods:ci/runner":    "pod:ci/runner",
		"secret:ci/token":   "secret:ci/token",
		"secret:ci/*":       "",
		"configmap:ci/file": "",
	} {
		got := ""
		if target, err := parseTarget(text, "prod"); err == nil {
			got = target.String()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestTheWorstSecretsComeFirst(t *testing.T) {
	original := ident.Scope{Namespace: "prod", Name: "db"}
	ordered := []api.Exposed{
		{Name: "read", Evidence: api.WasRead, Type: tlsType, Level: api.Indirect},
		{Name: "copy", Evidence: api.WasRead, OpensMore: true, Level: api.Direct, CopyOf: original},
		{Name: "token", OpensMore: true, Level: api.Indirect},
		{Name: "used", Type: "Opaque", Level: api.Direct, Consumers: make([]ident.Object, 1)},
		{Name: "unused", Type: "Opaque", Level: api.Direct},
		{Name: "further", Type: "Opaque", Level: api.Indirect},
		{Name: "certificate", Type: tlsType, Level: api.Direct},
		{Name: "conditional", OpensMore: true, Level: api.Conditional},
	}
	for i, worse := range ordered {
		for _, better := range ordered[i+1:] {
			if worstFirst(worse, better) >= 0 || worstFirst(better, worse) <= 0 {
				t.Errorf("%s does not come before %s", worse.Name, better.Name)
			}
		}
	}
}

func TestWhenALogClearsASecret(t *testing.T) {
	pods := map[graph.LoggedResource]bool{graph.LoggedPods: true}
	tests := []struct {
		route      api.Route
		showsReads bool
		records    map[graph.LoggedResource]bool
		want       api.Evidence
	}{
		{api.Read, true, nil, api.NotSeen},
		{api.Read, false, pods, ""},
		{api.PodExec, true, pods, api.NotSeen},
		{api.PodExec, true, nil, ""},
		{api.WorkloadEdit, true, nil, ""},
		{api.TokenRequest, true, pods, ""},
	}
	for _, test := range tests {
		log := &auditlog.Log{Coverage: api.LogCoverage{ShowsSecretReads: test.showsReads}, Records: test.records}
		a := &assessment{log: log, Impact: &api.Impact{Secrets: []api.Exposed{{Path: []api.Step{{Route: test.route}}}}}}
		a.settleEvidence()
		if got := a.Secrets[0].Evidence; got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestHowAConsumerGetsTheNewValue(t *testing.T) {
	frozen := inventory.DataObject{Immutable: true}
	frozen.ID = ident.Scope{Namespace: "prod", Name: "frozen"}.Object()
	a := &assessment{inv: &inventory.Inventory{Secrets: []inventory.DataObject{frozen}}}
	tests := []struct {
		kind, how, secret string
		want              reload
	}{
		{kinds.Deployment, inventory.HowEnv, "db", byRestart},
		{kinds.Deployment, inventory.HowVolume, "db", byFile},
		{kinds.Deployment, inventory.HowVolume, "frozen", byRestart},
		{kinds.Deployment, inventory.HowEnv, "db-5g9h7k2m4t", byNewName},
		{kinds.Deployment, inventory.HowPull, "registry", byKubelet},
		{kinds.CronJob, inventory.HowEnv, "db", byNextRun},
	}
	for _, test := range tests {
		var consumer inventory.Consumer
		consumer.Object.Kind = test.kind
		consumer.How = test.how
		consumer.InPod = true
		if got := a.reloadOf(ident.Scope{Namespace: "prod", Name: test.secret}, consumer); got != test.want {
			t.Errorf("%+v: got %d", test, got)
		}
	}
}

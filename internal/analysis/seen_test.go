package analysis

import (
	"slices"
	"testing"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/model"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/settings"
)

func gapNames(r *Run, m *model.Model, q Question, topics api.Topic) []string {
	var names []string
	for _, gap := range r.Header("Test", m, r.Graph(m, q), q, topics).Gaps {
		names = append(names, gap.What)
	}
	return names
}

func TestAnAnswerHasTheGapsThatBearOnIt(t *testing.T) {
	const referrer = api.TopicConsumers | api.TopicContent
	for name, c := range map[string]struct {
		gap      api.Gap
		platform string
		want     api.Topic
	}{
		"a chart that was not rendered": {gap: api.Gap{Reason: api.Unrendered}, want: api.ClusterTopics},
		"Secrets":                       {gap: model.SkippedGap("secrets"), want: api.TopicAccess | api.TopicContent},
		"ConfigMaps":                    {gap: model.SkippedGap("configmaps"), want: api.TopicContent},
		"ConfigMaps on EKS":             {gap: model.SkippedGap("configmaps"), platform: "EKS", want: api.ClusterTopics},
		"Ingresses":                     {gap: model.SkippedGap("ingresses"), want: referrer},
		"every custom kind":             {gap: model.SkippedGap(model.CustomResources), want: api.ClusterTopics},
		"an unknown custom kind":        {gap: api.Gap{Group: "example.com", Kind: "Widget"}, want: referrer},
		"a custom kind named Role":      {gap: api.Gap{Group: "iam.example.com", Kind: kinds.Role}, want: referrer},
		"a custom workload":             {gap: api.Gap{Group: "argoproj.io", Kind: "Rollout"}, want: api.ClusterTopics},
		"a kind with settings":          {gap: api.Gap{Group: "external-secrets.io", Kind: "ClusterSecretStore"}, want: api.ClusterTopics},
		"Nodes":                         {gap: api.Gap{Kind: kinds.Node}, want: api.ClusterTopics},
		"RoleBindings":                  {gap: api.Gap{Kind: kinds.RoleBinding}, want: api.TopicAccess | api.TopicContent},
		"a part of an export":           {gap: api.Gap{Reason: api.Unexported}, want: api.TopicAccess},
	} {
		c.gap.What = "it"
		m := &model.Model{Inventory: &inventory.Inventory{Platform: c.platform}, Gaps: []api.Gap{c.gap}}
		r := &Run{Settings: &settings.Settings{}}
		var got api.Topic
		for _, topic := range []api.Topic{api.TopicAccess, api.TopicConsumers, api.TopicContent, api.TopicActivity} {
			if slices.Contains(gapNames(r, m, Question{Secrets: ident.Everything}, topic), "it") {
				got |= topic
			}
		}
		if got != c.want {
			t.Errorf("%s: it bears on the topics %04b, want %04b", name, got, c.want)
		}
	}
}

func TestAGapOfTheLogsBearsOnActivityAlone(t *testing.T) {
	m := &model.Model{Inventory: &inventory.Inventory{}}
	r := &Run{Settings: &settings.Settings{}, Log: &auditlog.Log{Gaps: []api.Gap{{What: "audit.log"}}}}
	for topics, want := range map[api.Topic][]string{api.ClusterTopics: nil, api.TopicActivity: {"audit.log"}} {
		if got := gapNames(r, m, Question{Secrets: ident.Everything}, topics); !slices.Equal(got, want) {
			t.Errorf("the topics %04b have the gaps %v, want %v", topics, got, want)
		}
	}
}

func TestAnUnknownRoleIsAGapOfThoseWhoCanUseIt(t *testing.T) {
	inv := &inventory.Inventory{}
	bind := func(namespace, role string, to inventory.BindingSubject) {
		id := ident.Object{Kind: kinds.RoleBinding, Namespace: namespace, Name: role}
		if namespace == "" {
			id.Kind = kinds.ClusterRoleBinding
		}
		inv.Bindings = append(inv.Bindings, inventory.Binding{
			Entry: inventory.Entry{ID: id}, Role: ident.Object{Kind: kinds.ClusterRole, Name: role}, Subjects: []inventory.Subject{{BindingSubject: to}},
		})
	}
	bind("", "vendor", inventory.BindingSubject{Kind: ident.KindGroup, Name: "ops"})
	bind("prod", "deploy", inventory.BindingSubject{Kind: ident.KindAccount, Namespace: "ci", Name: "runner"})
	bind("ci", "tokens", inventory.BindingSubject{Kind: ident.KindUser, Name: "ann"})
	tokens := inventory.PolicyRule{Verbs: []string{"create"}, APIGroups: []string{""}, Resources: []string{"serviceaccounts/token"}}
	inv.Roles = []inventory.Role{{Entry: inventory.Entry{ID: ident.Object{Kind: kinds.ClusterRole, Name: "tokens"}}, Rules: []inventory.Rule{{PolicyRule: tokens}}}}
	inv.Accounts = []inventory.Account{{Entry: inventory.Entry{ID: ident.Object{Kind: kinds.ServiceAccount, Namespace: "ci", Name: "runner"}}}}
	inv.Sort()

	for name, c := range map[string]struct {
		question Question
		want     []string
	}{
		"everyone":                    {Question{}, []string{"ClusterRole deploy", "ClusterRole vendor"}},
		"its holder":                  {Question{Subject: ident.Account("ci", "runner")}, []string{"ClusterRole deploy"}},
		"whoever can act as a holder": {Question{Subject: ident.User("ann")}, []string{"ClusterRole deploy"}},
		"a member of its holder":      {Question{Subject: ident.User("bob"), Groups: []string{"ops"}}, []string{"ClusterRole vendor"}},
		"anybody else":                {Question{Subject: ident.User("bob")}, nil},
	} {
		c.question.Secrets = ident.Everything
		got := gapNames(&Run{Settings: &settings.Settings{}}, &model.Model{Inventory: inv}, c.question, api.TopicAccess)
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

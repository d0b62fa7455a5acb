package allowlist_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/settings"
	"secret-audit/internal/testutil/fixture"
)

const today = "2026-06-01"

func parse(t *testing.T, text string) *settings.Settings {
	t.Helper()
	parsed, err := settings.Parse("settings", []byte(text), nil)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func layOver(t *testing.T, cluster, text string) (*graph.Graph, *allowlist.Access) {
	t.Helper()
	parsed := parse(t, text)
	var options graph.Options
	allowlist.Distinguish(parsed, &options)
	g := graph.Build(fixture.Inventory(t, cluster), options)
	return g, allowlist.In(g, allowlist.Options{Settings: parsed, Today: today})
}

func scopeOf(text string) ident.Scope {
	namespace, name, _ := strings.Cut(text, "/")
	return ident.Scope{Namespace: namespace, Name: name}
}

// scan asks Forbidden, fix asks Meant, who-can and review ask Mark, and the counts ask Accepted.
func TestProtectMeansTheSameToEveryCommand(t *testing.T) {
	const expected = "expected: [{subjects: [group:devs], secrets: [prod/*], reason: theirs}]\n"
	tests := []struct {
		name, protect string
		forbidden     bool
	}{
		{"one Secret", "{secrets: prod/db, allow: [group:dba]}", true},
		{"a pattern of names", "{secrets: prod/d*, allow: [group:dba]}", true},
		{"a pattern of namespaces", `{secrets: "pr*/db", allow: [group:dba]}`, true},
		{"one name everywhere", `{secrets: "*/db", allow: [group:dba]}`, true},
		{"allowed by name", "{secrets: prod/db, allow: [group:devs]}", false},
		{"allowed by a pattern", `{secrets: prod/db, allow: ["group:d*"]}`, false},
		{"allowed as expected", "{secrets: prod/db, allow: [expected]}", false},
		{"allowed by one entry of two", "{secrets: prod/*, allow: [expected]}, {secrets: prod/db, allow: [group:dba]}", true},
		{"another namespace", "{secrets: shop/db, allow: [group:dba]}", false},
	}
	devs := ident.Group("devs")
	for _, test := range tests {
		for input, secrets := range map[string]string{"held": "Secret prod/db\n", "absent": ""} {
			t.Run(test.name+"/"+input, func(t *testing.T) {
				g, access := layOver(t, secrets+fixture.Grant("devs", "prod", "get", "secrets"), expected+"protect: ["+test.protect+"]")
				reach := g.ReachByOwnBindings(devs, api.Indirect)
				forbidden, _ := access.Forbidden(devs, reach)
				entries := []api.Access{{Subject: devs, Secrets: scopeOf("prod/*")}}
				access.Mark(entries, ident.Everything)
				answers := map[string]bool{
					"Forbidden": !forbidden.Empty(),
					"Meant":     !reach.Minus(access.Meant(nil)(devs)).Empty(),
					"Accepted":  !reach.Minus(access.Accepted(devs)).Empty(),
					"Mark":      !entries[0].Expected,
					"Covering":  access.Covering(devs, scopeOf("prod/db")) == nil,
				}
				for asked, got := range answers {
					if got != test.forbidden {
						t.Errorf("%s: forbidden is %t, want %t", asked, got, test.forbidden)
					}
				}
				if access.Covering(devs, scopeOf("prod/tls")) == nil {
					t.Error("a Secret that is not protected is no longer expected")
				}
			})
		}
	}
}

func TestTheLongerNameWinsAPattern(t *testing.T) {
	const cluster = `
Namespace data team: data, env: prod
Namespace data-lab team: data-science, env: lab
`
	tests := []struct {
		entry, group, secret string
		want                 bool
	}{
		{`subjects: ["group:{owner}-*"]`, "data-devs", "data/db", true},
		{`subjects: ["group:{owner}-*"]`, "data-science-devs", "data-lab/db", true},
		{`subjects: ["group:{owner}-*"]`, "data-science-devs", "data/db", false},
		{`subjects: ["group:{owner}-*"], namespaces: env=prod`, "data-science-devs", "data/db", false},
		{`subjects: ["group:{namespace}-*"]`, "data-lab-devs", "data/db", false},
		{`subjects: ["group:{namespace}-*"]`, "data-lab-devs", "data-lab/db", true},
		{`subjects: ["group:{owner}-*", "group:{owner}-science-devs"]`, "data-science-devs", "data/db", true},
		{`subjects: ["group:data-*"]`, "data-science-devs", "data/db", true},
	}
	for _, test := range tests {
		_, access := layOver(t, cluster, "owners: {label: team}\nexpected: [{reason: theirs, "+test.entry+"}]")
		if got := access.Covering(ident.Group(test.group), scopeOf(test.secret)) != nil; got != test.want {
			t.Errorf("%s: %s on %s is expected: %t, want %t", test.entry, test.group, test.secret, got, test.want)
		}
	}
}

func TestOnlyWhatWasLookedAtIsUnused(t *testing.T) {
	const text = `
expected:
  - {subjects: [group:gone], reason: idle}
  - {subjects: [group:gone], reason: old, expires: 2026-05-31}
exceptions:
  - {rule: on-access, subject: "group:d*", reason: matches, expires: 2026-06-01}
  - {rule: on-access, subject: group:gone, reason: idle}
  - {rule: on-content, reason: idle}
  - {rule: on-usage, reason: idle}
  - {rule: on-gains, reason: idle}
  - {rule: not-loaded, reason: idle}
`
	plain := map[string]api.Topic{"on-access": api.TopicAccess, "on-content": api.ClusterTopics}
	all := map[string]api.Topic{"on-usage": api.TopicAccess | api.TopicActivity, "on-gains": api.TopicAccess}
	maps.Copy(all, plain)
	tests := []struct {
		name, narrowedTo string
		gaps             []api.Gap
		judged           map[string]api.Topic
		want             string
	}{
		{"everything", "", nil, all, "unused expired applied unused unused unused unused unchecked"},
		{"no log and no base", "", nil, plain, "unused expired applied unused unused unchecked unchecked unchecked"},
		{"one namespace", "prod", nil, all, "unchecked expired applied unchecked unchecked unchecked unchecked unchecked"},
		{"a broken file", "", []api.Gap{{}}, all, "unchecked expired applied unchecked unchecked unchecked unchecked unchecked"},
		{"a gap that hides no access", "", []api.Gap{{Spares: api.TopicAccess | api.TopicActivity}}, all, "unused expired applied unused unchecked unused unused unchecked"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			header := api.NewHeader("Report", test.gaps)
			header.NarrowedTo = test.narrowedTo
			states := allowlist.NewStates(parse(t, text), today, nil)
			findings := states.Except([]*model.Finding{{Finding: api.Finding{Rule: "on-access", Subject: ident.Group("devs")}}}, today)
			states.Close(&header.Seen, test.judged)
			var got []string
			for _, e := range states.Expected {
				got = append(got, string(e.State))
			}
			for _, e := range states.Exceptions {
				got = append(got, string(e.State))
			}
			if !slices.Equal(got, strings.Fields(test.want)) || findings[0].Status != api.Excepted {
				t.Errorf("the states are %v and the finding is %q, want %s", got, findings[0].Status, test.want)
			}
		})
	}
}

func TestExceptKeepsEachSubjectsWorstInOrder(t *testing.T) {
	finding := func(rule string, severity api.Severity, rank int32) *model.Finding {
		return &model.Finding{Finding: api.Finding{Rule: rule, Severity: severity, Status: api.New, Subject: ident.Group("devs")}, Rank: rank}
	}
	for _, c := range []struct {
		exceptions string
		covered    bool
		want       string
	}{
		{"", false, "wide:new unranked:new"},
		{"{rule: narrow, reason: r}", false, "wide:new unranked:new"},
		{"{rule: wide, reason: r}", false, "wide:excepted unranked:new narrow:new"},
		{"{rule: wide, reason: r}", true, "wide:excepted unranked:new"},
	} {
		findings := []*model.Finding{finding("wide", api.High, 1), finding("unranked", api.Medium, 0), finding("narrow", api.Medium, 2)}
		findings[2].CoveredByWorse = c.covered
		var got []string
		for _, f := range allowlist.NewStates(parse(t, "exceptions: ["+c.exceptions+"]"), today, nil).Except(findings, today) {
			got = append(got, f.Rule+":"+string(f.Status))
		}
		if !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

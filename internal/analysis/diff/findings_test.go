package diff

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model"
)

type findings = []model.Finding

// credential is a finding in one field. key tells apart the items of a list, and marks stand for values.
func credential(severity api.Severity, key string, marks ...uint64) model.Finding {
	object := ident.Object{Kind: "ConfigMap", Namespace: "prod", Name: "app"}
	return model.Finding{Finding: api.Finding{Rule: "content", Severity: severity, Status: api.New, Object: object}, Key: key, Marks: marks}
}

// access is a finding on one subject, at some place among that subject's.
func access(rule string, severity api.Severity, place int32) model.Finding {
	return model.Finding{Finding: api.Finding{Rule: rule, Severity: severity, Status: api.New, Subject: ident.User("ann")}, Rank: place}
}

func TestStatusesOfFindings(t *testing.T) {
	password := credential(api.High, "a", 1)
	wide := access("wide", api.High, 1)
	narrow := access("narrow", api.Medium, 1)
	outranked := access("narrow", api.Medium, 2)
	widened := wide
	widened.Widened = true
	moved := password
	moved.Location = ident.Location{File: "other.yaml", Line: 9}

	for _, c := range []struct {
		name          string
		head, base    findings
		gains, unseen bool
		want          []string
		unchecked     int
	}{
		{name: "in both", head: findings{password}, base: findings{password}, want: []string{"existing content a"}},
		{name: "moved", head: findings{moved}, base: findings{password}, want: []string{"existing content a"}},
		{name: "milder in the base", head: findings{password}, base: findings{credential(api.Low, "a", 1)}, want: []string{"new content a"}},
		{name: "worse in the base", head: findings{credential(api.Low, "a", 1)}, base: findings{password}, want: []string{"existing content a"}},
		{name: "another credential", head: findings{credential(api.High, "a", 2)}, base: findings{password}, want: []string{"new content a"}},
		{name: "one more credential", head: findings{credential(api.High, "a", 1, 2)}, base: findings{password}, want: []string{"new content a"}},
		{name: "one credential fewer", head: findings{password}, base: findings{credential(api.High, "a", 1, 2)}, want: []string{"existing content a"}},
		{name: "a snapshot knows no values", head: findings{password}, base: findings{credential(api.High, "a")}, want: []string{"existing content a"}},
		{name: "version 1 knows no keys", head: findings{password}, base: findings{credential(api.High, "")}, want: []string{"existing content a"}},
		{name: "the last item of a list", head: findings{credential(api.High, "", 1)}, base: findings{credential(api.High, "a")}, want: []string{"existing content "}},
		{name: "a renamed sibling", head: findings{credential(api.High, "b", 1)}, base: findings{password}, want: []string{"existing content b"}},
		{
			name: "an item put in front",
			head: findings{credential(api.High, "b", 2), password},
			base: findings{password},
			want: []string{"new content b", "existing content a"},
		},
		{
			name: "an item that repeats a credential",
			head: findings{credential(api.High, "b", 1), password},
			base: findings{password},
			want: []string{"new content b", "existing content a"},
		},
		{name: "its subject has gained", head: findings{widened}, base: findings{wide}, gains: true, want: []string{"new wide "}},
		{name: "narrowed", head: findings{narrow}, base: findings{wide}, want: []string{"existing narrow ", "resolved wide "}},
		{name: "narrowed, with a gain", head: findings{narrow}, base: findings{wide}, gains: true, want: []string{"new narrow ", "resolved wide "}},
		{name: "only in the head", head: findings{password}, want: []string{"new content a"}},
		{name: "a worse one takes its place", head: findings{wide}, base: findings{narrow}, gains: true, want: []string{"new wide "}},
		{name: "out of sight", base: findings{password}, unseen: true, unchecked: 1},
		{name: "only in the base", base: findings{password}, want: []string{"resolved content a"}},
		{name: "only a subject's worst is resolved", base: findings{wide, outranked}, want: []string{"resolved wide "}},
	} {
		statuses := Findings{
			Gains:  func(ident.Subject) bool { return c.gains },
			Unseen: func(*model.Finding) bool { return c.unseen },
		}
		all, unchecked := statuses.Compare(pointers(c.head), pointers(c.base))
		var got []string
		for _, f := range all {
			got = append(got, fmt.Sprintf("%s %s %s", f.Status, f.Rule, f.Key))
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s: %s", c.name, diff)
		}
		if unchecked != c.unchecked {
			t.Errorf("%s: %d unchecked, want %d", c.name, unchecked, c.unchecked)
		}
	}
}

func pointers(list findings) (all []*model.Finding) {
	for _, f := range list {
		all = append(all, &f)
	}
	return all
}

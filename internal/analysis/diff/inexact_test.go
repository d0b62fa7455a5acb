package diff

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model"
)

func TestFindingsOfVersion1MatchThoughSpeltOtherwise(t *testing.T) {
	at := func(field string, line int) model.Finding {
		f := credential(api.High, "")
		f.Field = field
		f.Location = ident.Location{File: "app.yaml", Line: line}
		return f
	}
	old := func(field string, line int) model.Finding {
		f := at(field, line)
		f.Inexact = true
		return f
	}
	same := []api.Status{api.Existing}
	other := []api.Status{api.New, api.Resolved}
	for _, c := range []struct {
		name string
		now  model.Finding
		base findings
		want []api.Status
	}{
		{"a position", at("data[#3]", 9), findings{old("data[…]", 5)}, same},
		{"a withheld key with dots", at("data[a.conf] …", 9), findings{old("data[a.conf] db.….password", 5)}, same},
		{"a name only as a whole", at("data[a.conf] db.host12.password", 9), findings{old("data[a.conf] db.….password", 5)}, same},
		{"a piece of the value", at("data[PASSWORD]", 5), findings{old("data[PASSWORD] tulip", 5)}, same},
		{"reported twice", at("data[a.sh] mysql", 5), findings{old("data[a.sh] mysql", 5), old("data[a.sh] …", 5)}, same},
		{"another entry", at("data[b.conf] …", 5), findings{old("data[a.conf] …", 5)}, other},
		{"an entry with a name", at("data[PASSWORD]", 5), findings{old("data[…]", 5)}, other},
		{"a withheld entry for a named one", at("data[#1]", 5), findings{old("data[PASSWORD]", 5)}, other},
		{"a later version", at("data[#1]", 5), findings{at("data[#2]", 5)}, other},
	} {
		statuses := Findings{
			Gains:  func(ident.Subject) bool { return false },
			Unseen: func(*model.Finding) bool { return false },
		}
		all, _ := statuses.Compare(pointers(findings{c.now}), pointers(c.base))
		var got []api.Status
		for _, f := range all {
			got = append(got, f.Status)
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s: %s", c.name, diff)
		}
	}
}

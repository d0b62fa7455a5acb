package credentials

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect/decode"
	"secret-audit/internal/source"
)

func inspect(t *testing.T, in *Inspector, kind, fields string) *Facts {
	t.Helper()
	o, err := decode.Decode(source.Object{APIVersion: "v1", Kind: kind, JSON: []byte(fields)}, "prod")
	if err != nil {
		t.Fatal(err)
	}
	facts, _ := in.Inspect(o)
	return facts
}

func TestMarksFollowTheValue(t *testing.T) {
	for _, c := range []struct{ kind, fields, field string }{
		{"ConfigMap", `{"metadata": {"name": "a"}, "data": {"DB_PASSWORD": "VALUE"}}`, "data[DB_PASSWORD]"},
		{"Secret", `{"metadata": {"name": "a"}, "stringData": {"pin": "VALUE"}}`, "stringData[pin]"},
		{"Secret", `{"metadata": {"name": "a"}, "stringData": {"a.ini": "a = 1\npassword = VALUE"}}`, "stringData[a.ini]"},
		{"Secret", `{"metadata": {"name": "a", "annotations": {"was": "{\"stringData\": {\"pin\": \"VALUE\"}}"}}}`, "metadata.annotations[was]"},
	} {
		marks := func(value string) []uint64 {
			return inspect(t, &Inspector{}, c.kind, strings.Replace(c.fields, "VALUE", value, 1)).Marks(c.field, ident.Location{})
		}
		first, again, other := marks("tulip47"), marks("tulip47"), marks("anvil48")
		if len(first) == 0 || !slices.Equal(first, again) || slices.Equal(first, other) {
			t.Errorf("%s has the marks %v, %v and %v", c.field, first, again, other)
		}
	}
}

func TestACopyHasTheMarkOfItsValue(t *testing.T) {
	in := &Inspector{Copies: NewCopies()}
	secret := inspect(t, in, "Secret", `{"metadata": {"name": "a"}, "stringData": {"pin": "Tulip47anvil"}}`)
	inspect(t, in, "ConfigMap", `{"metadata": {"name": "b"}, "data": {"greeting": "hello Tulip47anvil"}}`)
	found, err := in.Copies.Found(func(c *Candidate) (bool, error) { return c.Key == "pin", nil })
	if err != nil {
		t.Fatal(err)
	}
	copies := found[Holder{ID: ident.Object{Kind: "ConfigMap", Namespace: "prod", Name: "b"}}]
	got := (&Facts{Copies: copies}).Marks("data[greeting]", ident.Location{})
	if len(got) != 1 || !slices.Equal(got, secret.Marks("stringData[pin]", ident.Location{})) {
		t.Errorf("the copy has the marks %v", got)
	}
}

func TestChangedSince(t *testing.T) {
	const (
		writer = `{"time": "2", "fieldsV1": {"f:data": {"f:user": {}}, "f:metadata": {"f:annotations": {"f:was": {}}}}}`
		hasPin = `"f:data": {"f:pin": {}}`
	)
	for _, c := range []struct {
		about, other, key string
		want              bool
	}{
		{"the writer still has it", `{}`, "user", false},
		{"nobody has it", `{}`, "pin", true},
		{"an earlier manager has it", `{"time": "1", "fieldsV1": {` + hasPin + `}}`, "pin", false},
		{"a later one has it", `{"time": "3", "fieldsV1": {` + hasPin + `}}`, "pin", true},
		{"its maker has it, in the same second", `{"time": "2", "fieldsV1": {"f:type": {}, ` + hasPin + `}}`, "pin", false},
		{"another has it, in the same second", `{"time": "2", "fieldsV1": {` + hasPin + `}}`, "pin", true},
	} {
		var managers []decode.ManagedFields
		err := json.Unmarshal([]byte("["+writer+","+c.other+"]"), &managers)
		if err != nil {
			t.Fatal(err)
		}
		if changedSince(managers, "was", c.key) != c.want {
			t.Errorf("%s: want %t", c.about, c.want)
		}
	}
}

package iam

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryFormOfAListGivesTheSameMembers(t *testing.T) {
	for name, text := range map[string]string{
		"plain":               "group,member\nops,ann\nops,zoë\n",
		"semicolons and CRLF": "Group;Member\r\nops;ann\r\n;\r\nops;zoë\r\n",
		"tabs":                "GROUP\tUSER\nops\tann\nops\tzoë",
		"CR before CRLF":      "group,member\r\r\nops,ann\r\r\nops,zoë\r\r\n",
		"a title":             "Export of \"all\" groups\n\nUser Principal Name,Title,Group Name\nann,\"Lead, SRE\",ops\nzoë,,ops\n",
		"a list in a cell":    "group,members\nops,\"ann, zoë\"\n",
		"groups of a user":    "email,groups\nann,\"dev,ops\"\nzoë,ops\n",
		"nested, in a ring":   "group,member\nops,ann\nops,group:sre\nsre,zoë\nsre,group:ops\n",
		"a repeated header":   "group,member\nops,ann\ngroup,member\nops,zoë\nops,ann\n",
	} {
		e, err := Read([]File{{Name: "members.csv", Text: []byte(text)}})
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got, _ := e.members.within("ops"); !slices.Equal(got, []string{"ann", "zoë"}) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestABadFileIsRefusedWithItsPlace(t *testing.T) {
	const entry = `{"accessEntry": {"clusterName": "%", "principalArn": "arn:aws:iam::111122223333:role/a"}}`
	for text, want := range map[string]string{
		"":                             "in: it is empty",
		"PK\x03\x04":                   "save the sheet as CSV",
		"group,member\nops,ann\nops\n": "in:3: this row has fewer columns",
		"group,member\nops,\"ann\n":    "in:2: a quotation mark",
		"group,member\nops,zo\xeb\n":   "in:2: this is not UTF-8",
		"g\x00r\x00o\x00u\x00p\x00,\x00u\x00s\x00e\x00r\x00": "in:1: this is not UTF-8",
		"group,member\rops,ann\r":                            "in:1: a line ends with CR alone",
		"group,member,title\rops,ann,\n":                     "in:1: a line ends with CR alone",
		"name,age\nann,3\n":                                  "of no known shape",
		"{\n\"bindings\": [":                                 "in:2: the JSON is cut short",
		`{"bindings": "none"}`:                               "the field bindings is not of the type",
		strings.Replace(entry, "%", "a", 1) + strings.Replace(entry, "%", "b", 1): "is for the EKS cluster b",
	} {
		if _, err := Read([]File{{Name: "in", Text: []byte(text)}}); err == nil || !strings.Contains(strings.ToLower(err.Error()), strings.ToLower(want)) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

package rules_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect/credentials"
	"secret-audit/internal/rules"
)

// customRule is a policy of one rule on objects, with more lines under custom in its METADATA.
func customRule(custom, body string) rules.Options {
	text := "# METADATA\n# title: A rule\n# schemas: [{input: schema.object}]\n# custom:\n#   severity: low\n#   fix: Mend it.\n#   " +
		custom + "\npackage rules.own\n\n" + body + "\n"
	return rules.Options{Policies: []rules.Policy{{Name: "own", FS: fstest.MapFS{"own.rego": {Data: []byte(text)}}}}}
}

func TestACustomRule(t *testing.T) {
	const named = `findings contains input.object.name`
	for name, test := range map[string]struct{ custom, body, message, failure string }{
		"gives a message":               {"rank: 0", named, "web", ""},
		"is skipped without its needs":  {"needs: [candidates.literal]", named, "", ""},
		"gets only what it reads":       {"reads: [object.kind]", named, "", ""},
		"gets its quoted names back":    {"quotes: [object.name]", named, "web", ""},
		"may not need an unknown field": {"needs: [object.nam]", named, "", "has no field object.nam"},
		"may not read through a list":   {"reads: [candidates.literal]", named, "", "has no field candidates.literal"},
		"may not use the network":       {"rank: 0", `findings contains "a" if http.send({})`, "", "http.send is not available"},
		"may not invent a field":        {"rank: 0", `findings contains {"message": "a", "colour": "b"}`, "", `no field "colour"`},
	} {
		t.Run(name, func(t *testing.T) {
			var verdicts []rules.Verdict
			engine, err := rules.Load(t.Context(), customRule(test.custom, test.body))
			if err == nil {
				verdicts, err = engine.Evaluate(t.Context(), rules.Object, &credentials.Facts{Object: ident.Object{Kind: "ConfigMap", Name: "web"}})
			}
			if (err != nil) != (test.failure != "") || err != nil && !strings.Contains(err.Error(), test.failure) {
				t.Fatalf("got the error %v, want %q", err, test.failure)
			}
			message := ""
			for _, v := range verdicts {
				message += v.Message
			}
			if message != test.message {
				t.Errorf("got %q, want %q", message, test.message)
			}
		})
	}
}

func TestJSONHasEveryFieldButANilPointer(t *testing.T) {
	type input struct {
		Text    string   `json:"text,omitempty"`
		Number  int      `json:"number,omitzero"`
		List    []string `json:"list"`
		Pointer *bool    `json:"pointer"`
	}
	for want, given := range map[string]input{
		`{"list":[],"number":0,"text":""}`:                        {},
		`{"list":["7"],"number":420,"pointer":true,"text":"a\n"}`: {Text: "a\n", Number: 420, List: []string{"7"}, Pointer: new(true)},
	} {
		if got := string(rules.JSON(given)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

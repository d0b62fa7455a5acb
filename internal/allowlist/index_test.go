package allowlist

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model"
)

func TestTheIndexLosesNoExceptionOfAnObject(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // It is seeded on purpose.
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	for range 20_000 {
		var parts []string
		for range random.IntN(4) {
			parts = append(parts, pick("ConfigMap", "configmap", "shop", "app", "*", "sh*", "a"))
		}
		e := api.Exception{Rule: "rule", Object: strings.Replace(strings.Join(parts, "/"), "/", pick("/", " "), 1)}
		object := ident.Object{Kind: "ConfigMap", Namespace: pick("", "shop", "app"), Name: pick("app", "shop", "app-7h2k5m9b4t", "a/app")}
		f := &model.Finding{Finding: api.Finding{Rule: "rule", Object: object}}
		if fitsFinding(&e, &f.Finding) && !slices.Contains(indexExceptions([]api.Exception{e}).candidatesFor(f), 0) {
			t.Fatalf("%q is not found for %s", e.Object, object)
		}
	}
}

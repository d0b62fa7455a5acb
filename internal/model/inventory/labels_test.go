package inventory

import (
	"math/rand/v2"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/redact"
)

// Kubernetes' own matcher, on the labels as they were written, lies between the sure answer and the possible one.
func TestWithheldLabelsNeitherCloseARouteNorAcceptAccess(t *testing.T) {
	keys := []string{"env", "db-password", "example.com/Zebra77horse", "example.com/Tiger88goose"}
	values := []string{"prod", "true", "Otter55mouse", "Heron66snake"}
	operators := []metav1.LabelSelectorOperator{metav1.LabelSelectorOpIn, metav1.LabelSelectorOpNotIn, metav1.LabelSelectorOpExists, metav1.LabelSelectorOpDoesNotExist}
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // It is meant to repeat.
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	someLabels := func(most int) map[string]string {
		set := map[string]string{}
		for range random.IntN(most + 1) {
			set[pick(keys)] = pick(values)
		}
		return set
	}
	undecided := 0
	for range 3000 {
		written := someLabels(3)
		selector := metav1.LabelSelector{MatchLabels: someLabels(1)}
		for range random.IntN(2) {
			operator := random.IntN(len(operators))
			e := metav1.LabelSelectorRequirement{Key: pick(keys), Operator: operators[operator]}
			if operator < 2 {
				e.Values = []string{pick(values), pick(values)}
			}
			selector.MatchExpressions = append(selector.MatchExpressions, e)
		}
		compiled, err := metav1.LabelSelectorAsSelector(&selector)
		if err != nil {
			t.Fatal(err)
		}
		truth := compiled.Matches(labels.Set(written))

		shown := redact.Labels(written)
		inv := &Inventory{Namespaces: []Namespace{{Entry: Entry{ID: ident.Object{Kind: kinds.Namespace, Name: "a"}}, Labels: shown}}}
		role := &Role{Selectors: []metav1.LabelSelector{*selector.DeepCopy()}}
		RedactSelectors(role.Selectors)
		sure, possible := inv.Selects(compiled, "a"), inv.MaySelect(compiled, "a")
		aggregated := role.MayAggregate(&Role{Marks: Marks{Labels: shown}})
		switch {
		case sure && !truth, truth && !possible, aggregated != possible:
			t.Fatalf("%s on %v is %t: sure %t, possible %t, aggregated %t", compiled, written, truth, sure, possible, aggregated)
		case sure != possible && !redact.WithholdsSelector(compiled.String()):
			t.Fatalf("%s withholds nothing, and is undecided on %v", compiled, written)
		case sure != possible:
			undecided++
		}
	}
	if undecided == 0 {
		t.Error("no case turned on a withheld label")
	}
}

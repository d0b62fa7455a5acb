package kustomize

import (
	"fmt"
	"strings"
	"testing"

	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/operators"
)

func TestTheVerdictOnASchemaTakesItsPlace(t *testing.T) {
	const object = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a}, spec: {versions: [
  {name: v1, schema: {openAPIV3Schema: {properties: {spec: {properties: {repoURL: {type: string}}}}}}}]}}`
	want := fmt.Sprintf("%s: %d", operators.JudgedField, inventory.Described|inventory.ChoosesManifests)
	if text, err := prepare("crd.yaml", []byte(object), abridged); err != nil || !strings.Contains(string(text), want) {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestOnlyTheSchemaOfADefinitionIsLeftOut(t *testing.T) {
	const object = `{apiVersion: %s, kind: CustomResourceDefinition, metadata: {name: a}, spec: {versions: [
  {name: v1, schema: {openAPIV3Schema: {description: bulk, default: "${variable}"}}}]}}`
	for _, c := range []struct {
		apiVersion string
		as         form
		kept       bool
	}{
		{"apiextensions.k8s.io/v1", abridged, false},
		{"apiextensions.k8s.io/v1", annotated, true},
		{"example.com/v1", abridged, true},
	} {
		text, err := prepare("crd.yaml", fmt.Appendf(nil, object, c.apiVersion), c.as)
		if got := string(text); err != nil || strings.Contains(got, "bulk") != c.kept || !strings.Contains(got, "${variable}") {
			t.Errorf("%s as %q: got %s, %v", c.apiVersion, c.as, got, err)
		}
	}
}

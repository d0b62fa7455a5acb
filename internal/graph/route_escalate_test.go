package graph_test

import (
	"fmt"
	"testing"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/testutil/synth"
)

func TestManyBindingsOfEveryVerbOnOneNameKeepTheGraphSmall(t *testing.T) {
	var objects []synth.Object
	for i := range 3 {
		for _, namespace := range []string{"", "prod"} {
			objects = append(objects, synth.Grant(namespace, fmt.Sprint("app", i), synth.Rule("*", "*", "*", "app"), synth.User("ann"))...)
		}
	}
	g := build(t, objects)
	if !g.Reach(ident.User("ann"), api.Indirect).Has(ident.Everything) {
		t.Error("ann does not reach every Secret")
	}
	if g.Size() > 20_000 {
		t.Errorf("the graph has %d vertices and edges", g.Size())
	}
}

package graph

import (
	"testing"

	"secret-audit/internal/api/ident"
)

func TestAMemberHasWhatItsGroupGainsLater(t *testing.T) {
	everything := func(namespace string) *grant {
		return &grant{ruleScope: ruleScope{namespace: namespace}, role: roleWithEveryRight(ident.Object{Name: "all"})}
	}
	group := &principal{}
	member := &principal{parent: group}
	for i, namespace := range []string{"dev", "prod"} {
		group.hold(everything(namespace))
		if rights := member.all(readSecrets); len(rights) != i+1 || rights[i].namespace != namespace {
			t.Fatalf("with a grant in %s, the member has %d rights", namespace, len(rights))
		}
	}
}

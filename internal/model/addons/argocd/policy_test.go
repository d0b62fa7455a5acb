package argocd

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func policyOf(mode string, lines ...string) *Policy {
	written := ReadPolicy(map[string]string{"policy.csv": strings.Join(lines, "\n"), "policy.matchMode": mode})
	return NewPolicy(&written)
}

func TestWhoDeploysInAProject(t *testing.T) {
	rule := func(action, object, effect string) string {
		return fmt.Sprintf("p, ann, applications, %s, %s, %s", action, object, effect)
	}
	allowAll := rule("*", "*/*", "allow")
	certain, closed, unread := Grant{Given: true}, Grant{}, Grant{Given: true, If: IfUnreadPolicy}
	for name, c := range map[string]struct {
		mode  string
		lines []string
		want  Grant
	}{
		"every project":         {lines: []string{allowAll}, want: certain},
		"another project":       {lines: []string{rule("create", "books/*", "allow")}, want: closed},
		"one Application":       {lines: []string{rule("update", "shop/web", "allow")}, want: certain},
		"braces":                {lines: []string{rule(`"{create,get}"`, `"{shop,books}/*"`, "allow")}, want: certain},
		"a star over the slash": {lines: []string{rule("create", "*-dev", "allow")}, want: certain},
		"no slash and no star":  {lines: []string{rule("create", "shop", "allow")}, want: closed},
		"sync alone":            {lines: []string{rule("sync", "*/*", "allow")}, want: closed},
		"denied":                {lines: []string{allowAll, rule("*", "shop/*", "deny")}, want: closed},
		"denied in part":        {lines: []string{allowAll, rule("*", "shop/web*", "deny")}, want: certain},
		"one action denied":     {lines: []string{allowAll, rule("create", "shop/*", "deny")}, want: certain},
		"denied by a role":      {lines: []string{allowAll, "g, ann, role:no", "p, role:no, *, *, *, deny"}, want: closed},
		"denied by a variable":  {lines: []string{allowAll, rule("*", "${PROJECT}/*", "deny")}, want: unread},
		"a broken glob":         {lines: []string{rule("create", "[shop/*", "allow")}, want: unread},
		"a ring of roles":       {lines: []string{"g, ann, role:a", "g, role:a, role:b", "g, role:b, role:a"}, want: closed},
		"a comment":             {lines: []string{"# " + allowAll}, want: closed},
		"a regex":               {mode: "regex", lines: []string{rule("create|get", "^sh.p/.*", "allow")}, want: certain},
		"a regex for another":   {mode: "regex", lines: []string{rule("create", "^books/.*", "allow")}, want: closed},
		"a regex for a name":    {mode: "regex", lines: []string{rule("create", "web", "allow")}, want: unread},
	} {
		if got := policyOf(c.mode, c.lines...).RightsOf("ann").Deploys("shop"); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestAnOddNameIsWithheldAndKeepsItsEntry(t *testing.T) {
	for i := range 50 {
		sum := sha256.Sum256([]byte{byte(i)})
		user, role := base64.RawURLEncoding.EncodeToString(sum[:16]), base64.RawURLEncoding.EncodeToString(sum[16:])
		lines := fmt.Sprintf("g, %[1]s, role:%[2]s\ng, role:%[2]s, role:admin\np, bob, %[1]s, %[1]s, %[1]s, %[1]s", user, role)
		written := ReadPolicy(map[string]string{"policy.more.csv": lines, "policy.default": user})
		if saved := fmt.Sprint(written); strings.Contains(saved, user) || strings.Contains(saved, role) {
			t.Fatalf("name %d is saved", i)
		}
		if !NewPolicy(&written).RightsOf(PolicyMap + "#1").IsAdmin() {
			t.Fatalf("name %d has lost its role", i)
		}
	}
}

func TestTheOrderOfLinesChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // The test must repeat.
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	for range 300 {
		var lines []string
		for range 4 {
			lines = append(lines,
				"g, "+pick("ann", "role:a", "role:b")+", "+pick("role:a", "role:b", "role:c"),
				"p, "+pick("ann", "role:a", "role:c")+", applications, "+pick("*", "create", "get")+", "+pick("*", "shop/*", "shop/web", "books/*")+", "+pick("allow", "deny"))
		}
		shuffled := slices.Clone(lines)
		random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		if policyOf("", lines...).RightsOf("ann").Deploys("shop") != policyOf("", shuffled...).RightsOf("ann").Deploys("shop") {
			t.Fatalf("the order matters in %q", lines)
		}
	}
}

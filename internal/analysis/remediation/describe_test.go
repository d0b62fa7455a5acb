package remediation

import "testing"

func TestAWildcardNamesItsGroups(t *testing.T) {
	for want, groups := range map[string][]string{
		"get on every resource":                            {"*"},
		"get on every resource of the core group and apps": {"", "apps"},
	} {
		if got := rights(groups, []string{"get"}, []string{"*"}, nil); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

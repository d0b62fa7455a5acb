package shell

import "testing"

func TestCommand(t *testing.T) {
	for want, words := range map[string][]string{
		`kubectl get --namespace=shop`: {"kubectl", "get", "--namespace=shop"},
		`echo '' 'a b' '*'`:            {"echo", "", "a b", "*"},
		`echo '$(id)' 'it'"'"'s'`:      {"echo", "$(id)", "it's"},
	} {
		if got := Command(words...); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

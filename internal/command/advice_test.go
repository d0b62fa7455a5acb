package command

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestAdviceRepeatsTheInputAndNoCredential(t *testing.T) {
	for given, want := range map[string]string{
		"--context prod --as ann --server hidden":   "--as ann --context prod",
		"--chart api --set hidden=1 --context prod": "--chart api",
		"-f . -n shop": "-f . --default-namespace shop",
	} {
		c, cmd := NewCommon(Environment{Getenv: func(string) string { return "" }}), &cobra.Command{}
		c.AddInputFlags(cmd)
		if err := cmd.ParseFlags(strings.Fields(given)); err != nil {
			t.Fatal(err)
		}
		c.RememberInputFlags(cmd)
		if got := strings.Join(c.Request.Advice.Audit, " "); got != want {
			t.Errorf("%s: got %q, want %q", given, got, want)
		}
	}
}

package command

import (
	"io"
	"runtime"
	"strings"
	"testing"
	"time"
	"weak"

	"github.com/spf13/cobra"

	"secret-audit/internal/load"
)

func TestLoadKeepsNoModelForTheRestOfTheRun(t *testing.T) {
	c := NewCommon(Environment{
		In:     strings.NewReader("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}"),
		Err:    io.Discard,
		Getenv: func(string) string { return "" },
		Now:    time.Now,
		Dir:    t.TempDir(),
	})
	cmd := &cobra.Command{}
	c.AddInputFlags(cmd)
	if err := cmd.ParseFlags([]string{"-f", "-"}); err != nil {
		t.Fatal(err)
	}
	in, _, err := c.Load(t.Context(), load.Plan{})
	if err != nil {
		t.Fatal(err)
	}
	loaded := weak.Make(in.Model())
	runtime.GC()
	if loaded.Value() != nil {
		t.Error("the model would stay in memory while the answer is written")
	}
	runtime.KeepAlive(c)
}

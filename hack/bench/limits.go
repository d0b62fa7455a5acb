package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// limitHelpers are the shell functions of pastLimits.
const limitHelpers = `many() { head -c "$1" /dev/zero | tr '\0' "$2"; }
object() { printf '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"},"x":'; }
chart() { mkdir templates; echo '{apiVersion: v2, name: a, version: 1.0.0}' >Chart.yaml; echo "$1" >templates/a.yaml; }
aliases() { printf 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\na0: &a0 [x]\n'; for i in $(seq 60); do echo "a$i: &a$i [*a$((i-1)), *a$((i-1))]"; done; }
`

// pastLimits has a script for each limit on input in docs/limits.md, which writes an input far beyond it.
var pastLimits = []struct{ name, script string }{
	{"an object of 500 MB in JSON", `{ object; printf '"'; many 500M a; echo '"}'; } >a.json`},
	{"an object of 500 MB in YAML", `{ printf 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\nx: '; many 500M a; } >a.yaml`},
	{"an object of 50 million items in YAML", `{ printf 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\nx:\n'; yes -- '- a' | head -n 50000000; } >a.yaml`},
	{"aliases that double 60 times", `aliases >a.yaml`},
	{"the same in a kustomization", `aliases >a.yaml; echo 'resources: [a.yaml]' >kustomization.yaml`},
	{"a million levels in JSON", `{ object; many 1M [; many 1M ]; echo }; } >a.json`},
	{"a million levels in YAML", `{ echo ---; object; many 1M [; many 1M ]; echo }; } >a.yaml`},
	{"1,000 Lists within Lists", `{ yes '{"apiVersion":"v1","kind":"List","items":[' | head -n 1000; yes ']}' | head -n 1000; } >a.json`},
	{"a chart that fills memory", `chart '{{ repeat 50000000000 "a" | len }}'`},
	{"a chart that loops", `chart '{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}'`},
	{"a chart that renders 200 MB", `chart '{{ repeat 200000000 "a" }}'`},
	{"an annotation that unpacks to 1 GB", `{ printf '{"apiVersion":"v1","kind":"Secret","metadata":{"name":"a","annotations":{"qbec.io/last-applied":"'; many 1G ' ' | gzip | base64 -w0; echo '"}}}'; } >a.json`},
	{"a snapshot that unpacks to 2 GB", `{ printf '{"format":"secret-audit-snapshot","version":2}\n{"source":"'; many 2G a; } | gzip -1 >a.json`},
}

// limits scans each input under the caps. The scan must end with exit 2 or 3, and name a limit.
func (b *bench) limits(ctx context.Context) error {
	fmt.Println("\n| Input | Refused after, in CPU time | Peak memory |\n|---|--:|--:|")
	for _, input := range pastLimits {
		dir, err := os.MkdirTemp(b.dir, "")
		if err != nil {
			return err
		}
		write := exec.CommandContext(ctx, "sh", "-ec", limitHelpers+input.script)
		write.Dir = dir
		if err := write.Run(); err != nil {
			return fmt.Errorf("%s: %w", input.name, err)
		}
		c, err := b.once(ctx, []string{"sh", "-c", caps + `"$0" -f "$1" --fail-on critical 2>&1; case $? in 2 | 3) ;; *) false ;; esac`, b.program, dir})
		said, _ := os.ReadFile(b.output()) // Without it, the row says that it failed.
		if err != nil || !strings.Contains(string(said), "limit") {
			fmt.Printf("| %s | failed: %.500q |\n", input.name, said)
		} else {
			fmt.Printf("| %s | %.2f s | %d MiB |\n", input.name, c.cpu.Seconds(), c.kib>>10)
		}
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
	}
	return nil
}

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// limitHelpers are the shell functions of pastLimits. A script runs in the folder that is scanned, and $SERVER serves ../served.
const limitHelpers = `many() { head -c "$1" /dev/zero | tr '\0' "$2"; }
object() { printf '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"},"x":'; }
chart() { mkdir templates; echo '{apiVersion: v2, name: a, version: 1.0.0}' >Chart.yaml; echo "$1" >templates/a.yaml; }
aliases() { printf 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\na0: &a0 [x]\n'; for i in $(seq 60); do echo "a$i: &a$i [*a$((i-1)), *a$((i-1))]"; done; }
publish() { echo "resources: ['$SERVER/$1']" >kustomization.yaml; cd ../served; }
publish_commit() { publish 'platform.git?ref=v1'; git init -q platform.git; cd platform.git; }
commit() { git add .; git -c user.name=bench -c user.email=bench@example.com commit -qm a; git tag v1; }
publish_chart() {
  echo "helmCharts: [{name: a, version: 1.0.0, repo: '$SERVER'}]" >kustomization.yaml; cd ../served
  echo '{apiVersion: v1, entries: {a: [{name: a, version: 1.0.0, urls: [a.tgz]}]}}' >index.yaml; mkdir a; cd a; chart ''
}
pack() { tar -C .. -czf ../a.tgz a; }
`

// pastLimits has a script for each limit on input in docs/reference, which writes an input far beyond it.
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
	{"a remote file of 500 MB", `publish a.yaml; many 500M a >a.yaml`},
	{"a chart index of 500 MB", `publish_chart; many 500M a >../index.yaml`},
	{"a remote chart of 200 MB", `publish_chart; head -c 200M /dev/urandom >noise; pack`},
	{"a remote chart that unpacks to 2 GB", `publish_chart; truncate -s 2G empty; pack`},
	{"a remote chart of 100,000 files", `publish_chart; seq 100000 | xargs touch; pack`},
	{"a commit of 400 MB", `publish_commit; head -c 400M /dev/urandom >noise; commit`},
	{"a commit that unpacks to 2 GB", `publish_commit; truncate -s 2G empty; commit`},
	{"a commit of 300,000 files", `publish_commit; seq 300000 | xargs touch; commit`},
}

// limits scans each input under the caps. The scan must end with exit 2 or 3, and name a limit.
func (b *bench) limits(ctx context.Context) error {
	fmt.Println("\n| Input | Refused after, in CPU time | Peak memory |\n|---|--:|--:|")
	for _, input := range pastLimits {
		if err := b.pastLimit(ctx, input.name, input.script); err != nil {
			return fmt.Errorf("%s: %w", input.name, err)
		}
	}
	return nil
}

func (b *bench) pastLimit(ctx context.Context, name, script string) error {
	dir := filepath.Join(b.dir, "refused")
	defer os.RemoveAll(dir) //nolint:errcheck // If it stays, the next input fails to make it.
	server := serve(filepath.Join(dir, "served"))
	defer server.Close()
	write := exec.CommandContext(ctx, "sh", "-ec", limitHelpers+`mkdir "$0" "$0/served" "$0/input"; cd "$0/input"; `+script, dir)
	write.Env = append(os.Environ(), "SERVER="+server.URL)
	if err := write.Run(); err != nil {
		return err
	}
	const scan = `"$0" -f "$1/input" --fetch --cache "$1/cache" --fail-on critical 2>&1; case $? in 2 | 3) ;; *) false ;; esac`
	c, err := b.once(ctx, []string{"sh", "-c", caps + scan, b.program, dir})
	said, _ := os.ReadFile(b.output()) // Without it, the row says that it failed.
	if err != nil || !strings.Contains(string(said), "limit") {
		fmt.Printf("| %s | failed: %.500q |\n", name, said)
	} else {
		fmt.Printf("| %s | %.2f s | %d MiB |\n", name, c.cpu.Seconds(), c.kib>>10)
	}
	return nil
}

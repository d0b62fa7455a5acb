// Command secret-audit tells who can read which Kubernetes Secret. Installed as
// kubectl-secret_audit, it runs as `kubectl secret-audit`.
package main

import (
	"os"
	"time"

	"secret-audit/internal/cli"
	"secret-audit/internal/source/tree"
)

func main() {
	tree.ServeIfWorker(os.Args)
	os.Exit(cli.Main(time.Now))
}

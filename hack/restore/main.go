// Command restore starts a control plane on the loopback address, writes a dump to it, and keeps it until interrupted.
//
//	restore 'DUMP/*.json'
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"

	"secret-audit/internal/testutil/testenv"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: restore PATTERN")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(pattern string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	objects, err := testenv.ReadObjects(pattern)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "secret-audit-restore")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // It is a temporary folder.
	plane, err := testenv.Start(ctx, dir)
	if err != nil {
		return err
	}
	defer plane.Stop()
	if err := plane.Restore(ctx, objects); err != nil {
		return err
	}
	fmt.Printf("export KUBECONFIG=%s # Process %d holds it.\n", plane.Kubeconfig, os.Getpid())
	<-ctx.Done()
	return nil
}

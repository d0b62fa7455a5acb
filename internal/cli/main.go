// Package cli holds the root command, which lists the others, and the exit codes.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"

	"secret-audit/internal/command"
	"secret-audit/internal/report"
)

// The exit codes.
const (
	exitDone        = 0
	exitFindings    = 1
	exitFailure     = 2
	exitIncomplete  = 3
	exitInterrupted = 130
)

var exitCodes = []struct {
	code    int
	meaning string
}{
	{exitDone, "It is done."},
	{exitFindings, "A new finding is at or above --fail-on, verify found a disagreement, or a rule's test failed."},
	{exitFailure, "It could not run or write, read no Kubernetes object, or was asked about a mistyped name."},
	{exitIncomplete, "A threshold is set and nothing reached it, but part of the input was not seen."},
	{exitInterrupted, "It was interrupted."},
}

// Main runs the process's command line, by a clock.
func Main(now func() time.Time) int {
	// Libraries log what they read, which may be a credential.
	slog.SetDefault(slog.New(slog.DiscardHandler))
	log.SetOutput(io.Discard)
	klog.SetLogger(logr.Discard())
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		heapLimit{budget: heapBudget, ceiling: heapCeiling()}.follow(context.Background())
	}

	args := os.Args[1:]
	if strings.HasPrefix(filepath.Base(os.Args[0]), "kubectl_complete-") {
		args = append([]string{cobra.ShellCompRequestCmd}, args...)
	}
	// With the signal caught, a closed pipe is an error that can be handled, and no sudden end.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	done := make(chan int, 1)
	dir, _ := os.Getwd() // Without one, only absolute paths lead anywhere.
	env := command.Environment{In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Getenv: os.Getenv, Now: now, Dir: dir}
	go func() { done <- Run(ctx, args, env) }()
	select {
	case code := <-done:
		return code
	case <-ctx.Done():
	}
	// A read of a terminal, or a template's loop, cannot be cancelled. The wait lets a half-written file be removed.
	select {
	case <-done:
	case <-time.After(300 * time.Millisecond):
	}
	return exitInterrupted
}

// Run runs a command line, and returns its exit code.
func Run(ctx context.Context, args []string, env command.Environment) int {
	common := command.NewCommon(env)
	root := newRoot(common)
	root.SetArgs(append([]string{}, args...))
	err := root.ExecuteContext(ctx)
	common.Progress.Clear()
	switch {
	case ctx.Err() != nil:
		return exitInterrupted
	case err == nil:
		return exitDone
	case errors.Is(err, command.ErrFailed):
		return exitFindings
	case errors.Is(err, command.ErrIncomplete):
		return exitIncomplete
	case errors.Is(err, syscall.EPIPE):
		return exitFailure
	}
	prefix := "error: "
	for line := range strings.Lines(err.Error()) {
		_, _ = fmt.Fprintln(env.Err, prefix+report.Printable(strings.TrimSuffix(line, "\n"))) // There is nowhere else to say it.
		prefix = ""
	}
	return exitFailure
}

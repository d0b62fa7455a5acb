// Package git reads a commit as a file system, without touching the work tree or the index.
package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
)

func command(ctx context.Context, root string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-C", root, "-c", "core.fsmonitor=false", "-c", "protocol.allow=never"}, args...)...)
	cmd.Env = append(os.Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0")
	return cmd
}

func output(ctx context.Context, root string, args ...string) (string, error) {
	out, err := command(ctx, root, args...).Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok && len(failure.Stderr) > 0 {
		first, _, _ := strings.Cut(string(failure.Stderr), "\n")
		err = fmt.Errorf("git %s: %s", args[0], first)
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// MergeBase is the commit at which HEAD left ref. Before the first commit, HEAD itself stands for the empty tree.
func MergeBase(ctx context.Context, root, ref string) (string, error) {
	shallow, err := output(ctx, root, "rev-parse", "--is-shallow-repository")
	if err != nil {
		return "", err
	}
	hint := ""
	if shallow == "true" {
		hint = ": this is a shallow clone, so run `git fetch --unshallow`, or set fetch-depth: 0 (GitHub) or GIT_DEPTH: 0 (GitLab)"
	}
	commit, err := output(ctx, root, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err != nil && ref == "HEAD" {
		return output(ctx, root, "hash-object", "-t", "tree", "--stdin")
	}
	if err != nil {
		return "", fmt.Errorf("%s is no git ref, folder or snapshot here%s", ref, hint)
	}
	base, err := output(ctx, root, "merge-base", commit, "HEAD")
	if err != nil {
		return "", fmt.Errorf("%s and HEAD have no commit in common%s", ref, hint)
	}
	return base, nil
}

// blobs reads objects through one git process.
type blobs struct {
	mu  sync.Mutex
	cmd *exec.Cmd
	ask io.WriteCloser
	out *bufio.Reader
}

func startBlobs(ctx context.Context, root string) (*blobs, error) {
	b := &blobs{cmd: command(ctx, root, "cat-file", "--batch")}
	var err error
	b.ask, err = b.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := b.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	b.out = bufio.NewReader(out)
	return b, b.cmd.Start()
}

var errAbsent = errors.New("this partial clone does not hold the file's earlier version")

func (b *blobs) read(id string) ([]byte, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if _, err := io.WriteString(b.ask, id+"\n"); err != nil {
		return nil, err
	}
	header, err := b.out.ReadString('\n')
	if err != nil {
		return nil, err
	}
	fields := strings.Fields(header)
	size, err := strconv.Atoi(fields[len(fields)-1])
	if err != nil {
		return nil, errAbsent
	}
	data := make([]byte, size+1)
	_, err = io.ReadFull(b.out, data)
	return data[:size], err
}

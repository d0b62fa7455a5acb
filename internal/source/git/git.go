// Package git reads a commit or the index as a file system, and tells what is tracked. It changes nothing.
package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"

	"secret-audit/internal/source/repo"
)

// repository is a work tree in which git can be run.
type repository struct {
	root string
	// foreign is set for one that is not the repository of the run, such as a submodule.
	foreign bool
}

// Git sets these for a hook, and they point at the repository that runs the hook.
var hookVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}

func (r repository) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-C", r.root, "-c", "core.fsmonitor=false", "-c", "protocol.allow=never"}, args...)...)
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return r.foreign && slices.Contains(hookVariables, name)
	})
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0")
	return cmd
}

func (r repository) output(ctx context.Context, args ...string) (string, error) {
	out, err := r.command(ctx, args...).Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok && len(failure.Stderr) > 0 {
		first, _, _ := strings.Cut(string(failure.Stderr), "\n")
		err = fmt.Errorf("git %s: %s", args[0], first)
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// MergeBase is the commit at which HEAD left ref. Before the first commit, HEAD itself stands for the empty tree.
func MergeBase(ctx context.Context, root, ref string) (string, error) {
	r := repository{root: root}
	shallow, err := r.output(ctx, "rev-parse", "--is-shallow-repository")
	if err != nil {
		return "", err
	}
	hint := ""
	if shallow == "true" {
		hint = ": this is a shallow clone, so run `git fetch --unshallow`, or set fetch-depth: 0 (GitHub) or GIT_DEPTH: 0 (GitLab)"
	}
	commit, err := r.output(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err != nil && ref == "HEAD" {
		return r.output(ctx, "hash-object", "-t", "tree", "--stdin")
	}
	if err != nil {
		return "", fmt.Errorf("%s is no git ref, folder or snapshot here%s", ref, cmp.Or(hint, ": run `git fetch`, or choose a ref that `git branch --all` lists"))
	}
	base, err := r.output(ctx, "merge-base", commit, "HEAD")
	if err != nil {
		return "", fmt.Errorf("%s and HEAD have no commit in common%s", ref, cmp.Or(hint, ": choose the branch that this one started from"))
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

func (r repository) startBlobs(ctx context.Context) (*blobs, error) {
	b := &blobs{cmd: r.command(ctx, "cat-file", "--batch")}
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

// Remotes lists the addresses of the repository around a path. They may hold a login, and are only for comparing.
func Remotes(ctx context.Context, name string) []string {
	root, inGit := repo.GitRoot(name)
	if !inGit {
		return nil
	}
	out, _ := repository{root: root, foreign: true}.output(ctx, "config", "--local", "--get-regexp", `^remote\..*\.url$`) // It fails where there is none.
	var addresses []string
	for line := range strings.Lines(out) {
		_, address, _ := strings.Cut(strings.TrimSpace(line), " ")
		addresses = append(addresses, address)
	}
	return addresses
}

package fetch_test

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1" //nolint:gosec // A pack ends with its SHA-1.
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-git/go-git/v5/plumbing"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/source/fetch"
	"secret-audit/internal/source/repo"
)

// gitPackOf writes a pack whose objects are stored as they are, so that a test can find their bytes.
type gitPackOf struct {
	objects bytes.Buffer
	count   byte
}

func (p *gitPackOf) add(kind plumbing.ObjectType, content string) plumbing.Hash {
	size := len(content)
	next := byte(kind)<<4 | byte(size&15) //nolint:gosec // Both fit.
	for size >>= 4; size > 0; size >>= 7 {
		p.objects.WriteByte(next | 128)
		next = byte(size & 127)
	}
	p.objects.WriteByte(next)
	zipped, _ := zlib.NewWriterLevel(&p.objects, zlib.NoCompression)
	_, _ = zipped.Write([]byte(content))
	_ = zipped.Close()
	p.count++
	return plumbing.ComputeHash(kind, []byte(content))
}

func (p *gitPackOf) file(name, content string) string {
	id := p.add(plumbing.BlobObject, content)
	return "100644 " + name + "\x00" + string(id[:])
}

// serve ends the pack with a commit of some entries, and has the world give it.
func (p *gitPackOf) serve(w *world, entries ...string) fetch.Git {
	tree := p.add(plumbing.TreeObject, strings.Join(entries, ""))
	commit := p.add(plumbing.CommitObject, "tree "+tree.String()+"\n")
	whole := append([]byte{'P', 'A', 'C', 'K', 0, 0, 0, 2, 0, 0, 0, p.count}, p.objects.Bytes()...)
	checksum := sha1.Sum(whole) //nolint:gosec // That is git's format.
	advertise(w)
	w.files[gitPack] = "0008NAK\n" + string(whole) + string(checksum[:])
	return fetch.Git{URL: "https://git.example.com/team/app", Revision: commit.String()}
}

func mountCommit(t *testing.T, fetcher *fetch.Fetcher, commit fetch.Git) (tree repo.Tree, root string) {
	t.Helper()
	tree = repo.Tree{FS: fstest.MapFS{}}.Mounting()
	mounted, failure := fetcher.Mount(t.Context(), fetch.Client{Sink: &source.Batch{}}, tree, ident.Location{}, commit)
	if failure != nil {
		t.Fatal(failure.Why)
	}
	return tree, mounted.Root
}

func liveBytes() int {
	// The second collection empties the pools of buffers.
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc) //nolint:gosec // No heap has 2⁶³ bytes.
}

func TestCommitsAreNotHeldInMemory(t *testing.T) {
	const commits, size = 8, 2 << 20
	noise := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	w := newWorld(t)
	for _, from := range []string{"the host", "the cache"} {
		fetcher, before := fetch.New(w.options), liveBytes()
		var wanted []fetch.Git
		for i := range commits {
			var p gitPackOf
			wanted = append(wanted, p.serve(w, p.file("a.yaml", fmt.Sprint(i)), p.file("large", string(noise))))
			mountCommit(t, fetcher, wanted[i])
		}
		delete(w.files, gitPack)
		if held := liveBytes() - before; held > size {
			t.Errorf("%d commits of %d bytes from %s hold %d bytes", commits, size, from, held)
		}
		for i, commit := range wanted {
			tree, root := mountCommit(t, fetcher, commit)
			if text := tree.Text(path.Join(root, "a.yaml")); string(text) != fmt.Sprint(i) {
				t.Errorf("commit %d from %s has %q", i, from, text)
			}
		}
		w.options.Online = false
	}
}

func TestACommitOutlivesItsCache(t *testing.T) {
	for name, spoil := range map[string]func(w *world){
		"removed":    func(w *world) { must(t, os.RemoveAll(w.options.Cache)) },
		"never kept": nil,
	} {
		w := newWorld(t)
		if spoil == nil {
			w.options.Cache = ""
		}
		var p gitPackOf
		tree, root := mountCommit(t, fetch.New(w.options), p.serve(w, p.file("a.yaml", "kept")))
		if spoil != nil {
			spoil(w)
		}
		if text := tree.Text(path.Join(root, "a.yaml")); string(text) != "kept" {
			t.Errorf("with a cache that is %s, the file has %q", name, text)
		}
	}
}

func TestACommitThatIsRewrittenInTheCacheIsNotRead(t *testing.T) {
	w := newWorld(t)
	var p, other gitPackOf
	tree, root := mountCommit(t, fetch.New(w.options), p.serve(w, p.file("a.yaml", "verbs: [list]")))
	kept, _ := filepath.Glob(filepath.Join(w.options.Cache, "sha256", "*"))
	rewritten := other.serve(w, other.file("a.yaml", "verbs: [none]"))
	must(t, os.WriteFile(kept[0], []byte(rewritten.Revision+strings.TrimPrefix(w.files[gitPack], "0008NAK\n")), 0o600))
	if text, err := fs.ReadFile(tree.FS, path.Join(root, "a.yaml")); err == nil {
		t.Errorf("the file was read as %q", text)
	}
}

func TestBadCommits(t *testing.T) {
	for name, entries := range map[string]func(*gitPackOf) []string{
		"an object twice":  func(p *gitPackOf) []string { return []string{p.file("a", "same"), p.file("b", "same")} },
		"a name twice":     func(p *gitPackOf) []string { return []string{p.file("a", "1"), p.file("a", "2")} },
		"a name with ..":   func(p *gitPackOf) []string { return []string{p.file("..", "1")} },
		"an absent object": func(*gitPackOf) []string { return []string{new(gitPackOf).file("a", "1")} },
	} {
		w := newWorld(t)
		var p gitPackOf
		if _, failure := fetch.New(w.options).Get(t.Context(), fetch.Client{}, p.serve(w, entries(&p)...)); failure == nil {
			t.Errorf("a commit with %s was taken", name)
		}
	}
}

package fetch_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"secret-audit/internal/source/fetch"
)

const (
	gitRefs = "git.example.com/team/app/info/refs"
	gitPack = "git.example.com/team/app/git-upload-pack"
)

func advertise(w *world) {
	line := strings.Repeat("a", 40) + " refs/heads/main\x00shallow\n"
	w.files[gitRefs] = fmt.Sprintf("001e# service=git-upload-pack\n0000%04x%s0000", len(line)+4, line)
}

func refused(t *testing.T, w *world, address, want string) {
	t.Helper()
	_, failure := fetch.New(w.options).Get(t.Context(), fetch.Client{Name: "app"}, fetch.Git{URL: address, Revision: "main"})
	if failure == nil || !strings.Contains(failure.Why, want) || strings.Contains(failure.Why+failure.Hint, password) {
		t.Errorf("%s: got %v, want %q", address, failure, want)
	}
}

func TestSSHIsTriedAsHTTPS(t *testing.T) {
	for _, address := range []string{"git@git.example.com:team/app", "ssh://git@git.example.com:2222/team/app"} {
		w := newWorld(t)
		refused(t, w, address, "tried over HTTPS")
		if !slices.Equal(w.dialled, []string{"git.example.com:443"}) || w.logins["git.example.com"] != "" {
			t.Errorf("%s: dialled %v", address, w.dialled)
		}
	}
	for _, address := range []string{"file:///srv/app", "git://git.example.com/app", "ext::sh"} {
		refused(t, newWorld(t), address, "not a valid")
	}
}

func TestGitKeepsToTheGuards(t *testing.T) {
	w := newWorld(t)
	w.options.Home.GitCredentials = filepath.Join(t.TempDir(), "credentials")
	must(t, os.WriteFile(w.options.Home.GitCredentials, []byte("https://me:"+password+"@old.example.com\n"), 0o600))
	advertise(w)
	w.files["old.example.com/app/info/refs"] = "-> https://" + gitRefs
	w.files[gitPack] = "-> http://git.example.com/pack"
	refused(t, w, "https://old.example.com/app", "not public HTTPS")
	if w.logins["old.example.com"] == "" || w.logins["git.example.com"] != "" {
		t.Error("the login did not go to its own host alone")
	}
}

func TestBadPacks(t *testing.T) {
	// A pack of one delta, which says that its result has some size.
	delta := func(size uint64) string {
		content := binary.AppendUvarint([]byte{1}, size)
		var zipped bytes.Buffer
		writer := zlib.NewWriter(&zipped)
		_, _ = writer.Write(content)
		must(t, writer.Close())
		return fmt.Sprintf("PACK\x00\x00\x00\x02\x00\x00\x00\x01%c%20s%s%20s", 0x70+len(content), "", &zipped, "")
	}
	for body, want := range map[string]string{
		"0008NAK\n" + delta(1<<40): "the limit of 512 MiB",
		"0008NAK\n" + delta(1):     "cannot be read",
		"0008NAK\nPACK":            "cannot be read",
		"0011ERR not ours\n":       "no such branch, tag or commit",
	} {
		w := newWorld(t)
		advertise(w)
		w.files[gitPack] = body
		refused(t, w, "https://git.example.com/team/app", want)
	}
}

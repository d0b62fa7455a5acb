package load

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"secret-audit/internal/settings"
	"secret-audit/internal/source/repo"
)

// findSettings names the settings file of the input as a side has it, or nothing where there is none.
//
// It is the nearest one in or above each named path, so the working folder does not change the answer. An input that
// has none, such as a live cluster or a dump in another folder, takes the one of the working folder. Where two files
// could be meant, choosing either could drop what the other protects, so that is an error.
func (r *Request) findSettings(revision *Revision) (string, error) {
	var found []string
	add := func(name string) {
		sameFile := func(other string) bool { return r.Dir.Resolve(other) == r.Dir.Resolve(name) }
		if name != "" && !slices.ContainsFunc(found, sameFile) {
			found = append(found, name)
		}
	}
	if revision.forConfig(settings.DefaultFile).has(settings.DefaultFile) {
		add(settings.DefaultFile)
	}
	for _, name := range withoutStdin(r.Files.Names()) {
		add(r.settingsAbove(revision, name))
	}
	switch len(found) {
	case 0:
		return r.settingsAbove(revision, "."), nil
	case 1:
		return found[0], nil
	}
	return "", fmt.Errorf("the settings could be those of %s or of %s: choose with --config", found[0], found[1])
}

// settingsAbove is the nearest settings file in or above a path. The search ends at the root of a git repository, and
// before a folder such as /tmp, in which anyone could have put one.
func (r *Request) settingsAbove(revision *Revision, name string) string {
	const anyoneMayWrite = 0o002
	start := filepath.Clean(r.Dir.Abs(name))
	gitRoot, inGit := repo.GitRoot(start)
	for dir := start; ; dir = filepath.Dir(dir) {
		info, err := os.Stat(dir)
		if err == nil && info.IsDir() {
			// Windows has no such bits, and shows every folder as open.
			isShared := info.Mode()&anyoneMayWrite != 0 && runtime.GOOS != "windows"
			if isShared && !inGit {
				return ""
			}
			file := r.nameLike(name, filepath.Join(dir, settings.DefaultFile))
			if revision.forConfig(file).has(file) {
				return file
			}
		}
		if dir == gitRoot && inGit || dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// nameLike writes an absolute path as the user wrote another: from the working folder, unless that one is absolute.
func (r *Request) nameLike(written, absolute string) string {
	relative, err := filepath.Rel(string(r.Dir), absolute)
	if err != nil || filepath.IsAbs(written) {
		return absolute
	}
	return relative
}

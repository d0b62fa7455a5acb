package gitops

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"secret-audit/internal/util/redact"
)

// Such as ssh://git@ before a host, :22 after it, and .git at the end.
var addressNoise = regexp.MustCompile(`^[a-z+]+://|^[^/]*@|:\d+/|:|(\.git)?/*$`)

// plainAddress is a git address as host and path, so that its forms compare equal.
func plainAddress(address string) string {
	address = strings.ToLower(strings.TrimSpace(address))
	if _, rest, found := strings.Cut(address, "://"); found {
		address = rest
	}
	return strings.Trim(addressNoise.ReplaceAllString(address, "/"), "/")
}

// whose says whether a git address is this repository's. It is unsure where there is no address or no remote to compare,
// and then guesses that it is, unless the deployer was copied from a cluster.
func (q *Queue) whose(by *object, address string) (ours, sure bool) {
	if address == "" || len(q.Remotes()) == 0 || strings.ContainsAny(address, "${") {
		return !by.copied, false
	}
	return slices.ContainsFunc(q.Remotes(), func(remote string) bool { return plainAddress(remote) == plainAddress(address) }), true
}

// sourceFolder is a folder of the tree that a deployer names.
type sourceFolder struct {
	root, dir string
	// fetched is set where the folder is that of a remote chart instead.
	fetched *fetched
	// hint is set where there is no folder, since its repository could not be fetched.
	hint string
}

// locateHere finds a path of this repository. Where it cannot, it says why.
func (q *Queue) locateHere(written string) (at sourceFolder, why string) {
	for _, root := range q.Roots {
		dir := path.Join(root, path.Clean("/"+written))
		if fs.ValidPath(dir) && q.Tree.IsDir(dir) {
			return sourceFolder{root: root, dir: q.Tree.Real(dir)}, ""
		}
	}
	return at, "its path " + redact.Path(written) + " is not in this repository"
}

// file is the path of a file that a deployer names from a folder. It cannot lead above the repository's root.
func (p sourceFolder) file(from, written string) string {
	if path.IsAbs(written) {
		from = p.root
	}
	within := strings.TrimPrefix(from, p.root+"/")
	if from == p.root {
		within = ""
	}
	return path.Join(p.root, path.Join("/", within, written))
}

// walk visits what lies below a folder, and enters each folder for which visit is true.
func (q *Queue) walk(dir string, visit func(name string, entry fs.DirEntry) (enter bool)) {
	entries, _ := fs.ReadDir(q.Tree.FS, dir) // The walk of the whole repository reports what cannot be read.
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if entry.Name() != ".git" && visit(name, entry) && entry.IsDir() {
			q.walk(name, visit)
		}
	}
}

package gitops

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"secret-audit/internal/redact"
	"secret-audit/internal/source"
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

// whose says whether a git address is this repository's. It is unsure where there is no address or no remote to compare.
func (q *Queue) whose(address string) (ours, sure bool) {
	if address == "" || len(q.Remotes()) == 0 || strings.ContainsAny(address, "${") {
		return true, false
	}
	return slices.ContainsFunc(q.Remotes(), func(remote string) bool { return plainAddress(remote) == plainAddress(address) }), true
}

// place is a folder of this repository that a deployer names.
type place struct {
	root, dir string
	// fetched is set where the folder is that of a remote chart instead.
	fetched *fetched
}

// locate finds a path of the repository at an address. Where it cannot, it says why.
func (q *Queue) locate(o *object, address, written string) (at place, why string) {
	ours, sure := q.whose(address)
	if !ours {
		return at, "its source is another repository, and nothing is fetched"
	}
	for _, root := range q.Roots {
		dir := path.Join(root, path.Clean("/"+written))
		if fs.ValidPath(dir) && q.Tree.IsDir(dir) {
			if !sure {
				o.scope.Note("A source that is not defined, or has no git remote to be compared with, is taken for this repository where its path exists here.")
			}
			return place{root: root, dir: q.Tree.Real(dir)}, ""
		}
	}
	return at, "its path " + redact.Path(written) + " is not in this repository"
}

// file is the path of a file that a deployer names from a folder. It cannot lead above the repository's root.
func (p place) file(from, written string) string {
	if path.IsAbs(written) {
		from = p.root
	}
	within := strings.TrimPrefix(from, p.root+"/")
	if from == p.root {
		within = ""
	}
	return path.Join(p.root, path.Join("/", within, written))
}

// checkRevision makes a gap of a source that follows this repository at another branch or tag than its trunk.
// The files here are the best guess of what that holds, but a change of the revision must not pass unseen.
func (o *object) checkRevision(revision string) {
	if o.pinned || slices.Contains([]string{"", "HEAD", "main", "master", "trunk"}, strings.TrimPrefix(revision, "refs/heads/")) {
		return
	}
	o.pinned = true
	var in source.Inputs
	in.Exact(revision)
	o.gap("it follows another branch, tag or commit of this repository, and the files here were read in its place", "audit that revision too, and except this gap", &in)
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

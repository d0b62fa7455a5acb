package gitops

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"secret-audit/internal/source"
	"secret-audit/internal/source/fetch"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/util/redact"
)

// GitSource is a revision of a repository, as an object names it. It is zero for a source that is not defined.
type GitSource struct {
	fetch.Git
	// DefinedBy is the object that has the address, and Field is its field that picks the revision.
	DefinedBy *Object
	Field     source.Path
	// Includes is set where other repositories are copied into this one.
	Includes bool
	// IsPacked is set for a source that is not defined and is no git repository, such as an OCI artifact.
	IsPacked bool
}

func (g GitSource) followsTrunk() bool {
	return slices.Contains([]string{"", "HEAD", "main", "master", "trunk"}, strings.TrimPrefix(g.Revision, "refs/heads/"))
}

// isLiteral is false for an address that is missing, or has a variable in it.
func isLiteral(address string) bool { return address != "" && !strings.ContainsAny(address, "${") }

// IsThisRepository compares a git address that o uses with the repository's remotes. It is unsure where there is nothing
// to compare, and then guesses that the address is this repository's, unless o was copied from a cluster.
func (o *Object) IsThisRepository(address string) (ours, sure bool) {
	if !isLiteral(address) || len(o.Remotes()) == 0 {
		return !o.copied, false
	}
	return slices.ContainsFunc(o.Remotes(), func(remote string) bool { return fetch.SameRepository(remote, address) }), true
}

// Checkout finds a path of a git source for o: in the files here or, failing that, in a download.
func (o *Object) Checkout(ctx context.Context, git GitSource, written string) (Folder, *Failure) {
	ours, sure := o.IsThisRepository(git.URL)
	here, isHere := o.localFolder(written)
	if !isHere && git.IsPacked {
		here, isHere = o.packedFolder(written)
	}
	isHere = isHere && ours
	fetcher := o.scope.queue.fetcherFor(git.DefinedBy)
	fetcher.Names(git.Git)

	// An address that cannot be compared is another repository's if its path is not here.
	isElsewhere := !ours || !git.followsTrunk() || !sure && !isHere
	var failure *Failure
	if isElsewhere && isLiteral(git.URL) {
		var download fetch.Mounted
		download, failure = fetcher.Mount(ctx, o.client(), o.Tree, git.DefinedBy.At(git.Field...), git.Git)
		if failure == nil && (!isHere || !o.holdsOwnSource(git, download.Root)) {
			return o.downloadedFolder(git, download, written)
		}
	}
	if isHere {
		git.reportRevision(failure)
		if !sure {
			o.scope.Note("A git source could not be matched to a remote of this repository. Its paths exist here, and were read from here.")
		}
		return here, nil
	}
	if failure != nil && failure != fetch.NotFetched {
		return Folder{}, failure
	}
	missing := &Failure{Why: "its source is another repository, and nothing is fetched"}
	if ours {
		missing.Why = "its path " + redact.Path(written) + " is not in this repository"
	} else if !sure {
		missing.Why = "it was copied from a cluster, and no remote shows that its source is this repository"
	}
	if failure != nil {
		missing.Hint = failure.Hint
	}
	return Folder{}, missing
}

// HasFolder reports whether a path leads to a folder of this repository.
func (r *Repository) HasFolder(written string) bool {
	_, found := r.localFolder(written)
	return found
}

// packedFolder finds a path of an artifact that the repository does not define. CI often packs one from a folder, as
// `flux push artifact --path kubernetes` does, so the path may start from any folder above o's entry point.
func (o *Object) packedFolder(written string) (Folder, bool) {
	return o.folderFrom(PackingRoots(o.Roots, o.scope.entry), written)
}

// PackingRoots lists the folders below the repository's roots that hold dir, the outermost first.
func PackingRoots(roots []string, dir string) []string {
	var found []string
	isBelow := func(root string) bool { return root != dir && repo.Under(root, dir) }
	for ; dir != "" && dir != "." && slices.ContainsFunc(roots, isBelow); dir = path.Dir(dir) {
		found = append(found, dir)
	}
	slices.Reverse(found)
	return found
}

func (r *Repository) localFolder(written string) (Folder, bool) {
	return r.folderFrom(r.Roots, written)
}

func (r *Repository) folderFrom(roots []string, written string) (Folder, bool) {
	for _, root := range roots {
		dir := path.Join(root, path.Clean("/"+written))
		if fs.ValidPath(dir) && r.Tree.IsDir(dir) {
			return Folder{Tree: r.Tree, Root: root, Dir: r.Tree.Real(dir)}, true
		}
	}
	return Folder{}, false
}

// holdsOwnSource reports whether a branch of this repository, downloaded to root, holds the very file that names it. The files
// here are then on their way to that branch, and to read the branch in their place would hide the change that is being judged.
func (r *Repository) holdsOwnSource(git GitSource, root string) (found bool) {
	if !git.MayBeBranch() {
		return false
	}
	file := git.DefinedBy.At().File
	r.Tree.Walk(root, func(name string, entry fs.DirEntry) bool {
		isFileBelow := func(own string) bool { return r.Tree.Show(path.Join(own, strings.TrimPrefix(name, root))) == file }
		found = found || entry.Name() == path.Base(file) && slices.ContainsFunc(r.Roots, isFileBelow)
		return !found
	})
	return found
}

func (o *Object) downloadedFolder(git GitSource, download fetch.Mounted, written string) (Folder, *Failure) {
	dir := o.Tree.Real(path.Join(download.Root, path.Clean("/"+written)))
	if !o.Tree.IsDir(dir) {
		why := "its path " + redact.Path(written) + " is not in its repository at that revision"
		return Folder{}, &Failure{Why: why, Hint: "correct it"}
	}
	isDeployed := func(submodule string) bool { return repo.Under(dir, path.Join(download.Root, submodule)) }
	if git.Includes || slices.ContainsFunc(download.Submodules, isDeployed) {
		o.Gap(&Failure{Why: "the submodules and included repositories of its source are not fetched"}, o.Inputs(git.DefinedBy))
	}
	return Folder{Tree: o.Tree, Root: download.Root, Dir: dir}, nil
}

// reportRevision makes a gap of a source that follows this repository at another revision than its trunk, and is read here.
// The files here are the best guess of what that revision holds, but a change of the revision must not pass unseen.
func (g GitSource) reportRevision(notFetched *Failure) {
	if g.followsTrunk() || g.DefinedBy.hasRevisionGap {
		return
	}
	g.DefinedBy.hasRevisionGap = true
	why := "it follows another branch, tag or commit of this repository, and the files here were read in its place"
	if notFetched != nil && notFetched != fetch.NotFetched {
		why += ", since " + notFetched.Why
	}
	hint := cmp.Or(notFetched, &Failure{Hint: "audit that revision too"}).Hint
	g.DefinedBy.Gap(&Failure{Why: why, Hint: hint}, new(source.Inputs).Version(g.Revision))
}

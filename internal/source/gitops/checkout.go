package gitops

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"secret-audit/internal/source"
	"secret-audit/internal/source/fetch"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/util/redact"
)

// gitSource is a revision of a repository, as an object names it. It is zero for a source that is not defined.
type gitSource struct {
	fetch.Git
	by *object
	// field is the one that picks the revision.
	field source.Path
	// includes is set where other repositories are copied into it.
	includes bool
}

const gitRepository = "GitRepository"

// fluxGit reads a GitRepository, and is zero for anything else.
func fluxGit(from *object) gitSource {
	var spec struct {
		URL     string            `json:"url"`
		Ref     map[string]string `json:"ref"`
		Include []struct{}        `json:"include"`
	}
	if from == nil || from.Kind != gitRepository {
		return gitSource{}
	}
	_ = json.Unmarshal(from.Spec, &spec, lenient) // With no address, it is as good as undefined.
	git := gitSource{Git: fetch.Git{URL: spec.URL, Revision: "refs/heads/master"}, by: from, field: source.Path{"spec", "url"}, includes: len(spec.Include) > 0}
	// The later one wins.
	for _, ref := range []struct{ field, prefix string }{{"branch", "refs/heads/"}, {"tag", "refs/tags/"}, {"semver", ""}, {"name", ""}, {"commit", ""}} {
		if value := spec.Ref[ref.field]; value != "" {
			git.Revision = ref.prefix + value
			git.field = source.Path{"spec", "ref", ref.field}
		}
	}
	return git
}

func (a *app) git(s *argoSource) gitSource {
	return gitSource{Git: fetch.Git{URL: s.RepoURL, Revision: s.Revision}, by: a.object, field: s.at.To("targetRevision")}
}

func (g gitSource) followsTrunk() bool {
	return slices.Contains([]string{"", "HEAD", "main", "master", "trunk"}, strings.TrimPrefix(g.Revision, "refs/heads/"))
}

// isLiteral is false for an address that is missing, or has a variable in it.
func (g gitSource) isLiteral() bool { return g.URL != "" && !strings.ContainsAny(g.URL, "${") }

// checkout fetches a revision for a deployer, and gives the folder at which the tree then has it.
func (q *Queue) checkout(ctx context.Context, o *object, git gitSource) (root string, submodules []string, failure *fetch.Failure) {
	at := git.by.at(git.field...)
	if !q.Tree.HasRoom(at) {
		return "", nil, &fetch.Failure{Why: repo.NoRoom, Hint: "look for a repository that deploys itself"}
	}
	archive, failure := q.fetcherFor(git.by).Repository(ctx, q.deployerName(o), git.Git)
	if failure != nil {
		return "", nil, failure
	}
	if archive.MayBeStale {
		o.scope.Gap(fetch.StaleGap())
	}
	return q.Tree.Mount(repo.Mount{Files: archive.Tree(), Sum: archive.Sum(), Title: archive.Title, NamedAt: at}), archive.Submodules, nil
}

// locate finds a path of a git source. Where it cannot, it says why, and the place may have a hint.
func (q *Queue) locate(ctx context.Context, o *object, git gitSource, written string) (at sourceFolder, why string) {
	ours, sure := q.whose(o, git.URL)
	why = "its source is another repository, and nothing is fetched"
	if ours {
		at, why = q.locateHere(written)
	} else if !sure {
		why = "it was copied from a cluster, and no remote shows that its source is this repository"
	}
	isHere := why == ""
	q.fetcherFor(git.by).Names(git.Git)
	var failure *fetch.Failure
	// An address that cannot be compared is another repository's if its path is not here.
	if git.isLiteral() && (!ours || !git.followsTrunk() || !sure && !isHere) {
		var root string
		var submodules []string
		root, submodules, failure = q.checkout(ctx, o, git)
		if failure == nil && (!isHere || !q.feeds(git, root)) {
			return q.locateFetched(o, git, root, submodules, written)
		}
	}
	switch {
	case isHere:
		git.checkRevision(failure)
		if !sure {
			o.scope.Note("A git source could not be matched to a remote of this repository. Its paths exist here, and were read from here.")
		}
	case failure == fetch.NotFetched:
		at.hint = failure.Hint
	case failure != nil:
		return sourceFolder{hint: failure.Hint}, failure.Why
	}
	return at, why
}

// feeds reports whether a branch of this repository holds the very file that names it. The files here are then
// on their way to that branch, and to read it in their place would hide the change that is being judged.
func (q *Queue) feeds(git gitSource, root string) (found bool) {
	if !git.MayBeBranch() {
		return false
	}
	file := git.by.at().File
	q.walk(root, func(name string, entry fs.DirEntry) bool {
		found = found || entry.Name() == path.Base(file) && slices.ContainsFunc(q.Roots, func(own string) bool {
			return q.Tree.Show(path.Join(own, strings.TrimPrefix(name, root))) == file
		})
		return !found
	})
	return found
}

func (q *Queue) locateFetched(o *object, git gitSource, root string, submodules []string, written string) (sourceFolder, string) {
	dir := q.Tree.Real(path.Join(root, path.Clean("/"+written)))
	if !q.Tree.IsDir(dir) {
		return sourceFolder{hint: "correct it, or except this gap"}, "its path " + redact.Path(written) + " is not in its repository at that revision"
	}
	if git.includes || slices.ContainsFunc(submodules, func(name string) bool { return repo.Under(dir, path.Join(root, name)) }) {
		o.gap("the submodules and included repositories of its source are not fetched", pipeHint, o.inputs(git.by))
	}
	return sourceFolder{root: root, dir: dir}, ""
}

// checkRevision makes a gap of a source that follows this repository at another branch or tag than its trunk, and is read here.
// The files here are the best guess of what that holds, but a change of the revision must not pass unseen.
func (g gitSource) checkRevision(failure *fetch.Failure) {
	if g.followsTrunk() || g.by.pinned {
		return
	}
	g.by.pinned = true
	why, hint := "it follows another branch, tag or commit of this repository, and the files here were read in its place", ""
	switch {
	case failure == fetch.NotFetched:
		hint = failure.Hint
	case failure != nil:
		why += ", since " + failure.Why
		hint = failure.Hint
	}
	var in source.Inputs
	in.Exact(g.Revision)
	g.by.gap(why, cmp.Or(hint, "audit that revision too, and except this gap"), &in)
}

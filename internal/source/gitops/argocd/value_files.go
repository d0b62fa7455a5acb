package argocd

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/source/gitops"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/util/redact"
)

// anyCommit stands for the commit that is deployed. It is the same on both sides of a gate, so that it changes no name.
const anyCommit = "fedcba9876543210fedcba9876543210fedcba98"

// expand fills in Argo CD's build variables. An unknown one gives empty text.
func (a *application) expand(s *applicationSource, text string) string {
	variables := map[string]string{
		"$":                                 "$",
		"ARGOCD_APP_NAME":                   a.Name,
		"ARGOCD_APP_NAMESPACE":              a.spec.Destination.Namespace,
		"ARGOCD_APP_PROJECT_NAME":           cmp.Or(a.spec.Project, "default"),
		"ARGOCD_APP_REVISION":               anyCommit,
		"ARGOCD_APP_REVISION_SHORT":         anyCommit[:7],
		"ARGOCD_APP_REVISION_SHORT_8":       anyCommit[:8],
		"ARGOCD_APP_SOURCE_PATH":            s.Path,
		"ARGOCD_APP_SOURCE_REPO_URL":        withoutLogin(s.RepoURL),
		"ARGOCD_APP_SOURCE_TARGET_REVISION": s.Revision,
	}
	return os.Expand(text, func(name string) string { return variables[name] })
}

// withoutLogin keeps a password out of the names that a chart may make from an address.
func withoutLogin(address string) string {
	at, err := url.Parse(address)
	if err != nil || at.User == nil || at.Scheme == "ssh" {
		return address
	}
	at.User = nil
	return at.String()
}

func (a *application) expandAll(s *applicationSource, pairs map[string]string) map[string]string {
	expanded := map[string]string{}
	for key, value := range pairs {
		expanded[key] = a.expand(s, value)
	}
	return expanded
}

// addValueFiles adds each file once, and gives the first failure. A file that is named outright keeps that place,
// and is left out of every pattern. Any other keeps the place of its first match.
func (a *application) addValueFiles(ctx context.Context, s *applicationSource, chart gitops.Folder, release *helm.Release) (first *gitops.Failure) {
	var entries []gitops.ValuesFile
	named := sets.New[string]()
	for _, written := range s.Helm.ValueFiles {
		entry, failure := a.resolveFile(ctx, s, chart, written)
		first = cmp.Or(first, failure)
		if entry.Folder.Dir == "" {
			continue
		}
		entries = append(entries, entry)
		if !isPattern(entry.Written) {
			named.Insert(entry.Path())
		}
	}
	added := sets.New[string]()
	for _, entry := range entries {
		files, failure := filesOf(entry, s.Helm.IgnoreMissing)
		first = cmp.Or(first, failure)
		for _, file := range files {
			hasOwnPlace := isPattern(entry.Written) && named.Has(file.Path())
			if !hasOwnPlace && !added.Has(file.Path()) {
				added.Insert(file.Path())
				first = cmp.Or(first, file.AddTo(release, s.Helm.IgnoreMissing))
			}
		}
	}
	return first
}

// isPattern does not count braces, which Argo CD expands only beside another wildcard.
func isPattern(name string) bool {
	return strings.ContainsAny(name, "*?[") && !strings.Contains(name, "://")
}

// filesOf gives the matches of a pattern, and any other entry as it is.
func filesOf(entry gitops.ValuesFile, ignoreMissing bool) (files []gitops.ValuesFile, failure *gitops.Failure) {
	if !isPattern(entry.Written) {
		return []gitops.ValuesFile{entry}, nil
	}
	matches, failure := entry.Folder.Glob(entry.Written)
	if failure == nil && len(matches) == 0 && !ignoreMissing {
		return nil, entry.Missing()
	}
	for _, match := range matches {
		files = append(files, gitops.ValuesFile{Folder: entry.Folder, Written: match})
	}
	return files, failure
}

// resolveFile expands a file's variables, and says which folder it is named from: the chart's or, for $REF/NAME,
// one of the source with that ref. The folder is zero where it is unknown.
func (a *application) resolveFile(ctx context.Context, s *applicationSource, chart gitops.Folder, written string) (gitops.ValuesFile, *gitops.Failure) {
	ref, rest, _ := strings.Cut(written, "/")
	startsWithVariable := strings.HasPrefix(ref, "$ARGOCD_") || strings.HasPrefix(ref, "${")
	if !strings.HasPrefix(ref, "$") || startsWithVariable {
		return gitops.ValuesFile{Folder: chart, Written: a.expand(s, written)}, nil
	}
	i := slices.IndexFunc(a.spec.Sources, func(other applicationSource) bool { return "$"+other.Ref == ref })
	if i < 0 {
		return gitops.ValuesFile{}, &gitops.Failure{Why: "it has no source with the ref " + redact.Name(ref, redact.Withheld)}
	}
	lender := &a.spec.Sources[i]
	rest = path.Clean("/" + a.expand(s, rest))
	dir, name := doublestar.SplitPattern(rest)
	// The file's folder shows whether an address that cannot be compared is this repository's. Else it need not exist.
	if ours, sure := a.IsThisRepository(lender.RepoURL); sure && s.Helm.IgnoreMissing && (!ours || !a.HasFolder(dir)) {
		dir, name = ".", rest
	}
	folder, failure := a.checkout(ctx, lender, strings.TrimPrefix(dir, "/"))
	return gitops.ValuesFile{Folder: folder, Written: name}, failure
}

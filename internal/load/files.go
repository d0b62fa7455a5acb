package load

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"secret-audit/internal/model"
	"secret-audit/internal/model/snapshot"
	"secret-audit/internal/settings"
	"secret-audit/internal/source"
	"secret-audit/internal/source/etcd"
	"secret-audit/internal/source/fetch"
	"secret-audit/internal/source/git"
	"secret-audit/internal/source/gitops"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/source/kustomize"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/source/sandbox"
	"secret-audit/internal/source/tree"
	"secret-audit/internal/util/lists"
)

// Files is the files of one cluster.
type Files struct {
	// Paths are files, folders or "-". Kustomizations and Charts are folders.
	Paths, Kustomizations, Charts []string
	// Values names values files. Release holds the rest of how charts are rendered.
	Values  []string
	Release helm.Release
	// Unconfigured is set where the user has given charts neither values nor a namespace.
	Unconfigured bool
	// OnChart is called for each chart that is rendered with Release and Values.
	OnChart      func()
	EtcdSnapshot string
	Stdin        io.Reader
	// Authored takes all of it, standard input too, for what people write and deploy. Else only what git tracks is.
	Authored bool
	// Excluded reports whether a walk leaves out a file or folder.
	Excluded func(name string) bool
	// Fetcher gives what is remote.
	Fetcher *fetch.Fetcher
	// GitOps is what the settings tell deployers.
	GitOps settings.GitOps
}

// Names lists what was named.
func (f *Files) Names() []string {
	names := slices.Concat(f.Paths, f.Kustomizations, f.Charts)
	if f.EtcdSnapshot != "" {
		names = append(names, f.EtcdSnapshot)
	}
	return names
}

// reading is one pass over Files, on one side.
type reading struct {
	Files
	revision *Revision
	sink     etcd.Sink
	clusters *clusters
	// done holds what has been read.
	done   tree.Done
	worker sandbox.Worker
	saved  *model.Model
	err    error
}

// read reads the files as a side has them. Whatever an earlier reading of that side took is passed over when rest is set.
// Call finish on the result, which also reports what went wrong.
func (f *Files) read(ctx context.Context, revision *Revision, into *clusters, rest bool) *reading {
	r := &reading{Files: *f, revision: revision, clusters: into, sink: into.restFrom(""), done: tree.Done{}}
	r.worker.Memo = revision.memo
	if f.comeFromOneRepository(revision) {
		r.worker.Store = revision.renderings
	}
	defer r.worker.Close()
	if rest {
		r.done = maps.Clone(revision.alreadyRead)
	}
	for _, note := range revision.notes {
		r.sink.Note(note)
	}
	r.err = r.all(ctx)
	if !rest {
		maps.Copy(revision.alreadyRead, r.done)
	}
	return r
}

// finish gives the models, once the clusters are sorted. There is always one for the rest.
func (r *reading) finish(ctx context.Context) (models, error) {
	read, failure := r.clusters.finish(ctx, strings.Join(r.Names(), ", "))
	if r.err != nil || failure != nil {
		return nil, errors.Join(r.err, failure)
	}
	rest := modelName{}
	switch {
	case r.saved == nil:
	case len(r.Names()) <= 1:
		read[rest] = r.saved
	default:
		read[rest] = r.saved.Under(read[rest], nil)
		read[rest].Inventory.Objects += r.saved.Inventory.Objects
	}
	return read, nil
}

// addedByChange reports whether a file could not be opened because this is the base, and the change adds the file.
func (r *reading) addedByChange(opening error) bool {
	return r.revision.isBase && errors.Is(opening, fs.ErrNotExist)
}

func (r *reading) all(ctx context.Context) error {
	r.Release.Values = nil
	for _, name := range r.Values {
		text, err := r.revision.ReadFile(name)
		if err != nil && !r.addedByChange(err) {
			return FileError{Name: name, Err: err}
		}
		r.Release.Values = append(r.Release.Values, helm.ValuesFile{Name: name, Text: text})
	}
	if err := r.Release.Check(); err != nil && !r.revision.isBase {
		return err
	}
	for _, each := range []struct {
		names []string
		read  func(context.Context, string) error
	}{{r.Charts, r.chart}, {r.Kustomizations, r.kustomization}, {r.Paths, r.path}} {
		for _, name := range each.names {
			if err := each.read(ctx, name); err != nil && !r.addedByChange(err) {
				return err
			}
		}
	}
	if r.EtcdSnapshot != "" && !r.revision.isBase {
		return etcd.Read(ctx, r.revision.dir.Abs(r.EtcdSnapshot), r.EtcdSnapshot, r.sink)
	}
	return nil
}

func (r *reading) reader(ctx context.Context, name string, wide bool) (*tree.Reader, string, error) {
	t, inside, err := r.revision.open(name, wide)
	if err == nil {
		_, err = fs.Stat(t.FS, inside)
	}
	if err != nil {
		return nil, "", FileError{Name: name, Err: err}
	}
	if r.revision.parsed != nil {
		t = t.Remembering()
		t.Parsed = r.revision.parsed
	}
	if !r.revision.fromGit(t) {
		t.Git = r.revision.tracker.In(ctx, t.Root)
	}
	excluded := func(name string) bool { return r.Excluded(name) || r.revision.isBaseFolder(name) }
	reader := &tree.Reader{Tree: t, Sink: r.sink, Worker: &r.worker, Release: r.Release, Excluded: excluded, Authored: r.Authored, Done: r.done}
	reader.Unconfigured = r.Unconfigured
	reader.OnChart = r.OnChart
	reader.BuildOrder = r.revision.buildOrder
	reader.Cluster = r.clusters.sink
	reader.Variant = r.clusters.variantSink
	reader.Fetching(r.Fetcher)
	reader.Remotes = func() []string { return append(git.Remotes(ctx, r.revision.dir.Resolve(name)), r.GitOps.Addresses...) }
	reader.KnownClusters = knownClusters(r.GitOps.Clusters)
	// The folder that was named may be a copy of a repository. Above it, a whole volume is none.
	reader.Roots = []string{inside}
	if t.Root != filepath.Dir(t.Root) && inside != "." {
		reader.Roots = []string{".", inside}
	}
	return reader, inside, nil
}

// knownClusters keeps the difference between no list, which is nil, and an empty one.
func knownClusters(listed []settings.Cluster) []gitops.KnownCluster {
	if listed == nil {
		return nil
	}
	return lists.Map(listed, func(cluster settings.Cluster) gitops.KnownCluster { return gitops.KnownCluster(cluster) })
}

// FileError says what is wrong with a file, under the name that the user gave it.
type FileError struct {
	Name string
	Err  error
}

func (e FileError) Error() string { return e.Name + ": " + source.Cause(e.Err) }
func (e FileError) Unwrap() error { return e.Err }

func (r *reading) chart(ctx context.Context, dir string) error {
	reader, inside, err := r.reader(ctx, dir, true)
	if err != nil {
		return err
	}
	if !helm.IsChart(reader.Tree, inside) {
		return FileError{Name: dir, Err: fmt.Errorf("--chart takes a folder with a Chart.yaml: %w", fs.ErrNotExist)}
	}
	reader.Following(ctx, func(held *tree.Reader) { held.Chart(ctx, inside, r.Release) })
	return nil
}

func (r *reading) kustomization(ctx context.Context, dir string) error {
	reader, inside, err := r.reader(ctx, dir, true)
	if err != nil {
		return err
	}
	if kustomize.Find(reader.Tree, inside) == "" {
		return FileError{Name: dir, Err: fmt.Errorf("-k takes a folder with a kustomization.yaml: %w", fs.ErrNotExist)}
	}
	reader.Following(ctx, func(held *tree.Reader) { held.Kustomization(ctx, inside) })
	return nil
}

func (r *reading) path(ctx context.Context, name string) error {
	if name == stdinName || r.revision.dir.IsPipe(name) {
		return r.pipe(ctx, name)
	}
	reader, inside, err := r.reader(ctx, name, true)
	if err != nil {
		return err
	}
	if reader.Tree.IsDir(inside) {
		if narrow, within, err := r.reader(ctx, name, false); err == nil && !hasPartsAbove(reader.Tree, inside) {
			reader = narrow
			inside = within
		}
		reader.Folder(ctx, inside)
		return nil
	}
	if !reader.MayDeploy(inside) {
		return r.file(ctx, reader, name, inside)
	}
	reader.Following(ctx, func(held *tree.Reader) { err = r.file(ctx, held, name, inside) })
	return err
}

func (r *reading) file(ctx context.Context, reader *tree.Reader, name, inside string) error {
	if reader.Part(ctx, inside) || !reader.First(inside) {
		return nil
	}
	file, err := reader.Tree.FS.Open(inside)
	if err != nil {
		return FileError{Name: name, Err: err}
	}
	defer file.Close()
	return r.stream(ctx, reader.File(inside), file, reader.Sink)
}

// hasPartsAbove reports whether a folder is an overlay or a chart's templates, whose other parts lie above it.
func hasPartsAbove(t repo.Tree, dir string) bool {
	return kustomize.Find(t, dir) != "" || path.Base(dir) == "templates"
}

func (r *reading) pipe(ctx context.Context, name string) error {
	switch {
	case r.revision.isBase:
		return nil
	case name == stdinName:
		return r.stream(ctx, tree.File{Name: manifest.Stdin, Authored: r.Authored}, r.Stdin, r.sink)
	}
	file, err := os.Open(r.revision.dir.Abs(name))
	if err != nil {
		return FileError{Name: name, Err: err}
	}
	defer file.Close()
	return r.stream(ctx, tree.File{Name: name, Authored: r.Authored}, file, r.sink)
}

func (r *reading) stream(ctx context.Context, file tree.File, in io.Reader, sink source.Sink) error {
	buffered := bufio.NewReader(in)
	if snapshot.Is(buffered) {
		if r.saved != nil {
			return errors.New("one run takes one snapshot: give several to `kubectl secret-audit fleet`, or compare two with --baseline")
		}
		var err error
		r.saved, err = readSnapshot(file.Name, buffered)
		return err
	}
	var faults []error
	file.Named = !r.revision.isBase
	for _, broken := range tree.Stream(ctx, file, buffered, sink) {
		faults = append(faults, broken)
		if r.revision.isBase {
			sink.Gap(broken.Gap(nil))
		}
	}
	if r.revision.isBase {
		return nil
	}
	const mostShown = 10
	return errors.Join(faults[:min(len(faults), mostShown)]...)
}

// readBase is read for a base, which may be a snapshot, or a folder that stands for standard input.
func (f *Files) readBase(ctx context.Context, base *Revision, into *clusters, rest bool) *reading {
	if base.isSnapshot() {
		r := &reading{clusters: into}
		r.saved, r.err = openSnapshot(base.dir, base.snapshotFile)
		if r.err != nil && base.dir.IsPipe(base.snapshotFile) {
			r.err = fmt.Errorf("%w\n--base takes a pipe only for a snapshot. Save manifests in a folder, and name that", r.err)
		}
		return r
	}
	if base.onlyInput == stdinName {
		whole := *f
		whole.Paths = []string{base.folder}
		return whole.read(ctx, WorkTree(base.dir, nil), into, false)
	}
	return f.read(ctx, base, into, rest)
}

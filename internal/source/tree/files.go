package tree

import (
	"bytes"
	"context"
	"crypto/sha256"
	"io"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/util/cache"
)

// File says what a stream is.
type File struct {
	// Name is the one that reports give it.
	Name string
	// Named and Authored are those of source.Origin.
	Named, Authored bool
}

// File describes a file of the tree.
func (r *Reader) File(name string) File {
	return File{Name: r.Tree.Show(name), Authored: r.Authored || r.Tree.Git.Tracks(name)}
}

// Stream hands on the objects of one file, and returns what is wrong with it.
func Stream(ctx context.Context, file File, in io.Reader, sink source.Sink) []*manifest.Error {
	reader := manifest.Reader{File: file.Name, Authored: file.Authored, Warn: sink.Note, Object: func(o source.Object) {
		o.Origin.Named = file.Named
		sink.Object(o)
	}}
	return reader.Read(ctx, in)
}

// file is one that a walk has found.
type file struct {
	name string
	// chart is the folder of the innermost chart around it, or "".
	chart string
	// doubtful is set where its place suggests that it is something else, such as a chart's values or
	// another program's settings. Only what shows itself to be an object counts in it.
	doubtful bool
	// templated is set where it is expected to hold a template's actions.
	templated bool
	// text is its content where the survey has kept that, or nil.
	text []byte
}

func (r *Reader) files(ctx context.Context, files []file) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, f := range files {
		if ctx.Err() != nil || !r.First(f.name) {
			continue
		}
		f.templated = f.templated || r.was(embedded, f.name)
		f.doubtful = f.doubtful || f.templated
		group.Go(func() error {
			r.file(ctx, f)
			return nil
		})
	}
	_ = group.Wait() // Every failure has become a gap.
}

func (r *Reader) open(f file) (io.ReadCloser, error) {
	if f.text != nil {
		return io.NopCloser(bytes.NewReader(f.text)), nil
	}
	return r.Tree.FS.Open(f.name)
}

func (r *Reader) file(ctx context.Context, f file) {
	in, err := r.open(f)
	if err != nil {
		r.unreadable(f.name, err)
		return
	}
	defer in.Close()
	sink := r.Sink
	if f.doubtful {
		sink = namedOnly{sink}
	}
	whole := sync.OnceValue(func() brokenFile { return r.readBroken(f) })
	for _, broken := range r.stream(ctx, f, in, sink) {
		part := brokenFile{text: broken.Document}
		if part.text == nil {
			part = whole()
		}
		text := part.text
		isUnrelated := f.doubtful && !manifest.LooksLikeObject(text) && !broken.IsLFSPointer()
		isTemplate := f.templated && broken.Syntax && bytes.Contains(text, []byte("{{"))
		if isUnrelated || isTemplate {
			continue
		}
		gap := broken.Gap(text)
		if part.inputs != nil {
			gap.Inputs = part.inputs
		}
		r.Sink.Gap(gap)
	}
}

// stream is Stream, but parses once a text that both sides of a gate have.
func (r *Reader) stream(ctx context.Context, f file, in io.Reader, sink source.Sink) []*manifest.Error {
	if f.text == nil || r.Tree.Parsed == nil {
		return Stream(ctx, r.File(f.name), in, sink)
	}
	type key struct {
		File
		text source.Digest
	}
	type parsed struct {
		source.Batch
		broken []*manifest.Error
	}
	got := cache.Once(r.Tree.Parsed, key{r.File(f.name), sha256.Sum256(f.text)}, func() *parsed {
		got := &parsed{}
		got.broken = Stream(ctx, r.File(f.name), in, got)
		return got
	})
	got.To(sink)
	return got.broken
}

// namedOnly passes over what has a kind and no metadata, such as a chart's values or a scheduler's settings.
type namedOnly struct{ source.Sink }

func (s namedOnly) Object(o source.Object) {
	if manifest.HasMetadata(o) {
		s.Sink.Object(o)
	}
}

func (namedOnly) Note(string) {}

// gap records a file or folder that may deploy what is not seen.
func (r *Reader) gap(name, why, hint string, in *source.Inputs) {
	r.Sink.Gap(r.gapOf(name, why, hint, in))
}

func (r *Reader) gapOf(name, why, hint string, in *source.Inputs) api.Gap {
	shown := r.Tree.Show(name)
	return source.Unrendered(shown, ident.Location{File: shown}, why, hint, in)
}

func (r *Reader) unreadable(name string, err error) {
	in := r.Tree.LinkInputs(name)
	if repo.Escapes(err) {
		r.gap(name, "the link leads out of the repository", "put what it leads to in its place", in)
	} else {
		r.gap(name, source.Cause(err), "make it readable", in)
	}
}

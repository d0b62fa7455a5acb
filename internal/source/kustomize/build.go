package kustomize

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"sync"

	jsonv1 "github.com/go-json-experiment/json/v1"
	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/types"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
)

// build is one run of Kustomize.
type build struct {
	*Repository
	Outcome
	stack []*Layer
	// specs is each layer as Kustomize gets it, and held the objects that are in no file, by the name that it gets them under.
	specs map[*Layer]types.Kustomization
	held  map[string]source.Object
}

// Outcome is what became of a build.
type Outcome struct {
	// Done is false where it failed, and the caller may still read the layer's parts one by one.
	// It is true past a limit: each part might pass it again.
	Done bool
	// ChartFiles are the files of the charts that it rendered.
	ChartFiles []string
}

func newBuild(r *Repository, stack []*Layer) *build {
	b := &build{Repository: r, stack: stack, specs: map[*Layer]types.Kustomization{}, held: map[string]source.Object{}}
	for _, l := range stack {
		b.specs[l] = l.spec
	}
	return b
}

// changedBy lists the layers whose objects a layer can change. A component also changes what lies beside it.
func (b *build) changedBy(l *Layer) []*Layer {
	if l.Component {
		return b.stack
	}
	return b.StackOf(l)
}

func (b *build) run(ctx context.Context) (reply, error) {
	req := b.request()
	if begun, isBegun := b.ahead[req.Dir]; isBegun && reflect.DeepEqual(req, begun.request) {
		delete(b.ahead, req.Dir) // Replies are large.
		return begun.outcome()
	}
	out, _, err := Job.Run(ctx, b.worker, b.tree.FS, req)
	return out, err
}

func (b *build) request() request {
	// Flux takes files from anywhere in a repository. Outside one, the tree may be the whole volume.
	req := request{Dir: b.stack[0].Dir, Files: map[string][]byte{}, AnyFolder: b.tree.Root != filepath.Dir(b.tree.Root)}
	forms := b.forms()
	for _, l := range slices.Backward(b.stack) {
		req.Files[l.File] = encode(withForm(l, b.specs[l], forms[l]))
	}
	for name, o := range b.held {
		req.Files[name] = o.JSON
	}
	return req
}

// Build renders a layer. If that fails, it records a gap.
func (r *Repository) Build(ctx context.Context, top *Layer, sink source.Sink) Outcome {
	r.fetchParts(ctx, top, sink)
	b := newBuild(r, r.StackOf(top))
	var out reply
	partial := false
	for _, l := range b.stack {
		r.report(l, b.stack, sink)
		out.Failure = cmp.Or(out.Failure, l.invalid)
		partial = partial || len(l.gaps) > 0
	}
	if top.root == nil {
		return Outcome{Done: true}
	}
	var err error
	if out.Failure == "" {
		b.renderCharts(ctx, sink)
		out, err = b.run(ctx)
	}
	if partial {
		out, err = b.withoutUnseen(ctx, out, err)
	}
	b.Done = out.Failure == ""
	switch {
	case err != nil:
		sink.Gap(r.unbuilt(b.stack, true, err.Error(), "look for a YAML alias that expands without end, or for layers that include each other many times"))
	case out.Failure != "":
		sink.Gap(r.unbuilt(b.stack, false, "Kustomize cannot build it: "+out.Failure, "run `kustomize build` on its folder to see the error; its parts were read without its changes"))
		for _, name := range slices.Sorted(maps.Keys(b.held)) {
			sink.Object(b.held[name])
		}
	default:
		b.deliver(ctx, out.Objects, sink)
	}
	return b.Outcome
}

// encode writes a kustomization for Kustomize. Its metadata keeps an emptied one valid.
func encode(spec types.Kustomization) []byte {
	spec.BuildMetadata = nil
	spec.MetaData = &types.ObjectMeta{}
	text, _ := jsonv1.Marshal(spec) // It was decoded from JSON.
	return text
}

// Unbuilt reads what a layer that is not built still shows by itself: its gaps, and the objects of its generators.
// Each generator runs alone and merges with nothing, so that no other fault hides a password in it.
func (r *Repository) Unbuilt(ctx context.Context, l *Layer, sink source.Sink) {
	if l.Component {
		r.report(l, []*Layer{l}, sink)
	}
	var alone []types.Kustomization
	for _, g := range l.spec.ConfigMapGenerator {
		g.Behavior = ""
		alone = append(alone, types.Kustomization{ConfigMapGenerator: []types.ConfigMapArgs{g}})
	}
	for _, g := range l.spec.SecretGenerator {
		g.Behavior = ""
		alone = append(alone, types.Kustomization{SecretGenerator: []types.SecretArgs{g}})
	}
	for _, spec := range alone {
		spec.Namespace = l.spec.Namespace
		spec.GeneratorOptions = l.spec.GeneratorOptions
		out, _, err := Job.Run(ctx, r.worker, r.tree.FS, request{Dir: l.Dir, Files: map[string][]byte{l.File: encode(spec)}, AnyFolder: true})
		if err != nil || out.Failure != "" && l.Component {
			sink.Gap(r.unbuilt([]*Layer{l}, true, "one of its generators fails", "run `kustomize build` on a folder that includes it to see the error"))
		}
		if err != nil {
			return
		}
		newBuild(r, []*Layer{l}).deliver(ctx, out.Objects, sink)
	}
}

// unbuilt is the gap of a build that failed. Where its parts are not read either, they are among its inputs.
func (r *Repository) unbuilt(stack []*Layer, withParts bool, why, hint string) api.Gap {
	in := new(source.Inputs).Add(changesOf(stack)...)
	for _, l := range stack {
		if withParts {
			in.Add(l.contents())
		}
	}
	file := r.tree.Show(stack[0].File)
	return source.Unrendered(file, ident.Location{File: file}, why, hint, in)
}

// deliver reads the output as kubectl would, since that may find more objects in one.
func (b *build) deliver(ctx context.Context, objects []built, sink source.Sink) {
	edits := b.editsOf(b.stack)
	for _, object := range objects {
		at := &locator{Repository: b.Repository, edits: edits, file: object.File, fallback: b.stack[0].File}
		at.rendered = sync.OnceValue(object.parse)
		at.identity = identity{kind: object.Kind, namespace: object.Namespace, name: object.Name}
		reader := manifest.Reader{Authored: true, Object: func(o source.Object) {
			o.Origin.Via = source.Kustomize
			o.Origin.Locator = at
			if len(o.JSON) != len(bytes.TrimSpace(object.JSON)) {
				o.Origin.Locator = source.At(at.Locate(nil, 0))
			}
			if was, isHeld := b.held[object.File]; isHeld {
				o.Origin = was.Origin
			}
			sink.Object(o)
		}}
		for _, broken := range reader.Read(ctx, bytes.NewReader(object.JSON)) {
			broken.Location = at.Locate(nil, 0)
			sink.Gap(broken.Gap(object.JSON))
		}
	}
}

func (b built) parse() *yaml.Node {
	root, _ := manifest.ParseJSON(b.JSON, 1) // deliver reports an object that cannot be read.
	return root
}

package kustomize

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/types"

	"secret-audit/internal/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
)

// Build renders the kustomization of a folder. If that fails, it records a gap and returns false, and the caller
// may still read the layer's parts one by one. It returns true past a limit: each part might pass it again.
func (r *Repository) Build(ctx context.Context, dir string, sink source.Sink) bool {
	stack := r.Stack(dir)
	top, failure := stack[0], ""
	req := request{Dir: top.Dir, Files: map[string][]byte{}}
	for _, l := range stack {
		r.report(l, stack, sink)
		req.Files[l.File] = encode(l.spec)
		failure = cmp.Or(failure, l.invalid)
	}
	if top.root == nil {
		return true
	}
	var out reply
	if failure == "" {
		var err error
		out, _, err = Job.Run(ctx, r.worker, r.tree.FS, req)
		if err != nil {
			sink.Gap(r.unbuilt(stack, true, err.Error(), "look for a YAML alias that expands without end, or for layers that include each other many times"))
			return true
		}
		failure = out.Failure
	}
	if failure != "" {
		sink.Gap(r.unbuilt(stack, false, "Kustomize cannot build it: "+failure, "run `kustomize build` on its folder to see the error; its parts were read without its changes"))
		return false
	}
	r.deliver(ctx, out.Objects, stack, sink)
	return true
}

// encode writes a kustomization for Kustomize. The origin annotation says which file each
// object came from. It also keeps an emptied kustomization valid.
func encode(spec types.Kustomization) []byte {
	spec.BuildMetadata = []string{types.OriginAnnotations}
	text, _ := json.Marshal(spec) // It was decoded from JSON.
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
		r.deliver(ctx, out.Objects, []*Layer{l}, sink)
	}
}

// unbuilt is the gap of a build that failed. Where its parts are not read either, they are among its inputs.
func (r *Repository) unbuilt(stack []*Layer, withParts bool, why, hint string) source.Gap {
	var in source.Inputs
	in.Add(changesOf(stack)...)
	for _, l := range stack {
		if withParts {
			in.Add(l.contents())
		}
	}
	file := r.tree.Show(stack[0].File)
	return source.Gap{What: file, Reason: source.Unrendered, Why: why, Hint: hint, Location: ident.Location{File: file}, Inputs: in.Digests()}
}

// deliver reads the output as kubectl would, since that may find more objects in one.
func (r *Repository) deliver(ctx context.Context, objects []built, stack []*Layer, sink source.Sink) {
	edits := r.editsOf(stack)
	for _, object := range objects {
		at := &locator{Repository: r, edits: edits, file: object.File, fallback: stack[0].File}
		at.rendered, _ = manifest.ParseJSON(object.JSON, 1)
		at.identity = identityOf(at.rendered)
		reader := manifest.Reader{Authored: true, Object: func(o source.Object) {
			o.Origin.Via = source.Kustomize
			o.Origin.Locator = at
			if len(o.JSON) != len(bytes.TrimSpace(object.JSON)) {
				o.Origin.Locator = manifest.At(at.Locate(nil, 0))
			}
			sink.Object(o)
		}}
		for _, broken := range reader.Read(ctx, bytes.NewReader(object.JSON)) {
			broken.Location = at.Locate(nil, 0)
			sink.Gap(broken.Gap(func() []byte { return object.JSON }))
		}
	}
}

// documents parses what it can of a file of YAML documents, the items of Lists as documents of their own.
func documents(file string, text []byte) []document {
	var found []document
	for dec := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var doc yaml.Node
		if dec.Decode(&doc) != nil {
			return found
		}
		for _, root := range doc.Content {
			roots := manifest.Items(root, "items")
			if roots == nil && root.Tag != "!!null" {
				roots = []*yaml.Node{root}
			}
			for _, n := range roots {
				found = append(found, document{Tree: manifest.NewTree(file, n), identity: identityOf(n)})
			}
		}
	}
}

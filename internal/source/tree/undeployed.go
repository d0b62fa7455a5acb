package tree

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/source"
	"secret-audit/internal/source/gitops"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/lists"
)

// ownNamespaces gives each chart a namespace, so that no chain leads from one into another. It goes by the chart's
// name and not by its folder, so that a move is no change.
func (r *Reader) ownNamespaces(dirs []string) map[string]string {
	namespaces, count := map[string]string{}, map[string]int{}
	for _, dir := range dirs {
		namespace := helm.OwnNamespace(r.Tree, dir)
		if !helm.IsSubchart(r.Tree, dir) {
			count[namespace]++
		}
		if count[namespace] > 1 {
			namespace = fmt.Sprint(namespace, "-", count[namespace])
		}
		namespaces[dir] = namespace
	}
	return namespaces
}

// undeployed renders a chart that a walk has found, in each way that the repository suggests.
func (r *Reader) undeployed(ctx context.Context, dir, namespace string) {
	if !r.Unconfigured {
		r.Chart(ctx, dir, r.Release)
		return
	}
	if ctx.Err() != nil || !r.First(path.Join(dir, "Chart.yaml")) {
		return
	}
	r = r.into(r.Sink)
	r.parsed = &cache.Shared{}
	release := r.Release
	release.Namespace = namespace
	sink := &distinct{Sink: r.Sink, seen: map[source.Digest]bool{}}
	// Each variant has its own sink, or a grant that one of them makes would hide the same new grant in another.
	variant := func(values string) source.Sink {
		return &distinct{Sink: r.variantSink(source.Variant{Chart: namespace, Values: values}), seen: map[source.Digest]bool{}}
	}
	r.bothBranches(ctx, dir, release, objectsTo{Sink: sink, objects: []source.Sink{sink, variant("")}})
	for _, name := range r.valuesBeside(dir) {
		if ctx.Err() != nil || r.Excluded(r.Tree.Show(name)) {
			continue
		}
		text := r.Tree.Text(name)
		release.Values = []helm.ValuesFile{{Name: r.Tree.Show(name), Text: text}}
		if release.Check() != nil {
			r.gap(name, "it lies beside a chart, and Helm cannot read it as values", "make it a YAML mapping", new(source.Inputs).Text(text))
			continue
		}
		other := objectsTo{Sink: sink, objects: []source.Sink{variant(strings.TrimPrefix(name, dir+"/"))}}
		r.bothBranches(ctx, dir, release, other)
		r.into(other).valuesFile(name, r.Tree.Show(dir))
	}
	r.chartValues(dir, r.Release.Values)
}

// heldVariant is what a chart renders with one values file, or with its defaults.
type heldVariant struct {
	source.Variant
	rendered *source.Batch
}

func (r *Reader) variantSink(v source.Variant) source.Sink {
	if r.variants == nil {
		return r.Variant(v)
	}
	held := heldVariant{Variant: v, rendered: &source.Batch{}}
	*r.variants = append(*r.variants, held)
	return held.rendered
}

// followVariants hands on each variant with what its deployers deploy, as each environment of an app of apps needs.
// It comes last, so that what only a variant deploys is also read as it is without that variant.
func (r *Reader) followVariants(ctx context.Context, q *gitops.Queue) {
	mayDeploy := func(o source.Object) bool {
		deploys, _ := deployers.Mentions(o.JSON)
		return deploys
	}
	for _, v := range *r.variants {
		if v.Values == "" && !r.Authored {
			continue // Only a gate compares with the defaults.
		}
		all := v.rendered
		if slices.ContainsFunc(all.Objects, mayDeploy) {
			all = q.Alternative(ctx, all.Objects)
		}
		sink := r.Variant(v.Variant)
		for _, o := range all.Objects {
			sink.Object(o)
		}
		// The defaults have been followed once already, with their gaps.
		if v.Values != "" {
			all.Remarks(r.Sink)
		}
	}
}

// bothBranches renders a chart as an install and, where its templates ask, as an upgrade on a cluster with more APIs.
func (r *Reader) bothBranches(ctx context.Context, dir string, release helm.Release, sink source.Sink) {
	if r.into(sink).render(ctx, dir, release).AsksCluster {
		release.Established = true
		r.into(sink).render(ctx, dir, release)
	}
}

// objectsTo sends objects to other sinks than gaps and notes.
type objectsTo struct {
	source.Sink
	objects []source.Sink
}

func (s objectsTo) Object(o source.Object) {
	for _, sink := range s.objects {
		sink.Object(o)
	}
}

// distinct hands on once what several renders of a chart have in common. One goroutine feeds it.
type distinct struct {
	source.Sink
	seen map[source.Digest]bool
}

func (d *distinct) first(key []byte) bool {
	digest := sha256.Sum256(key)
	again := d.seen[digest]
	d.seen[digest] = true
	return !again
}

func (d *distinct) Object(o source.Object) {
	if d.first(o.JSON) {
		d.Sink.Object(o)
	}
}

// Gap keeps each set of inputs once. The model joins those of gaps that are otherwise equal.
func (d *distinct) Gap(gap api.Gap) {
	if d.first(fmt.Appendf(nil, "%q %q %x", gap.What, gap.Why, lists.Map(gap.Inputs, func(in api.GapInput) source.Digest { return in.Digest }))) {
		d.Sink.Gap(gap)
	}
}

package load

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"secret-audit/internal/collect"
	"secret-audit/internal/model"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/source"
	"secret-audit/internal/source/etcd"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/english"
)

// modelName names one model of a side. The zero value is the rest: all that gets no model of its own.
type modelName struct {
	role    model.Role
	target  string
	variant source.Variant
	// overlay is set on a model that is only a second look at the rest, and names the folders that it is for.
	overlay string
}

func deployedTo(cluster source.Cluster) modelName {
	return modelName{role: model.Deployed, target: cluster.Name}
}

type models map[modelName]*model.Model

// clusters collects the models of one reading. What may get a model of its own is held until both sides are read,
// since that depends on both.
type clusters struct {
	start      func(withContent bool) *collect.Collector
	collectors cache.Map[modelName, *collect.Collector]
	deployed   cache.Map[source.Cluster, *source.Batch]
	// variants holds what the charts render with each values file beside them and, in a gate, with their defaults.
	variants cache.Map[source.Variant, *source.Batch]
	// folders holds the objects of the rest by the overlay or entry point that gave them, and under "" those of neither.
	// It is filled only where the run has two sides.
	folders cache.Map[string, *source.Batch]
	// copies holds again what each deployer gives that seems to be for another cluster than its neighbour.
	copies cache.Map[string, *source.Batch]
	// untouched names the models of a base for which the head's stand.
	untouched []modelName
	// compared is set where the run has two sides.
	compared bool
}

func newClusters(ctx context.Context, options collect.Options, compared bool) *clusters {
	start := func(withContent bool) *collect.Collector {
		chosen := options
		if !withContent {
			chosen.Engine = nil
		}
		return collect.Start(ctx, chosen)
	}
	return &clusters{start: start, compared: compared}
}

func (c *clusters) collector(name modelName) *collect.Collector {
	return c.collectors.Of(name, func() *collect.Collector { return c.start(name.overlay == "") })
}

func (c *clusters) rest() *collect.Collector { return c.collector(modelName{}) }

func (c *clusters) sink(cluster source.Cluster) source.Sink {
	if cluster.IsCopy {
		return c.copies.Of(cluster.Name, newBatch)
	}
	if cluster.Name == "" || !cluster.Apart && !c.compared {
		return c.restFrom("")
	}
	return c.deployed.Of(cluster, newBatch)
}

// restFrom is the sink of the rest, for what one of its folders gives.
func (c *clusters) restFrom(folder string) etcd.Sink {
	if !c.compared {
		return c.rest()
	}
	return keeping{Collector: c.rest(), kept: c.folders.Of(folder, newBatch)}
}

// keeping is a collector whose objects can be read again.
type keeping struct {
	*collect.Collector
	kept *source.Batch
}

func (k keeping) Object(o source.Object) {
	k.kept.Object(o)
	k.Collector.Object(o)
}

func (c *clusters) variantSink(v source.Variant) source.Sink {
	if v.Values == "" && !c.compared {
		return &source.Batch{} // The defaults only stand in for a file that the other side has.
	}
	return c.variants.Of(v, newBatch)
}

func newBatch() *source.Batch { return &source.Batch{} }

// locateUntil puts to use the time in which the other side still renders. To place a rendered object takes a parse of
// its source file, which both sides then have.
func (c *clusters) locateUntil(isTimeUp func() bool) {
	for _, batch := range c.deployed {
		for _, o := range batch.Objects {
			if isTimeUp() {
				return
			}
			o.Origin.Locate(nil, 0)
		}
	}
}

// sortTogether puts all that is held into the rest.
func (c *clusters) sortTogether() {
	c.sortDeployed(func(source.Cluster) bool { return false })
	c.shareVariants(c.variantsWithValues(), modelName{})
}

// sortApart gives a model to each cluster that the repository tells apart. base may be nil.
func sortApart(head, base *clusters) {
	head.sortDeployed(func(cluster source.Cluster) bool { return cluster.Apart })
	if base == nil {
		head.shareVariants(head.variantsWithValues(), otherValues(source.Variant{}))
		return
	}
	dropUntouched(head, base)
	// A base is sorted as its head was. A cluster is told apart only while it has a rival, and when a change
	// adds the first or removes the last, all that it holds would seem new.
	split := len(head.collectors) > 1
	base.sortDeployed(func(cluster source.Cluster) bool {
		return head.collectors[deployedTo(cluster)] != nil || cluster.Apart && split
	})
	compareVariants(head, base)
	compareOverlays(head, base)
}

func (c *clusters) sortDeployed(apart func(source.Cluster) bool) {
	var merged []string
	for cluster, batch := range c.deployed {
		if apart(cluster) {
			batch.To(c.collector(deployedTo(cluster)))
			continue
		}
		batch.To(c.restFrom(cluster.Name))
		if cluster.Apart {
			merged = append(merged, cluster.Name)
		}
	}
	if slices.Sort(merged); len(merged) > 1 {
		c.rest().Note("These clusters were read as one, so a chain may cross from one to another: " + english.List(merged) + ". --target takes one of them.")
	}
}

func (c *clusters) finish(ctx context.Context, from string) (models, error) {
	read := models{}
	var failures []error
	for name, collector := range c.collectors {
		m, err := collector.Finish(ctx)
		if err != nil {
			failures = append(failures, err)
			continue
		}
		m.Source = from
		read[name] = m
	}
	return read, errors.Join(failures...)
}

// matchModels matches the models of two sides by name. One that a side lacks is empty there. base is nil where there is none.
func matchModels(head, base models, target string) []model.Comparison {
	names := slices.Concat(slices.Collect(maps.Keys(head)), slices.Collect(maps.Keys(base)))
	slices.SortFunc(names, func(a, b modelName) int {
		return cmp.Or(cmp.Compare(a.target, b.target), cmp.Compare(a.role, b.role), a.variant.Compare(b.variant), cmp.Compare(a.overlay, b.overlay))
	})
	var comparisons []model.Comparison
	for _, name := range slices.Compact(names) {
		orEmpty := func(revision models) *model.Model {
			if revision == nil || revision[name] != nil {
				return revision[name]
			}
			rest := revision[modelName{}]
			return &model.Model{Source: rest.Source, Inventory: &inventory.Inventory{}, Compared: rest.Compared}
		}
		if name.overlay != "" {
			rest := &comparisons[0] // The zero name comes first.
			rest.Overlays = append(rest.Overlays, model.Overlay{Name: name.overlay, Head: orEmpty(head), Base: orEmpty(base)})
			continue
		}
		comparisons = append(comparisons, model.Comparison{Target: cmp.Or(name.target, target), Role: name.role, Head: orEmpty(head), Base: orEmpty(base)})
	}
	return comparisons
}

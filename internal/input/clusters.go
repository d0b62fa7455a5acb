package input

import (
	"context"
	"errors"
	"maps"
	"slices"

	"secret-audit/internal/collect"
	"secret-audit/internal/english"
	"secret-audit/internal/inventory"
	"secret-audit/internal/model"
	"secret-audit/internal/source"
)

// sorting says whether a cluster that a repository's deployers name gets a model of its own.
type sorting func(source.Cluster) bool

func together(source.Cluster) bool      { return false }
func apart(cluster source.Cluster) bool { return cluster.Apart }

// like sorts a base as its head was. A cluster is told apart only while it has a rival, and when a change
// adds the first or removes the last, all that it holds would seem new.
func like(head map[string]*model.Model) sorting {
	return func(cluster source.Cluster) bool { return head[cluster.Name] != nil || cluster.Apart && len(head) > 1 }
}

// clusters collects the models of one reading.
type clusters struct {
	start      func() *collect.Collector
	sorting    sorting
	collectors map[string]*collect.Collector
	// merged holds the names of the clusters that went into the model of the rest.
	merged []string
}

func newClusters(ctx context.Context, options collect.Options, sorting sorting) *clusters {
	c := &clusters{sorting: sorting, start: func() *collect.Collector { return collect.Start(ctx, options) }}
	c.collectors = map[string]*collect.Collector{"": c.start()}
	return c
}

func (c *clusters) sink(cluster source.Cluster) source.Sink {
	into := ""
	if c.sorting(cluster) {
		into = cluster.Name
	} else if cluster.Apart && cluster.Name != source.OtherValues && !slices.Contains(c.merged, cluster.Name) {
		c.merged = append(c.merged, cluster.Name)
	}
	if c.collectors[into] == nil {
		c.collectors[into] = c.start()
	}
	return c.collectors[into]
}

func (c *clusters) finish(ctx context.Context, name string) (map[string]*model.Model, error) {
	if slices.Sort(c.merged); len(c.merged) > 1 {
		c.collectors[""].Note("These clusters were read as one, so a chain may cross from one to another: " + english.List(c.merged) + ". --target takes one of them.")
	}
	read := map[string]*model.Model{}
	var failures []error
	for cluster, collector := range c.collectors {
		m, err := collector.Finish(ctx)
		if err != nil {
			failures = append(failures, err)
			continue
		}
		m.Source = name
		read[cluster] = m
	}
	return read, errors.Join(failures...)
}

// pairUp matches the clusters of two sides by name. One that a side lacks is empty there. base is nil where there is none.
func pairUp(head, base map[string]*model.Model, target string) []model.Pair {
	names := slices.Concat(slices.Collect(maps.Keys(head)), slices.Collect(maps.Keys(base)))
	var pairs []model.Pair
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		orEmpty := func(side map[string]*model.Model) *model.Model {
			if side == nil || side[name] != nil {
				return side[name]
			}
			return &model.Model{Source: side[""].Source, Inventory: &inventory.Inventory{}, Compared: side[""].Compared}
		}
		pair := model.Pair{Target: target, Head: orEmpty(head), Base: orEmpty(base)}
		if name != "" {
			pair.Target = name
			pair.Deployed = name != source.OtherValues
		}
		pairs = append(pairs, pair)
	}
	return pairs
}

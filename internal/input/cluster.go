package input

import (
	"context"
	"errors"
	"slices"

	"secret-audit/internal/collect"
	"secret-audit/internal/graph"
	"secret-audit/internal/ident"
	"secret-audit/internal/model"
	"secret-audit/internal/result"
	"secret-audit/internal/source/live"
)

// Cluster is a live cluster, and how much of it a question needs.
type Cluster struct {
	Client *live.Client
	// Name is the kubeconfig context.
	Name string
	// Skip lists resources that are not to be listed.
	Skip       []string
	ReadValues bool
	// Namespace, when set, is the only one whose ConfigMaps, Ingresses and ordinary Secrets are wanted.
	Namespace string
	// Focus, when set, is the only Secrets whose readers are wanted. Graph holds the options of their graph.
	Focus ident.Scope
	Graph graph.Options
	// Only, when set, is all that is listed.
	Only []live.Kind
}

// In a cluster of no more namespaces than this, one list of each kind is quicker than many small ones.
const fewNamespaces = 50

// Read lists the cluster.
func (c *Cluster) Read(ctx context.Context, options collect.Options) (*model.Model, error) {
	version, err := c.Client.Version(ctx)
	if err != nil {
		return nil, err
	}
	focused := false
	if c.Focus.Name != "" {
		names, _ := c.Client.Names(ctx, live.Namespaces, "") // Without them it reads everything, which names the gap.
		focused = len(names) > fewNamespaces
	}
	collector := collect.Start(ctx, options)
	everywhere, here := slices.Clone(live.Identities), c.stores(options.Engine != nil)
	if focused {
		here = append(here, live.Workloads...)
	} else {
		everywhere = slices.Concat(live.Workloads, everywhere)
	}
	if c.Namespace == "" {
		everywhere = append(everywhere, here...)
		here = nil
	} else if !slices.Contains(c.Skip, live.Secrets.Resource) {
		everywhere = append(everywhere, live.Secrets.Where("type=kubernetes.io/service-account-token,metadata.namespace!="+c.Namespace))
	}
	if c.Only != nil {
		everywhere = c.Only
	}
	err = c.Client.Read(ctx, collector, everywhere)
	if err == nil && len(here) > 0 {
		err = c.Client.Read(ctx, collector, here, c.Namespace)
	}
	if err == nil && focused {
		err = c.followAccounts(ctx, collector, version)
	}
	in, failure := collector.Finish(ctx, version)
	if err != nil || failure != nil {
		return nil, errors.Join(err, failure)
	}
	in.Source = c.Name
	if focused {
		in.Notes = append(in.Notes, "Only the workloads that bear on the answer were listed, so the count of conditional entries is an estimate.")
	}
	return in, nil
}

func (c *Cluster) stores(content bool) []live.Kind {
	kinds := []live.Kind{live.Secrets}
	if c.ReadValues {
		kinds[0] = live.SecretValues
	}
	if content {
		kinds = append(kinds, live.ConfigMaps)
	}
	if content || c.Namespace != "" {
		kinds = append(kinds, live.Ingresses)
	}
	return slices.DeleteFunc(kinds, func(k live.Kind) bool { return slices.Contains(c.Skip, k.Resource) })
}

// followAccounts lists the workloads of each namespace that has an account which reaches the
// Secrets. No other workload can lie on a chain to them, conditional ones apart.
func (c *Cluster) followAccounts(ctx context.Context, collector *collect.Collector, version string) error {
	done := map[string]bool{c.Namespace: true}
	for {
		g := graph.Build(collector.Inventory(version), c.Graph)
		asked := g.Set(ident.Scope{Namespace: c.Focus.Namespace, Name: ident.Any})
		var more []string
		for _, subject := range g.Identities() {
			if subject.Kind != ident.KindAccount || done[subject.Namespace] {
				continue
			}
			if reach := g.Reach(subject, result.Indirect); reach.Has(c.Focus) || c.Focus.Name == ident.Any && !reach.Intersect(asked).Empty() {
				done[subject.Namespace] = true
				more = append(more, subject.Namespace)
			}
		}
		if len(more) == 0 {
			return nil
		}
		if err := c.Client.Read(ctx, collector, live.Workloads, more...); err != nil {
			return err
		}
	}
}

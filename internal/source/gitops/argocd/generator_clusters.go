package argocd

import (
	"bytes"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source/gitops"
)

type clustersGenerator struct {
	Selector rowSelector    `json:"selector"`
	Values   map[string]any `json:"values"`
	FlatList bool           `json:"flatList"`
	Template template       `json:"template"`
}

const listClusters = "list Argo CD's clusters under gitops.clusters in the settings"

var (
	errNoClusters   = failureError{&gitops.Failure{Why: "its generator needs the clusters that Argo CD knows", Hint: listClusters}}
	unlistedCluster = &gitops.Failure{Why: "its generator selects the Secret of a cluster that the settings do not list", Hint: listClusters}
)

// applicationSetNeeds lets a set that may have a clusters generator wait, since other objects may deploy cluster Secrets.
func applicationSetNeeds(o *gitops.Object) gitops.Need {
	if bytes.Contains(o.Spec, []byte(`"clusters"`)) {
		return gitops.NeedsValues
	}
	return gitops.NeedsNothing
}

// clusters gives those of the settings, under the labels and annotations that the repository's cluster Secrets give them.
// It adds to s.unlisted the other cluster Secrets that a selector matches. Their names are values, so they give no row.
func (s *applicationSet) clusters(selector *rowSelector) []gitops.KnownCluster {
	clusters := slices.Clone(s.Clusters)
	for _, o := range s.FindAll(kinds.Secret) {
		secret, isCluster := readClusterSecret(o)
		if !isCluster {
			continue
		}
		i := slices.IndexFunc(clusters, func(c gitops.KnownCluster) bool { return c.Name == secret.value("name") })
		if i < 0 { // The name may be encrypted.
			i = slices.IndexFunc(clusters, func(c gitops.KnownCluster) bool { return c.Name == o.Name })
		}
		if i >= 0 {
			clusters[i].Labels = labels.Merge(clusters[i].Labels, secret.Metadata.Labels)
			clusters[i].Annotations = labels.Merge(clusters[i].Annotations, secret.Metadata.Annotations)
		} else if selector.matches(secret.Metadata.Labels) {
			s.unlisted[o] = secret.Metadata
		}
	}
	return clusters
}

// clusterRows gives a row for each cluster that the generator selects.
func (s *applicationSet) clusterRows(ctx context.Context, g *clustersGenerator) ([]row, error) {
	clusters := s.clusters(&g.Selector)
	if s.Clusters == nil {
		return nil, errNoClusters
	}
	var rows []row
	for _, cluster := range clusters {
		secretLabels := labels.Merge(cluster.Labels, labels.Set{secretTypeLabel: "cluster"})
		if g.Selector.matches(secretLabels) {
			one := clusterRow(cluster)
			one["metadata"] = row{"labels": asRow(secretLabels), "annotations": asRow(cluster.Annotations)}
			rows = append(rows, one)
		}
	}
	// Argo CD's own cluster needs no Secret. Without one it has no labels, and any selector leaves it out.
	selectsAll := len(g.Selector.Labels)+len(g.Selector.Expressions) == 0
	if selectsAll && !slices.ContainsFunc(s.Clusters, isOwn) {
		rows = append(rows, clusterRow(gitops.KnownCluster{Name: "in-cluster", Server: "https://kubernetes.default.svc"}))
	}
	rows, err := s.withValues(ctx, rows, g.Values)
	if err == nil && g.FlatList {
		rows = []row{{"clusters": rows}}
	}
	return rows, err
}

func clusterRow(cluster gitops.KnownCluster) row {
	return row{"name": cluster.Name, "nameNormalized": normalize(cluster.Name), "server": cluster.Server, "project": cluster.Project}
}

func asRow(pairs map[string]string) row {
	one := row{}
	for key, value := range pairs {
		one[key] = value
	}
	return one
}

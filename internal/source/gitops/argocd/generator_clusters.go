package argocd

import (
	"context"
	"errors"
	"iter"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/api"
	"secret-audit/internal/model/addons/argocd"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
	"secret-audit/internal/source/gitops"
)

type clustersGenerator struct {
	Selector rowSelector    `json:"selector"`
	Values   map[string]any `json:"values"`
	FlatList bool           `json:"flatList"`
	Template template       `json:"template"`
}

// errNoClusters ends a generator. Its gap is made by reportClusters.
var errNoClusters = errors.New("its generator needs the clusters that Argo CD knows")

// clusterSecrets gives each cluster Secret that has been seen.
func (s *applicationSet) clusterSecrets() iter.Seq2[*gitops.Object, clusterSecret] {
	return func(yield func(*gitops.Object, clusterSecret) bool) {
		for _, o := range s.FindAll(kinds.Secret) {
			if secret, isCluster := readClusterSecret(o); isCluster && !yield(o, secret) {
				return
			}
		}
	}
}

// listedAt is the place of a Secret's cluster in the settings, or -1. The name in the Secret may be encrypted.
func (s *applicationSet) listedAt(o *gitops.Object, secret clusterSecret) int {
	for _, name := range []string{secret.value("name"), o.Name} {
		if i := slices.IndexFunc(s.Clusters, func(c gitops.KnownCluster) bool { return c.Name == name }); i >= 0 {
			return i
		}
	}
	return -1
}

func secretLabels(cluster gitops.KnownCluster) map[string]string {
	return labels.Merge(cluster.Labels, labels.Set{argocd.SecretTypeLabel: "cluster"})
}

// reportClusters makes a gap where the generators may have missed a cluster. A Secret that the settings lack gives no row,
// since its name is a value. One that was deployed after the set matters if it differs from the settings.
func (s *applicationSet) reportClusters() {
	var missed []api.GapInput
	for o, secret := range s.clusterSecrets() {
		matters := slices.ContainsFunc(s.selectors, func(selector rowSelector) bool { return selector.matches(secret.Metadata.Labels) })
		if i := s.listedAt(o, secret); i >= 0 {
			agrees := maps.Equal(secretLabels(s.Clusters[i]), secret.Metadata.Labels) && maps.Equal(s.Clusters[i].Annotations, secret.Metadata.Annotations)
			matters = !agrees && !s.applied.Has(o)
		}
		if matters {
			missed = append(missed, new(source.Inputs).Of(o.String()).Exact(o.Name).Value(secret.Metadata).Done())
		}
	}
	failure := &gitops.Failure{Why: errNoClusters.Error(), Hint: "list them under gitops.clusters in the settings"}
	if s.Clusters != nil {
		failure.Why = "the repository has Secrets of clusters that the settings do not list, or list with other labels or annotations"
	}
	if s.Clusters == nil || len(missed) > 0 {
		s.Gap(failure, s.Inputs().Add(missed...))
	}
}

// clusterRows gives a row for each cluster of the settings that the generator selects.
// Where the repository has a cluster's Secret, the labels and annotations are that Secret's.
func (s *applicationSet) clusterRows(ctx context.Context, g *clustersGenerator) ([]row, error) {
	s.selectors = append(s.selectors, g.Selector)
	if s.Clusters == nil {
		return nil, errNoClusters
	}
	clusters := slices.Clone(s.Clusters)
	taken := sets.New[int]() // A second Secret of one cluster is left to reportClusters.
	for o, secret := range s.clusterSecrets() {
		if i := s.listedAt(o, secret); i >= 0 && !taken.Has(i) {
			taken.Insert(i)
			clusters[i].Labels = secret.Metadata.Labels
			clusters[i].Annotations = secret.Metadata.Annotations
			s.applied.Insert(o)
		}
	}
	var rows []row
	for _, cluster := range clusters {
		if g.Selector.matches(secretLabels(cluster)) {
			one := clusterRow(cluster)
			one["metadata"] = row{"labels": asRow(secretLabels(cluster)), "annotations": asRow(cluster.Annotations)}
			rows = append(rows, one)
		}
	}
	// Argo CD's own cluster needs no Secret. Without one it has no labels, and any selector leaves it out.
	selectsAll := len(g.Selector.Labels)+len(g.Selector.Expressions) == 0
	if selectsAll && !slices.ContainsFunc(s.Clusters, isOwn) {
		rows = append(rows, clusterRow(gitops.KnownCluster{Name: argocd.LocalName, Server: argocd.LocalServer}))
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

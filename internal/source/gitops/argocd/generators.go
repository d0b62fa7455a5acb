package argocd

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"sigs.k8s.io/yaml"

	"secret-audit/internal/source/gitops"
	"secret-audit/internal/util/laxjson"
)

// generator has the kinds of generator that a repository and its settings can compute. A further kind is a field here, and a case in generate.
type generator struct {
	List *struct {
		Elements     []row    `json:"elements"`
		ElementsYAML string   `json:"elementsYaml"`
		Template     template `json:"template"`
	} `json:"list"`
	Git      *gitGenerator      `json:"git"`
	Clusters *clustersGenerator `json:"clusters"`
	Matrix   *combination       `json:"matrix"`
	Merge    *combination       `json:"merge"`
	Selector rowSelector        `json:"selector"`
}

// combination is a generator that is made of others.
type combination struct {
	Generators []jsontext.Value `json:"generators"`
	MergeKeys  []string         `json:"mergeKeys"`
	Template   template         `json:"template"`
}

var errNotComputed = errors.New("one of its generators needs a cluster or a service")

// Argo CD lets a combination hold another, and that one no further.
const deepestCombination = 2

// generate computes a generator's rows, and gives its own template if it has one. depth counts the combinations around it.
func (s *applicationSet) generate(ctx context.Context, written jsontext.Value, depth int) (rows []row, own template, err error) {
	var g generator
	switch {
	case laxjson.Unmarshal(written, &g) != nil:
		err = errors.New("a field of one of its generators has the wrong type")
	case g.List != nil:
		own = g.List.Template
		if yaml.Unmarshal([]byte(g.List.ElementsYAML), &rows) != nil {
			err = errors.New("its elementsYaml is not a YAML list")
		}
		rows = slices.DeleteFunc(append(g.List.Elements, rows...), isNull)
	case g.Git != nil:
		own = g.Git.Template
		rows, err = s.gitRows(ctx, g.Git)
		if err == nil {
			rows, err = s.withValues(ctx, rows, g.Git.Values)
		}
	case g.Clusters != nil:
		own = g.Clusters.Template
		rows, err = s.clusterRows(ctx, g.Clusters)
	case g.Matrix != nil && len(g.Matrix.Generators) == 2 && depth < deepestCombination:
		own = g.Matrix.Template
		rows, err = s.matrix(ctx, g.Matrix.Generators, depth+1)
	case g.Merge != nil && len(g.Merge.Generators) > 1 && depth < deepestCombination:
		own = g.Merge.Template
		rows, err = s.merge(ctx, g.Merge, depth+1)
	default:
		err = errNotComputed
	}
	return slices.DeleteFunc(rows, func(one row) bool { return !g.Selector.matches(flatParameters(one)) }), own, err
}

func isNull(one row) bool { return one == nil }

// withValues fills a generator's values with each row's parameters, and adds them to that row. They cannot see each other.
func (s *applicationSet) withValues(ctx context.Context, rows []row, values map[string]any) ([]row, error) {
	if len(values) == 0 {
		return rows, nil
	}
	filled, err := fillEach(ctx, s, values, rows)
	if err != nil {
		return nil, err
	}
	for i := range rows {
		if s.spec.GoTemplate {
			delete(rows[i], "values") // Only flat parameters keep those of a file's own values.
		}
		rows[i] = loader.MergeMaps(rows[i], row{"values": filled[i]})
	}
	return rows, nil
}

// matrix fills the second generator with each row of the first, whose parameters win.
func (s *applicationSet) matrix(ctx context.Context, pair []jsontext.Value, depth int) ([]row, error) {
	firsts, _, err := s.generate(ctx, pair[0], depth)
	if err != nil {
		return nil, err
	}
	seconds, err := fillEach(ctx, s, pair[1], firsts)
	if err != nil {
		return nil, err
	}
	var all []row
	for i, second := range seconds {
		rows, _, err := s.generate(ctx, second, depth)
		if err != nil {
			return nil, err
		}
		for _, one := range rows {
			all = append(all, loader.MergeMaps(one, firsts[i]))
		}
		if len(all) > gitops.MostFollowed {
			return nil, errors.New("its matrix passes the limit of 20,000 rows")
		}
	}
	return all, nil
}

// merge gives the rows of the first generator, each overridden by the later ones' rows that have the same merge keys.
func (s *applicationSet) merge(ctx context.Context, c *combination, depth int) ([]row, error) {
	merged := map[string]row{}
	for i, written := range c.Generators {
		rows, _, err := s.generate(ctx, written, depth)
		if err != nil {
			return nil, err
		}
		seen := map[string]bool{}
		for _, one := range rows {
			key := keyOf(one, c.MergeKeys)
			if seen[key] {
				return nil, errors.New("two rows of one of its generators have the same mergeKeys")
			}
			seen[key] = true
			if i == 0 || merged[key] != nil {
				merged[key] = loader.MergeMaps(merged[key], one)
			}
		}
	}
	var all []row
	for _, key := range slices.Sorted(maps.Keys(merged)) {
		all = append(all, merged[key])
	}
	return all, nil
}

func keyOf(one row, names []string) string {
	parameters := flatParameters(one)
	var key []string
	for _, name := range names {
		key = append(key, parameters[name])
	}
	return string(laxjson.Marshal(key))
}

// rowSelector is a label selector on a row's parameters. Kubernetes' own would refuse values such as a cluster's address.
type rowSelector struct {
	Labels      map[string]string `json:"matchLabels"`
	Expressions []struct {
		Key      string   `json:"key"`
		Operator string   `json:"operator"`
		Values   []string `json:"values"`
	} `json:"matchExpressions"`
}

func (s *rowSelector) matches(parameters map[string]string) bool {
	for key, wanted := range s.Labels {
		if value, has := parameters[key]; !has || value != wanted {
			return false
		}
	}
	for _, e := range s.Expressions {
		value, has := parameters[e.Key]
		listed := has && slices.Contains(e.Values, value)
		failsFor := map[string]bool{"In": !listed, "NotIn": listed, "Exists": !has, "DoesNotExist": has}
		if failsFor[e.Operator] {
			return false
		}
	}
	return true
}

// Package analysis answers a command from the models that were read. A document is finished when it is returned.
// Run.Report and cluster.audit show a whole scan, whose order is:
//
//	graph ─▶ allowlist ─▶ rules on head and base ─▶ statuses ─▶ exceptions ─▶ each subject's worst rule ─▶ verdict
package analysis

import (
	"cmp"
	"strings"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/settings"
)

// Run holds what every answer depends on beside the input.
type Run struct {
	Settings    *settings.Settings
	KubeVersion string
	// Namespace, when set, narrows an answer to what bears on its Secrets.
	Namespace string
	// Conditional lists conditional access too.
	Conditional bool
	// Today is the real date in UTC, as YYYY-MM-DD, by which exceptions expire.
	Today string
	// Log is nil without --audit-log.
	Log *auditlog.Log
	// Origin is what every header says of the loading.
	Origin Origin
}

// Origin is the fields of api.Header that only the loading knows.
type Origin struct {
	Settings, ClusterUID string
	Notes                []string
}

// Asked is the Secrets of the run's namespace, or all.
func (r *Run) Asked() ident.Scope {
	return ident.EveryIn(cmp.Or(r.Namespace, ident.Any))
}

// Within reports whether the answer covers a namespace.
func (r *Run) Within(namespace string) bool { return r.Namespace == "" || r.Namespace == namespace }

// Weakest is the weakest level of access that the answer lists.
func (r *Run) Weakest() api.Level {
	if r.Conditional {
		return api.Conditional
	}
	return api.Indirect
}

// GraphOptions are those of the graph that answers a question.
func (r *Run) GraphOptions(q Question) graph.Options {
	options := graph.Options{Version: r.KubeVersion, Addons: r.Settings.Addons, Asked: q.Subject, AskedSecrets: q.Secrets, Seen: auditlog.Seen(r.Log)}
	allowlist.Distinguish(r.Settings, &options)
	for _, namespace := range []string{r.Namespace, q.Secrets.Namespace} {
		if namespace != "" && !strings.Contains(namespace, ident.Any) {
			options.Namespaces = append(options.Namespaces, namespace)
		}
	}
	if len(q.Groups) > 0 {
		options.Groups = map[ident.Subject][]string{q.Subject: q.Groups}
	}
	return options
}

// Graph builds the graph that answers a question.
func (r *Run) Graph(m *model.Model, q Question) *graph.Graph {
	return graph.Build(m.Inventory, r.GraphOptions(q))
}

// Expected lays the settings' allowlist over a graph that is compared with none.
func (r *Run) Expected(g *graph.Graph) *allowlist.Access {
	return allowlist.In(g, allowlist.Options{Settings: r.Settings, Today: r.Today})
}

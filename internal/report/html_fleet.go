package report

import (
	"time"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/lists"
)

// htmlFleet is what reports/html/modules/fleet.js shows. It has names and not sentences, so that the filters can be exact.
type htmlFleet struct {
	Clusters    []htmlCluster          `json:"clusters"`
	Differences []api.AccessDifference `json:"differences"`
	Outliers    []htmlOutlier          `json:"outliers"`
	People      []htmlPerson           `json:"people"`
}

type htmlCluster struct {
	Name string `json:"name"`
	// Read is empty for a cluster that was not read.
	Read     string            `json:"read"`
	Complete bool              `json:"complete"`
	Owners   map[string]string `json:"owners"`
}

type htmlOutlier struct {
	Cluster     string `json:"cluster"`
	Fingerprint string `json:"fingerprint"`
}

type htmlPerson struct {
	Subject ident.Subject `json:"subject"`
	Places  []htmlPlace   `json:"places"`
}

type htmlPlace struct {
	Cluster  string          `json:"cluster"`
	Secrets  []ident.Scope   `json:"secrets"`
	More     []ident.Scope   `json:"more"`
	Through  []ident.Subject `json:"through"`
	Expected bool            `json:"expected"`
}

func fleetOf(r *api.Report) *htmlFleet {
	fleet := &htmlFleet{Differences: r.Differences}
	for i := range r.Clusters {
		c := &r.Clusters[i]
		cluster := htmlCluster{Name: c.Name, Complete: c.Complete, Owners: c.Owners}
		if !c.Time.IsZero() {
			cluster.Read = c.Time.UTC().Format(time.DateTime)
		}
		fleet.Clusters = append(fleet.Clusters, cluster)
	}
	fleet.Outliers = lists.Map(r.Outliers, func(o api.Outlier) htmlOutlier { return htmlOutlier{Cluster: o.Cluster, Fingerprint: o.Fingerprint} })
	fleet.People = lists.Map(r.People, func(p api.Person) htmlPerson {
		places := lists.Map(p.Clusters, func(at api.ClusterAccess) htmlPlace {
			return htmlPlace{Cluster: at.Cluster, Secrets: at.Scopes, More: at.More, Through: at.Through, Expected: at.Expected}
		})
		return htmlPerson{Subject: p.Subject, Places: places}
	})
	return fleet
}

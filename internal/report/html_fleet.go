package report

import (
	"time"

	"secret-audit/internal/api"
	"secret-audit/internal/util/lists"
)

// htmlFleet is what reports/html/modules/fleet.js shows. It has names and not sentences, so that the filters can be exact.
type htmlFleet struct {
	Clusters    []htmlCluster    `json:"clusters"`
	Differences []htmlDifference `json:"differences"`
	Outliers    []htmlOutlier    `json:"outliers"`
	People      []htmlPerson     `json:"people"`
}

type htmlCluster struct {
	Name string `json:"name"`
	// Read is empty for a cluster that was not read.
	Read     string            `json:"read"`
	Complete bool              `json:"complete"`
	Owners   map[string]string `json:"owners"`
}

type htmlDifference struct {
	Subject  string   `json:"subject"`
	Clusters []string `json:"clusters"`
	Secrets  []string `json:"secrets"`
	Siblings int      `json:"siblings"`
	Expected bool     `json:"expected"`
	// OnlyDirectly is set where the siblings give the access too, but by a chain.
	OnlyDirectly bool `json:"onlyDirectly"`
}

type htmlOutlier struct {
	Cluster     string `json:"cluster"`
	Fingerprint string `json:"fingerprint"`
}

type htmlPerson struct {
	Subject string      `json:"subject"`
	Places  []htmlPlace `json:"places"`
}

type htmlPlace struct {
	Cluster  string   `json:"cluster"`
	Secrets  []string `json:"secrets"`
	More     []string `json:"more"`
	Through  []string `json:"through"`
	Expected bool     `json:"expected"`
}

func fleetOf(r *api.Report) *htmlFleet {
	fleet := &htmlFleet{}
	for i := range r.Clusters {
		c := &r.Clusters[i]
		cluster := htmlCluster{Name: c.Name, Complete: c.Complete, Owners: c.Owners}
		if !c.Time.IsZero() {
			cluster.Read = c.Time.UTC().Format(time.DateTime)
		}
		fleet.Clusters = append(fleet.Clusters, cluster)
	}
	fleet.Differences = lists.Map(r.Differences, func(d api.AccessDifference) htmlDifference {
		return htmlDifference{
			Subject: d.Subject.String(), Clusters: d.Clusters, Secrets: lists.Strings(d.Secrets),
			Siblings: d.Siblings, Expected: d.Expected, OnlyDirectly: d.OnlyDirectly,
		}
	})
	fleet.Outliers = lists.Map(r.Outliers, func(o api.Outlier) htmlOutlier { return htmlOutlier{Cluster: o.Cluster, Fingerprint: o.Fingerprint} })
	fleet.People = lists.Map(r.People, func(p api.Person) htmlPerson {
		return htmlPerson{Subject: p.Subject.String(), Places: lists.Map(p.Clusters, reachIn)}
	})
	return fleet
}

func reachIn(at api.ClusterAccess) htmlPlace {
	return htmlPlace{
		Cluster:  at.Cluster,
		Secrets:  lists.Strings(at.Scopes),
		More:     lists.Strings(at.More),
		Through:  lists.Strings(at.Through),
		Expected: at.Expected,
	}
}

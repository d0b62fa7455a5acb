package api

import (
	"time"

	"secret-audit/internal/api/ident"
)

// ClusterSummary is one cluster of a fleet.
type ClusterSummary struct {
	Name string `json:"name"`
	// Complete is false when it has any gap, as one that failed, is stale or is missing has.
	Complete bool `json:"complete"`
	// Time is when it was read. It is absent for a cluster that failed or is missing, whose Summary is all zeros.
	Time    time.Time `json:"time,omitzero"`
	Summary Summary   `json:"summary"`
	// Owners has the owner of each of its namespaces, which may be empty.
	Owners map[string]string `json:"-"`
}

// Person is a user or a group, with its reach in each cluster of a fleet where it has any.
type Person struct {
	Subject  ident.Subject   `json:"subject"`
	Clusters []ClusterAccess `json:"clusters"`
}

// ClusterAccess is what a person reaches in one cluster, directly or indirectly.
type ClusterAccess struct {
	Cluster     string `json:"cluster"`
	EverySecret bool   `json:"everySecret"`
	// Namespaces counts those in which it reaches every Secret, and Secrets those that it reaches in all.
	Namespaces int `json:"namespaces"`
	Secrets    int `json:"secrets"`
	// Expected is set when the settings expect all of it.
	Expected bool `json:"expected"`
	// More is what it reaches here and in few of the cluster's siblings, if any.
	More []ident.Scope `json:"more,omitempty"`

	// Scopes is all that it reaches, in order.
	Scopes []ident.Scope `json:"-"`
	// DirectScopes is the part that it reaches directly.
	DirectScopes []ident.Scope `json:"-"`
	// Through lists the groups, and the usernames of a cloud's principal, that give it some of that.
	Through []ident.Subject `json:"-"`
}

// AccessDifference is access that a user or a group has in a few clusters of a fleet, and lacks in most of their siblings.
// A group stands for its members.
type AccessDifference struct {
	Subject  ident.Subject `json:"subject"`
	Clusters []string      `json:"clusters"`
	Secrets  []ident.Scope `json:"secrets"`
	// OnlyDirectly is set where the siblings give it too, but only by a chain of requests.
	OnlyDirectly bool `json:"onlyDirectly,omitzero"`
	// Siblings counts the clusters that lack it, were seen whole and have its namespace. Of several namespaces, the rarest counts.
	Siblings int `json:"siblings"`
	// Expected is set when the settings expect all that the subject reaches in those clusters.
	Expected bool `json:"expected"`
}

// Outlier is a finding that one cluster of a fleet has, and that all its siblings lack.
type Outlier struct {
	Cluster string `json:"cluster"`
	// Fingerprint, Rule, Severity, Object and Message are those of the finding.
	Fingerprint string       `json:"fingerprint"`
	Rule        string       `json:"rule"`
	Severity    Severity     `json:"severity"`
	Object      ident.Object `json:"object"`
	Message     string       `json:"message"`
	// Siblings counts the other clusters that were seen whole and have the finding's namespace.
	Siblings int `json:"siblings"`
}

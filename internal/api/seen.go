package api

import "slices"

// Seen is the record of what a run looked at. Every claim that something is absent, such as "nobody", "unused" or
// "Passed", asks it first. The zero value has seen nothing, and so backs no such claim.
type Seen struct {
	// Complete is false when there is any gap, even an excepted or a tolerated one.
	Complete bool `json:"complete"`
	// Gaps are the parts of the input that were not seen.
	Gaps []Gap `json:"gaps"`
	// NarrowedTo is the namespace that -n narrowed the run to. That is no gap: the answer is complete for that namespace.
	NarrowedTo string `json:"-"`
}

// Topic is a set of the things that an answer makes claims about.
type Topic uint8

// The topics.
const (
	// TopicAccess is who can read which Secret.
	TopicAccess Topic = 1 << iota
	// TopicConsumers is which objects name a Secret.
	TopicConsumers
	// TopicContent is what objects hold, such as a credential in a ConfigMap.
	TopicContent
	// TopicActivity is which requests the audit logs show.
	TopicActivity

	// ClusterTopics are the topics that a cluster's objects answer.
	ClusterTopics = TopicAccess | TopicConsumers | TopicContent
	// AllTopics is every topic.
	AllTopics = ClusterTopics | TopicActivity
)

// BearsOn reports whether what the gap hides could change an answer about any of the topics.
func (g *Gap) BearsOn(topics Topic) bool { return topics&^g.Spares != 0 }

// SetGaps replaces the gaps. Nothing else sets Complete.
func (s *Seen) SetGaps(gaps []Gap) {
	s.Gaps = gaps
	s.Complete = len(gaps) == 0
}

// AddGaps appends gaps.
func (s *Seen) AddGaps(gaps ...Gap) { s.SetGaps(append(s.Gaps, gaps...)) }

// SawAll reports whether the run saw everything that bears on the topics, within the namespace that it was narrowed to.
// It backs a claim about what the run was asked, such as "nobody can read these Secrets".
func (s *Seen) SawAll(topics Topic) bool {
	if len(s.Gaps) == 0 {
		return s.Complete
	}
	return !slices.ContainsFunc(s.Gaps, func(g Gap) bool { return g.BearsOn(topics) })
}

// SawWholeCluster is SawAll for a claim about every namespace, such as "this exception is unused". A narrowed run backs none.
func (s *Seen) SawWholeCluster(topics Topic) bool { return s.NarrowedTo == "" && s.SawAll(topics) }

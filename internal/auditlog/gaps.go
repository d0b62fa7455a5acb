package auditlog

import (
	"maps"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/english"
)

// HoldsEveryRequest reports whether no request of the span can be missing, or be another cluster's. Only then can a
// right be called unused. A bound on memory drops details and never a request, and Record.Exercised judges for each
// resource whether the audit policy records it.
func (l *Log) HoldsEveryRequest() bool {
	return !slices.ContainsFunc(l.Gaps, func(gap api.Gap) bool {
		return gap.Reason != api.LogOverflow && gap.Reason != api.UnloggedReads
	})
}

// ShowsEveryRead reports whether a read that the logs do not show did not happen within their span.
func (l *Log) ShowsEveryRead() bool { return l.Coverage.ShowsSecretReads && len(l.Gaps) == 0 }

// gaps lists what the events, taken together, show to be missing. The reader adds the gaps of single files.
func (agg *Aggregator) gaps(log *Log) []api.Gap {
	const named = 3
	var gaps []api.Gap
	coverage := &log.Coverage
	if coverage.Events == 0 {
		gaps = append(gaps, api.Gap{
			What:   "the audit log",
			Reason: api.PartialLog,
			Why:    "it has no event in the time that --since and --until ask for",
		})
	}
	if !coverage.ShowsSecretReads {
		gaps = append(gaps, api.Gap{
			What:   "reads of Secrets",
			Reason: api.UnloggedReads,
			Why:    "the audit log holds no get or list of any Secret, so it probably does not record them",
			Hint:   "Check the audit policy and the export's filter. GKE needs Data Access logs, and AKS the category kube-audit.",
		})
	}
	if coverage.Unanswered > 0 {
		gaps = append(gaps, api.Gap{
			What:   "the outcomes of requests",
			Reason: api.PartialLog,
			Why:    "the audit log has the start of " + english.Count(coverage.Unanswered, "request") + " bearing on Secrets, and not the end",
			Hint:   "Export the stage ResponseComplete too, or end the span earlier with --until.",
		})
	}
	if len(coverage.Clusters) > 0 {
		gaps = append(gaps, api.Gap{
			What:   "the audit log's cluster",
			Reason: api.MixedLogs,
			Why:    "the events are from " + english.Some(coverage.Clusters, named) + ", so one cluster's span and requests stand in for another's",
			Hint:   "Export one cluster at a time.",
		})
	}
	for _, caller := range slices.Sorted(maps.Keys(agg.overflowed)) {
		gaps = append(gaps, api.Gap{
			What:   "details of the requests of " + ident.User(caller).String(),
			Reason: api.LogOverflow,
			Why:    "it made too many different requests to keep the name, origin and token of each",
			Hint:   "Narrow the span with --since and --until.",
		})
	}
	return gaps
}

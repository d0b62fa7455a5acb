package report

import (
	"fmt"
	"strconv"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// This file has the words for an Impact, which its view and its CSV share.

func impactHeadline(d *api.Impact) string {
	certain, conditional := splitExposed(d)
	count := english.Count(len(certain), "Secret")
	switch {
	case len(certain) == 0 && len(conditional) > 0:
		return d.Target + " may expose " + english.Count(len(conditional), "Secret") + ", on a condition that the input does not show."
	case len(certain) == 0 && len(d.Unnamed)+len(d.UnnamedConditional) == 0 && d.SawAll(api.TopicAccess|api.TopicActivity):
		return d.Target + " leads to no Secret."
	case len(certain) == 0:
		return "Which Secrets " + d.Target + " leads to is unknown: none is named in what was seen."
	case !d.SawAll(api.TopicAccess|api.TopicActivity) || len(d.Unnamed) > 0:
		count = "at least " + count
	}
	counts := map[api.Evidence]int{}
	for i := range certain {
		counts[certain[i].Evidence]++
	}
	var parts []string
	for _, evidence := range api.Evidences {
		if counts[evidence] > 0 && evidence != "" {
			parts = append(parts, fmt.Sprint(counts[evidence], " ", evidenceWords[evidence]))
		}
	}
	headline := joined(": ", d.Target+" exposes "+count, english.List(parts)) + "."
	if len(conditional) > 0 {
		headline += " It may expose " + strconv.Itoa(len(conditional)) + " more, on a condition."
	}
	return headline
}

// splitExposed parts the Secrets that are listed one by one from the conditional ones, which come last and are folded.
func splitExposed(d *api.Impact) (certain, conditional []api.Exposed) {
	return lists.SplitAt(d.Secrets, func(e api.Exposed) bool { return d.FoldConditional && e.IsOnlyConditional() })
}

func exposedCauses(secrets []api.Exposed) []conditionalCause {
	return foldByCondition(lists.Map(secrets, func(e api.Exposed) api.Access { return api.Access{Secrets: e.Scope(), Path: e.Path} }))
}

var evidenceWords = map[api.Evidence]string{
	api.WasRead: "read", api.WasHeld: "held", api.MayBeRead: "possibly read", api.NotSeen: "not read in the logs' span",
}

func unnamedText(d *api.Impact) string {
	reaches := joined(", and ", prefixed("reaches ", scopePhrases(d.Unnamed)), prefixed("may on a condition reach ", scopePhrases(d.UnnamedConditional)))
	return between("It ", reaches, ", and the input may not name them all. Run this on the cluster, or on a snapshot of it.")
}

func scopePhrases(scopes []ident.Scope) string {
	return english.Some(lists.Map(scopes, ident.Scope.Phrase), mostSubjects)
}

// howText is the chain to a Secret, or to its original.
func howText(e *api.Exposed) string {
	if len(e.Path) == 0 {
		return "nothing in the input allows it now"
	}
	if e.CopyOf != (ident.Scope{}) && e.Path[len(e.Path)-1].Secrets == e.CopyOf {
		return chainText(e.Path) + ", of which this is a copy"
	}
	return chainText(e.Path)
}

// sourceText names where a Secret's value comes from, if not from a person.
func sourceText(e *api.Exposed) string {
	if e.Rotate.Object.Name != "" {
		return e.Rotate.Object.String()
	}
	return e.Deployer
}

// splitConsumers parts those that must restart, which come first, from the others.
func splitConsumers(d *api.Impact) (restart, automatic []api.Restart) {
	return lists.SplitAt(d.Consumers, func(r api.Restart) bool { return !r.Restart })
}

func copiesText(e *api.Exposed) string {
	return between("Its value also stands in ", english.List(lists.Strings(e.Copies)), ".")
}

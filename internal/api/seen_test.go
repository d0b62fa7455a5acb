package api

import "testing"

func TestSeenBacksOnlyEarnedClaims(t *testing.T) {
	record := func(narrowedTo string, gaps ...Gap) Seen {
		seen := Seen{NarrowedTo: narrowedTo}
		seen.SetGaps(gaps)
		return seen
	}
	ofLogs := Gap{Spares: ClusterTopics}
	for name, c := range map[string]struct {
		seen Seen
		// access is SawAll for TopicAccess. cluster is SawWholeCluster.
		complete, access, cluster bool
	}{
		"the zero value":              {Seen{}, false, false, false},
		"no gap":                      {record(""), true, true, true},
		"a gap of no known topic":     {record("", Gap{}), false, false, false},
		"a tolerated gap":             {record("", Gap{Tolerated: true}), false, false, false},
		"an excepted gap":             {record("", Gap{Status: Excepted}), false, false, false},
		"a gap of another topic":      {record("", ofLogs), false, true, true},
		"narrowed to that namespace":  {record("prod"), true, true, false},
		"narrowed, and with some gap": {record("prod", ofLogs, Gap{}), false, false, false},
	} {
		got := [...]bool{c.seen.Complete, c.seen.SawAll(TopicAccess), c.seen.SawWholeCluster(TopicAccess)}
		if want := [...]bool{c.complete, c.access, c.cluster}; got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestWhichGapsStopARun(t *testing.T) {
	for name, c := range map[string]struct {
		gap           Gap
		policy        GapPolicy
		verdict       Verdict
		holdsBaseline bool
	}{
		"with no base":                {Gap{}, "", Incomplete, false},
		"new":                         {Gap{Status: New}, ChangedGaps, Incomplete, true},
		"existing":                    {Gap{Status: Existing}, ChangedGaps, Pass, false},
		"existing, where all do":      {Gap{Status: Existing}, AllGaps, Incomplete, false},
		"excepted":                    {Gap{Status: Excepted}, AllGaps, Pass, false},
		"tolerated, with no base":     {Gap{Tolerated: true}, "", Pass, false},
		"tolerated, though it is new": {Gap{Tolerated: true, Status: New}, AllGaps, Pass, false},
	} {
		report := &Report{Header: NewHeader("Report", []Gap{c.gap}), FailOn: High, GapPolicy: c.policy}
		report.Conclude()
		if report.Complete || report.Verdict != c.verdict || report.HasNewGap() != c.holdsBaseline {
			t.Errorf("%s: complete is %t, the verdict %s, and HasNewGap %t", name, report.Complete, report.Verdict, report.HasNewGap())
		}
	}
}

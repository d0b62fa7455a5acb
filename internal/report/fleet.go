package report

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/report/render"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// This file has what a fleet's report shows beyond a scan's: four tables.

const mostClusters = 5

// fleetTable shows only the first rows of a table, unless all were asked for.
func (v *view) fleetTable(heading string, table render.Table, most int) render.Block {
	rows := len(table.Rows)
	if !v.listsAll() && rows > most+1 {
		table.Rows = table.Rows[:most]
	}
	return titled(heading, table, andMore(rows-len(table.Rows), allShowsThem))
}

func cells(texts ...string) []render.Cell {
	return lists.Map(texts, func(words string) render.Cell { return cell(words) })
}

func differenceTable(r *api.Report) render.Table {
	t := render.Table{Header: []string{"Subject", "Can read", "In", "Not in"}}
	for _, d := range r.Differences {
		subject := d.Subject.String()
		if d.Expected {
			subject += " (expected)"
		}
		secrets := someScopes(d.Secrets)
		if d.OnlyDirectly {
			secrets += " directly"
		}
		t.Add(cells(subject, secrets, english.Some(d.Clusters, mostClusters), english.Count(d.Siblings, "other"))...)
	}
	return t
}

func someScopes(scopes []ident.Scope) string {
	const most = 3
	return english.Some(lists.Strings(scopes), most)
}

func clusterTable(r *api.Report) render.Table {
	t := render.Table{Header: []string{"Cluster", "Critical", "High", "Medium", "Low", "New", "Read (UTC)"}}
	for _, c := range r.Clusters {
		row := []string{c.Name, "?", "?", "?", "?", "?", "not read"}
		if s := &c.Summary; !c.Time.IsZero() {
			for i, n := range []int{s.Critical, s.High, s.Medium, s.Low, s.New} {
				row[1+i] = strconv.Itoa(n)
			}
			row[len(row)-1] = c.Time.UTC().Format(time.DateTime)
			if !c.Complete {
				row[len(row)-1] += ", with gaps"
			}
		}
		t.Add(cells(row...)...)
	}
	if !compares(r) {
		t.Drop("New")
	}
	return t
}

func outlierTable(r *api.Report) render.Table {
	t := render.Table{Header: []string{"Cluster", "Severity", "Where", "What"}}
	for _, o := range r.Outliers {
		t.Add(cells(o.Cluster, string(o.Severity), objectText(o.Object), o.Message)...)
	}
	return t
}

func peopleTable(r *api.Report) render.Table {
	t := render.Table{Header: []string{"Subject", "Every Secret in", "Some Secrets in"}}
	for _, p := range r.People {
		var whole, more, part []string
		expected := "(expected)"
		for _, at := range p.Clusters {
			switch {
			case at.EverySecret:
				whole = append(whole, at.Cluster)
			case len(at.More) > 0:
				more = append(more, at.Cluster+" (more: "+someScopes(at.More)+")")
			default:
				part = append(part, at.Cluster)
			}
			if !at.Expected {
				expected = ""
			}
		}
		t.Add(cells(joined(" ", p.Subject.String(), expected), english.Some(whole, mostClusters), english.Some(slices.Concat(more, part), mostClusters))...)
	}
	return t
}

// fleetLine stands for scopeLine, whose counts of readers would have a person once for each cluster.
func fleetLine(r *api.Report) string {
	whole := 0
	for _, p := range r.People {
		if slices.ContainsFunc(p.Clusters, func(at api.ClusterAccess) bool { return at.EverySecret }) {
			whole++
		}
	}
	if whole == 0 {
		return seenText(r)
	}
	return fmt.Sprintf("%s Of the users and groups that can read Secrets, %d can read every Secret of some cluster.", seenText(r), whole)
}

// clustersOf names the clusters of some findings once each.
func clustersOf(findings []*api.Finding) []string {
	return lists.SortedSet(lists.Map(findings, (*api.Finding).Cluster))
}

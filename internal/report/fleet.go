package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"secret-audit/internal/api"
	"secret-audit/internal/util/english"
)

// This file has what a fleet's report shows beyond a scan's: three tables, in a terminal and in Markdown.

const mostClusters = 5

type fleetTable struct {
	title  string
	header []string
	rows   [][]string
	// folded is how many rows are shown unless all are asked for.
	folded int
}

func fleetTables(r *api.Report) []fleetTable {
	return []fleetTable{clusterTable(r), outlierTable(r), peopleTable(r)}
}

func clusterTable(r *api.Report) fleetTable {
	t := fleetTable{title: "Clusters, worst first", header: []string{"Cluster", "Critical", "High", "Medium", "Low", "New", "Read (UTC)"}, folded: 15}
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
		t.rows = append(t.rows, row)
	}
	if !compares(r) {
		column := slices.Index(t.header, "New")
		t.header = slices.Delete(t.header, column, column+1)
		for i := range t.rows {
			t.rows[i] = slices.Delete(t.rows[i], column, column+1)
		}
	}
	return t
}

func outlierTable(r *api.Report) fleetTable {
	t := fleetTable{title: "In one cluster, and in none of its siblings", header: []string{"Cluster", "Severity", "Where", "What"}, folded: 8}
	for _, o := range r.Outliers {
		t.rows = append(t.rows, []string{o.Cluster, string(o.Severity), objectText(o.Object), o.Message})
	}
	return t
}

func peopleTable(r *api.Report) fleetTable {
	t := fleetTable{title: "People and groups, widest first", header: []string{"Subject", "Every Secret in", "Some Secrets in"}, folded: 8}
	for _, p := range r.People {
		var whole, part []string
		expected := "(expected)"
		for _, at := range p.Clusters {
			if at.EverySecret {
				whole = append(whole, at.Cluster)
			} else {
				part = append(part, at.Cluster)
			}
			if !at.Expected {
				expected = ""
			}
		}
		t.rows = append(t.rows, []string{joined(" ", p.Subject.String(), expected), english.Some(whole, mostClusters), english.Some(part, mostClusters)})
	}
	return t
}

func (t *fleetTable) shown(all bool) [][]string {
	if all || len(t.rows) <= t.folded+1 {
		return t.rows
	}
	return t.rows[:t.folded]
}

func (s *screen) fleet(r *api.Report) {
	for _, t := range fleetTables(r) {
		shown := t.shown(s.All || s.wide)
		if len(shown) == 0 {
			continue
		}
		rows := make([][]cell, len(shown))
		for i, row := range shown {
			for _, words := range row {
				rows[i] = append(rows[i], text(words))
			}
		}
		header := make([]string, len(t.header))
		for i, name := range t.header {
			header[i] = strings.ToUpper(name)
		}
		s.blank()
		s.say(bold, "", t.title)
		s.table(gutter, header, rows)
		s.more(len(t.rows) - len(shown))
	}
}

func (p *page) fleet(r *api.Report, all bool) {
	for _, t := range fleetTables(r) {
		shown := t.shown(all)
		head := "### " + t.title + "\n\n| " + strings.Join(t.header, " | ") + " |\n" + strings.Repeat("|---", len(t.header)) + "|"
		p.list(head, len(shown), markdownLimit/4, func(i int) string {
			line := "|"
			for _, words := range shown[i] {
				line += " " + prose(words) + " |"
			}
			return line
		})
		if more := len(t.rows) - len(shown); more > 0 {
			p.line(fmt.Sprintf("\n… and %d more. The JSON output has them all.", more))
		}
	}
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
	var names []string
	for _, f := range findings {
		if f.Cluster() != "" {
			names = append(names, f.Cluster())
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

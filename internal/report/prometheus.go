package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"secret-audit/internal/api"
)

var prometheusFormat = format{
	name:    "prometheus",
	write:   onReport(writePrometheus),
	fits:    is[*api.Report],
	opening: `# HELP secret_audit_`,
}

// gauge is one metric, with a value for each set of labels as it is written.
type gauge struct {
	name, help string
	series     map[string]int64
}

// Printable has left no line break to escape.
var labelEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// add takes names and values in turn. It leaves out an empty value, which Prometheus takes for an absent label anyway.
func (g *gauge) add(n int64, labels ...string) {
	var written []string
	for pair := range slices.Chunk(labels, 2) {
		if pair[1] != "" {
			written = append(written, pair[0]+`="`+labelEscapes.Replace(Printable(pair[1]))+`"`)
		}
	}
	if len(written) == 0 {
		g.series[""] += n
		return
	}
	g.series["{"+strings.Join(written, ",")+"}"] += n
}

// writePrometheus writes the text format. It has no timestamps, which the textfile collector and the Pushgateway refuse.
func writePrometheus(w io.Writer, r *api.Report, _ Options) error {
	var all []*gauge
	declare := func(name, help string) *gauge {
		all = append(all, &gauge{name: "secret_audit_" + name, help: help, series: map[string]int64{}})
		return all[len(all)-1]
	}
	findings := declare("findings", "Findings that are new or existing.")
	news := declare("new_findings", "Findings that the baseline did not have.")
	excepted := declare("excepted_findings", "Findings that an exception accepts.")
	gaps := declare("gaps", "Parts of the input that were not seen, other than those that are tolerated or excepted.")
	readers := declare("cluster_wide_readers", "Subjects that can read every Secret, apart from Kubernetes' own.")
	ran := declare("last_run_timestamp_seconds", "When the audit last ran to its end.")
	clusters := r.Clusters
	if !r.IsFleet() {
		clusters = []api.ClusterSummary{{Summary: r.Summary}}
	}
	// A series that is there at zero tells a quiet night from a missing report.
	for _, c := range clusters {
		for _, severity := range api.Severities {
			news.add(0, "cluster", c.Name, "severity", string(severity))
		}
		gaps.add(0, "cluster", c.Name)
		readers.add(int64(c.Summary.ClusterWideReaders), "cluster", c.Name)
	}
	if r.IsFleet() {
		read := declare("cluster_read_timestamp_seconds", "When a cluster of the fleet was read, or 0 if it could not be.")
		for _, c := range r.Clusters {
			read.add(max(0, c.Time.Unix()), "cluster", c.Name)
		}
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		labels := []string{"cluster", f.Cluster, "owner", f.Owner, "rule", f.Rule, "severity", string(f.Severity)}
		switch {
		case f.Open():
			findings.add(1, labels...)
		case f.Status == api.Excepted:
			excepted.add(1, labels...)
		}
		if f.Status == api.New {
			news.add(1, "cluster", f.Cluster, "severity", string(f.Severity))
		}
	}
	for i := range r.Gaps {
		if g := &r.Gaps[i]; g.Status != api.Excepted && !g.Tolerated {
			gaps.add(1, "cluster", g.Cluster)
		}
	}
	ran.add(r.Time.Unix())

	var text strings.Builder
	for _, g := range all {
		fmt.Fprintf(&text, "# HELP %s %s\n# TYPE %s gauge\n", g.name, g.help, g.name)
		for _, labels := range slices.Sorted(maps.Keys(g.series)) {
			fmt.Fprintf(&text, "%s%s %d\n", g.name, labels, g.series[labels])
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}

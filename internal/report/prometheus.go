package report

import (
	"io"
	"maps"
	"slices"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"

	"secret-audit/internal/api"
)

// gauge is one metric, with a series for each set of labels.
type gauge struct {
	name, help string
	series     map[string]*dto.Metric
}

// add takes names and values in turn. It leaves out an empty value, which Prometheus takes for an absent label anyway.
func (g *gauge) add(n int64, labels ...string) {
	var pairs []*dto.LabelPair
	key := ""
	for pair := range slices.Chunk(labels, 2) {
		if name, value := pair[0], Printable(pair[1]); value != "" {
			pairs = append(pairs, &dto.LabelPair{Name: &name, Value: &value})
			key += name + "\n" + value + "\n"
		}
	}
	sum := g.series[key].GetGauge().GetValue() + float64(n)
	g.series[key] = &dto.Metric{Label: pairs, Gauge: &dto.Gauge{Value: &sum}}
}

func (g *gauge) write(w io.Writer) error {
	family := &dto.MetricFamily{Name: &g.name, Help: &g.help, Type: dto.MetricType_GAUGE.Enum()}
	for _, key := range slices.Sorted(maps.Keys(g.series)) {
		family.Metric = append(family.Metric, g.series[key])
	}
	if len(family.Metric) == 0 {
		return nil
	}
	_, err := expfmt.MetricFamilyToText(w, family)
	return err
}

// writePrometheus writes the text format. It has no timestamps, which the textfile collector and the Pushgateway refuse.
func writePrometheus(w io.Writer, r *api.Report, _ Options) error {
	var all []*gauge
	declare := func(name, help string) *gauge {
		all = append(all, &gauge{name: "secret_audit_" + name, help: help, series: map[string]*dto.Metric{}})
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
	for _, f := range r.Findings {
		labels := []string{"cluster", f.Cluster(), "owner", f.Owner, "rule", f.Rule, "severity", string(f.Severity)}
		switch {
		case f.Open():
			findings.add(1, labels...)
		case f.Status == api.Excepted:
			excepted.add(1, labels...)
		}
		if f.Status == api.New {
			news.add(1, "cluster", f.Cluster(), "severity", string(f.Severity))
		}
	}
	for i := range r.Gaps {
		if g := &r.Gaps[i]; g.Status != api.Excepted && !g.Tolerated {
			gaps.add(1, "cluster", g.Cluster)
		}
	}
	ran.add(r.Time.Unix())

	for _, g := range all {
		if err := g.write(w); err != nil {
			return err
		}
	}
	return nil
}

package report

import (
	"io"
	"maps"
	"slices"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"

	"secret-audit/internal/api"
	"secret-audit/internal/util/lists"
)

// gauge is one metric, with a series for each set of labels.
type gauge struct {
	name, help string
	labels     []string
	series     map[string]*dto.Metric
}

type gauges struct{ findings, newFindings, excepted, gaps, readers, lastRun, clusterRead *gauge }

func newGauges() gauges {
	declare := func(name, help string, labels ...string) *gauge {
		return &gauge{name: "secret_audit_" + name, help: help, labels: labels, series: map[string]*dto.Metric{}}
	}
	ofFinding := []string{"cluster", "owner", "rule", "severity"}
	return gauges{
		findings:    declare("findings", "Findings that are new or existing.", ofFinding...),
		newFindings: declare("new_findings", "Findings that the baseline did not have.", "cluster", "severity"),
		excepted:    declare("excepted_findings", "Findings that an exception accepts.", ofFinding...),
		gaps:        declare("gaps", "Parts of the input that were not seen, other than those that are tolerated or excepted.", "cluster"),
		readers:     declare("cluster_wide_readers", "Subjects that can read every Secret, apart from Kubernetes' own.", "cluster"),
		lastRun:     declare("last_run_timestamp_seconds", "When the audit last ran to its end."),
		clusterRead: declare("cluster_read_timestamp_seconds", "When a cluster of the fleet was read, or 0 if it could not be.", "cluster"),
	}
}

func (g gauges) all() []*gauge {
	return []*gauge{g.findings, g.newFindings, g.excepted, g.gaps, g.readers, g.lastRun, g.clusterRead}
}

// add takes a value for each label. It leaves out an empty value, which Prometheus takes for an absent label anyway.
func (g *gauge) add(n int64, values ...string) {
	var pairs []*dto.LabelPair
	key := ""
	for i, value := range lists.Map(values, Printable) {
		if name := g.labels[i]; value != "" {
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
	metrics := newGauges()
	clusters := r.Clusters
	if !r.IsFleet() {
		clusters = []api.ClusterSummary{{Summary: r.Summary}}
	}
	// A series that is there at zero tells a quiet night from a missing report.
	for _, c := range clusters {
		for _, severity := range api.Severities {
			metrics.newFindings.add(0, c.Name, string(severity))
		}
		metrics.gaps.add(0, c.Name)
		metrics.readers.add(int64(c.Summary.ClusterWideReaders), c.Name)
		if r.IsFleet() {
			metrics.clusterRead.add(max(0, c.Time.Unix()), c.Name)
		}
	}
	for _, f := range r.Findings {
		labels := []string{f.Cluster(), f.Owner, f.Rule, string(f.Severity)}
		switch {
		case f.Open():
			metrics.findings.add(1, labels...)
		case f.Status == api.Excepted:
			metrics.excepted.add(1, labels...)
		}
		if f.Status == api.New {
			metrics.newFindings.add(1, f.Cluster(), string(f.Severity))
		}
	}
	for i := range r.Gaps {
		if g := &r.Gaps[i]; g.Status != api.Excepted && !g.Tolerated {
			metrics.gaps.add(1, g.Cluster)
		}
	}
	metrics.lastRun.add(r.Time.Unix())

	for _, g := range metrics.all() {
		if err := g.write(w); err != nil {
			return err
		}
	}
	return nil
}

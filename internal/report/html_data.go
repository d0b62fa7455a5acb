package report

import (
	"cmp"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/lists"
)

// htmlData is what the page's script reads. Long lists are rows of numbers: first indexes into Texts, then counts or
// indexes into other lists. reports/html/modules/data.js names the columns.
type htmlData struct {
	Compared    bool   `json:"compared"`
	Gate        bool   `json:"gate"`
	Complete    bool   `json:"complete"`
	Conditional bool   `json:"conditional"`
	Expects     bool   `json:"expects"`
	Namespace   string `json:"namespace"`

	Rules    []row       `json:"rules"`
	Addons   []row       `json:"addons"`
	Steps    []row       `json:"steps"`
	Findings []row       `json:"findings"`
	Gained   []row       `json:"gained"`
	Lost     []row       `json:"lost"`
	Graphs   []htmlGraph `json:"graphs"`
	Texts    []string    `json:"texts"`
	// Clusters and Tables are those of a fleet.
	Clusters []string     `json:"clusters"`
	Tables   []fleetTable `json:"tables"`

	texts map[string]int
	steps map[[stepColumns]int]int
}

type row []int

// with appends numbers to a row's texts.
func (r row) with(numbers ...int) row { return append(r, numbers...) }

func (d *htmlData) text(text string) int {
	index, known := d.texts[text]
	if !known {
		index = len(d.Texts)
		d.Texts = append(d.Texts, text)
		d.texts[text] = index
	}
	return index
}

func (d *htmlData) row(texts ...string) row { return lists.Map(texts, d.text) }

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

func scopeName(s ident.Scope) string {
	if s.Name == "" {
		return ""
	}
	return s.String()
}

func dataOf(r *api.Report) *htmlData {
	d := &htmlData{
		Compared:  compares(r),
		Gate:      r.IsGate(),
		Complete:  r.Complete,
		Expects:   len(r.Expected) > 0,
		Namespace: r.Namespace,
		texts:     map[string]int{},
		steps:     map[[stepColumns]int]int{},
	}
	d.Rules = lists.Map(r.Rules, func(rule api.Rule) row { return d.row(rule.ID, rule.Title) })
	d.Addons = lists.Map(r.Addons, func(addon api.Addon) row { return d.row(cmp.Or(addon.Title, addon.Name), addon.Narrow) })
	d.addFindings(r)
	d.Gained = d.changes(r.Gained)
	d.Lost = d.changes(r.Lost)
	if r.IsFleet() {
		d.Clusters = lists.Map(r.Clusters, func(c api.ClusterSummary) string { return c.Name })
		d.Tables = fleetTables(r)
	}
	if r.AccessMap != nil {
		d.Conditional = r.AccessMap.Conditional
		d.Graphs = lists.Map(r.AccessMap.Graphs, d.graph)
	}
	return d
}

const stepColumns = 7

func (d *htmlData) chain(path []api.Step) []int {
	chain := make([]int, len(path))
	for i := range path {
		s := &path[i]
		step := d.row(s.Text, joined(" · ", grantText(&s.Right), s.Location.String()), s.Condition, string(s.Level), s.Setting, subjectName(s.Becomes)).with(s.Omitted)
		index, known := d.steps[[stepColumns]int(step)]
		if !known {
			index = len(d.Steps)
			d.Steps = append(d.Steps, step)
			d.steps[[stepColumns]int(step)] = index
		}
		chain[i] = index
	}
	return chain
}

// addFindings keeps the order of the outline, and numbers its entries, so that the page leads as the terminal does.
func (d *htmlData) addFindings(r *api.Report) {
	number := 0
	for _, status := range statuses {
		for _, s := range outline(r, status, false) {
			for _, e := range s.entries {
				number++
				at := e.place()
				for _, f := range e {
					d.Findings = append(d.Findings, d.finding(r, f, at).with(number).with(d.chain(f.Path)...))
				}
			}
		}
	}
}

func (d *htmlData) finding(r *api.Report, f *api.Finding, cause editSite) row {
	var exception, expired, setting string
	if e := f.Exception; e != nil {
		exception = exceptionText(e)
		if e.State == api.Expired {
			expired = e.Expires
		}
	}
	if cause.Addon != "" {
		setting = joined(" ", cause.Object, cause.Location.String())
	}
	return d.row(
		f.Fingerprint, string(f.Severity), f.Rule, string(f.Status),
		objectText(f.Object), f.Object.Namespace, f.Field, f.Location.String(),
		f.Message, f.Fix, subjectName(f.Subject), scopeName(f.Secrets), string(f.Level),
		f.Cause, cause.Addon, setting, addonOf(&r.Header, f.Addon).Title,
		f.Owner, f.Target, exception, expired,
	)
}

func (d *htmlData) changes(entries []api.Access) []row {
	rows := make([]row, len(entries))
	for i := range entries {
		a := &entries[i]
		rows[i] = d.row(a.Subject.String(), a.Secrets.String(), exceptText(a), string(a.Level), a.Reason, a.Target, strings.Join(a.Members, ", ")).
			with(bit(a.Expected), bit(a.Builtin)).with(d.chain(a.Path)...)
	}
	return rows
}

package report

import (
	"cmp"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/lists"
)

// htmlData is what the page's script reads. reports/html/modules/data.js names the columns of its tables.
type htmlData struct {
	Compared    bool   `json:"compared"`
	Gate        bool   `json:"gate"`
	Complete    bool   `json:"complete"`
	Conditional bool   `json:"conditional"`
	Expects     bool   `json:"expects"`
	Namespace   string `json:"namespace"`

	Rules    htmlTable   `json:"rules"`
	Addons   htmlTable   `json:"addons"`
	Steps    htmlTable   `json:"steps"`
	Findings htmlTable   `json:"findings"`
	Gained   htmlTable   `json:"gained"`
	Lost     htmlTable   `json:"lost"`
	Graphs   []htmlGraph `json:"graphs"`
	Texts    []string    `json:"texts"`
	// Fingerprints has one for each finding. They are random, and would spoil the compression of the other texts.
	Fingerprints []string `json:"fingerprints"`
	// Members and Settings are what has changed beside the cluster's objects.
	Members  htmlTable  `json:"members"`
	Settings []string   `json:"settings"`
	Fleet    *htmlFleet `json:"fleet,omitzero"`

	texts map[string]int
	steps map[[stepColumns]int]int
}

// text gives the index of a text in Texts, and adds it if it is new.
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
	for i := range r.Rules {
		d.Rules.add(d.row(r.Rules[i].ID, r.Rules[i].Title))
	}
	for _, addon := range r.Addons {
		d.Addons.add(d.row(addon.Title, addon.Narrow))
	}
	d.addFindings(r)
	d.Gained = d.changes(r.Gained)
	d.Lost = d.changes(r.Lost)
	d.Settings = lists.Map(r.SettingsChanges, settingsLine)
	for _, change := range r.MemberChanges {
		add := func(verb string, names []string) {
			for _, name := range names {
				d.Members.add(d.row(ident.User(name).String(), verb, change.Group.String(), change.Target))
			}
		}
		add("joined", change.Joined)
		add("left", change.Left)
	}
	if r.IsFleet() {
		d.Fleet = fleetOf(r)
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
			index = len(d.steps)
			d.Steps.add(step)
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
				through := e.place().addon
				for _, f := range e {
					d.Findings.add(d.finding(r, f, through).with(number), d.chain(f.Path)...)
					d.Fingerprints = append(d.Fingerprints, f.Fingerprint)
				}
			}
		}
	}
}

// finding is also given the title of the add-on whose setting is the cause, if any.
func (d *htmlData) finding(r *api.Report, f *api.Finding, through string) row {
	var exception, expired string
	if e := f.Exception; e != nil {
		exception = exceptionText(e)
		if e.State == api.Expired {
			expired = e.Expires
		}
	}
	return d.row(
		string(f.Severity), f.Rule, string(f.Status),
		objectText(f.Object), namespaceOf(f), f.Field, f.Location.String(),
		f.Message, f.Fix, subjectName(f.Subject), scopeName(f.Secrets), string(f.Level),
		f.Cause, through, addonOf(&r.Header, f.Addon).Title,
		f.Owner, f.Target, exception, expired,
	)
}

// namespaceOf is the one namespace that a finding belongs to, sought in the order in which its owner is.
func namespaceOf(f *api.Finding) string {
	switch {
	case f.Object.Kind == "Namespace" && f.Object.Group == "":
		return f.Object.Name
	case f.Secrets.Namespace == ident.Any:
		return cmp.Or(f.Object.Namespace, f.Subject.Namespace)
	}
	return cmp.Or(f.Object.Namespace, f.Secrets.Namespace, f.Subject.Namespace)
}

func (d *htmlData) changes(entries []api.Access) (table htmlTable) {
	for i := range entries {
		a := &entries[i]
		texts := d.row(a.Subject.String(), a.Secrets.String(), exceptText(a), string(a.Level), a.Reason, a.Target, strings.Join(a.Members, ", "))
		table.add(texts.with(bit(a.Expected), bit(a.Builtin)), d.chain(a.Path)...)
	}
	return table
}

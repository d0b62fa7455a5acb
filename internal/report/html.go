package report

import (
	"crypto/sha256"
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"strings"

	"secret-audit/internal/result"
	"secret-audit/reports"
)

// htmlPage is what the template shows at once. The script draws the rest from Data, a screenful at a time.
type htmlPage struct {
	*result.Report
	Headline, Scope, Change, Config string
	Tiles                           []htmlTile
	First                           htmlList[htmlEntry]
	Stock                           *htmlStock
	Resolved                        htmlList[*result.Finding]
	GainedList, LostList            htmlList[result.Access]
	Data                            htmlData
	Style                           template.CSS
	Script                          template.JS
	Policy                          string
}

type htmlTile struct {
	Severity result.Severity
	Count    int
}

type htmlList[T any] struct {
	Items []T
	More  int
}

func firstOf[T any](items []T) htmlList[T] {
	const shown = 25
	return htmlList[T]{Items: items[:min(len(items), shown)], More: max(0, len(items)-shown)}
}

// htmlData holds each text once, and rows of indexes into Texts. reports/html/report.js names the columns.
type htmlData struct {
	Texts      []string `json:"texts"`
	Findings   [][]int  `json:"findings"`
	Access     [][]int  `json:"access"`
	Steps      [][]int  `json:"steps"`
	Namespaces []int    `json:"namespaces"`
	Secrets    [][]int  `json:"secrets"`
	Omitted    [][]int  `json:"omitted"`

	texts map[string]int
	steps map[[5]int]int
}

func (d *htmlData) row(texts ...string) []int {
	row := make([]int, len(texts))
	for i, text := range texts {
		index, known := d.texts[text]
		if !known {
			index = len(d.Texts)
			d.Texts = append(d.Texts, Printable(text))
			d.texts[text] = index
		}
		row[i] = index
	}
	return row
}

func (d *htmlData) chain(path []result.Step) []int {
	chain := make([]int, len(path))
	for i := range path {
		s := &path[i]
		step := d.row(result.Sentence(path[i:i+1]), joined(" · ", grantText(&s.Right), s.Location.String()), s.Condition, string(s.Level), s.Setting)
		index, known := d.steps[[5]int(step)]
		if !known {
			index = len(d.Steps)
			d.Steps = append(d.Steps, step)
			d.steps[[5]int(step)] = index
		}
		chain[i] = index
	}
	return chain
}

func dataOf(r *result.Report) htmlData {
	d := htmlData{texts: map[string]int{}, steps: map[[5]int]int{}, Findings: [][]int{}, Access: [][]int{}, Steps: [][]int{}, Secrets: [][]int{}, Omitted: [][]int{}}
	for _, f := range slices.Concat(inOrder(r, result.New), inOrder(r, result.Existing), inOrder(r, result.Excepted), inOrder(r, result.Resolved)) {
		exception := ""
		if f.Exception != nil {
			exception = exceptionText(f.Exception)
		}
		d.Findings = append(d.Findings, append(d.row(string(f.Severity), f.Rule, string(f.Status), objectText(f.Object), f.Field,
			joined(" ", f.Location.String(), bracketed(f.Target)), f.Message, f.Fix, f.Fingerprint, exception, addonOf(&r.Header, f.Addon).Title), d.chain(f.Path)...))
	}
	for i := range r.AccessMap.Access {
		a := &r.AccessMap.Access[i]
		d.Access = append(d.Access, append(d.row(subjectText(a), a.Secrets.Namespace, a.Secrets.Name, string(a.Level),
			map[bool]string{true: "built in"}[a.Builtin], addonOf(&r.Header, a.Addon).Title), d.chain(a.Path)...))
		if n := r.AccessMap.Omitted[a.Subject]; n > 0 && (i == 0 || r.AccessMap.Access[i-1].Subject != a.Subject) {
			d.Omitted = append(d.Omitted, append(d.row(subjectText(a)), n))
		}
	}
	d.Namespaces = d.row(slices.Compact(slices.Sorted(slices.Values(r.AccessMap.Namespaces)))...)
	for _, secret := range r.AccessMap.Secrets {
		d.Secrets = append(d.Secrets, d.row(secret.Namespace, secret.Name))
	}
	return d
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func writeHTML(w io.Writer, r *result.Report, _ Options) error {
	layout, err := template.New("report").Funcs(template.FuncMap{
		"text": Printable, "chain": chainText, "object": objectText, "affects": affectsText, "takes": takesText,
		"gap": gapText, "exception": exceptionText, "subject": subjectText, "secrets": secretsText, "spans": spans,
	}).Parse(reports.Page)
	if err != nil {
		return err
	}
	// A browser hashes a script with its line ends as LF, whatever a checkout has made of them.
	style, script := strings.ReplaceAll(reports.Style, "\r", ""), strings.ReplaceAll(reports.Script, "\r", "")
	page := htmlPage{
		Report: r, Headline: headline(r), Scope: scopeLine(r), Config: configLine(r), Data: dataOf(r), GainedList: firstOf(r.Gained), LostList: firstOf(r.Lost),
		Style: template.CSS(style), Script: template.JS(script), //nolint:gosec // Both are embedded files of ours.
		Policy: "default-src 'none'; base-uri 'none'; form-action 'none'; style-src " + digest(style) + "; script-src " + digest(script),
	}
	for i, n := range severityCounts(&r.Summary) {
		page.Tiles = append(page.Tiles, htmlTile{result.Severities[i], n})
	}
	page.First, page.Stock = leadingEntries(r)
	if compares(r) {
		page.Change = changeLine(r)
		page.Resolved = firstOf(inOrder(r, result.Resolved))
	}
	return layout.Execute(w, page)
}

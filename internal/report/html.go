package report

import (
	"crypto/sha256"
	"encoding/base64"
	"html/template"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/api"
	"secret-audit/reports"
)

// htmlPage is what the template shows. The script draws the rest from the data, and without it the page is a summary.
type htmlPage struct {
	*api.Report
	Headline, Scope, Change, Config string
	ConfigLines, ExpectedLines      []string
	Tiles                           []htmlTile
	First                           htmlFirst
	Stock                           *htmlStock
	Style                           template.CSS
	Script                          template.JS
	Policy                          string
}

type htmlTile struct {
	Severity api.Severity
	Count    int
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func writeInteractivePage(w io.Writer, r *api.Report) error {
	layout, err := template.New("report").Funcs(template.FuncMap{
		"text": Printable, "chain": chainText, "gap": gapText, "exception": exceptionText, "spans": spans,
	}).Parse(reports.Page)
	if err != nil {
		return err
	}
	// A browser hashes a text with its line ends as LF, whatever a checkout has made of them.
	style := strings.ReplaceAll(reports.Style, "\r", "")
	script := strings.ReplaceAll(reports.Script, "\r", "")
	page := htmlPage{
		Report:        r,
		Headline:      headline(r),
		Scope:         scopeLine(r),
		Config:        configLine(r),
		ConfigLines:   expectedChanges(r),
		ExpectedLines: idleExpectations(r, true),
		Style:         template.CSS(style), //nolint:gosec // It is made of embedded files of ours.
		Script:        template.JS(script), //nolint:gosec // So is this.
		Policy:        "default-src 'none'; base-uri 'none'; form-action 'none'; style-src " + digest(style) + "; script-src " + digest(script),
	}
	for i, n := range severityCounts(&r.Summary) {
		page.Tiles = append(page.Tiles, htmlTile{api.Severities[i], n})
	}
	page.First, page.Stock = leadingEntries(r)
	if compares(r) {
		page.Change = changeLine(r)
	}
	if err := layout.Execute(w, page); err != nil {
		return err
	}
	// The data can run to tens of megabytes, which a template would hold twice more.
	if _, err := io.WriteString(w, `<script id="data" type="application/json">`); err != nil {
		return err
	}
	if err := json.MarshalWrite(w, dataOf(r), jsontext.EscapeForHTML(true), jsontext.AllowInvalidUTF8(true)); err != nil {
		return err
	}
	_, err = io.WriteString(w, "</script>\n</body>\n</html>\n")
	return err
}

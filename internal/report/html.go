package report

import (
	"bufio"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/api"
	"secret-audit/internal/report/render"
	"secret-audit/reports"
)

// htmlPage is what the template shows. The script draws the rest from the data, and without it the page is a summary.
type htmlPage struct {
	*api.Report
	Headline, Scope, Change, Config string
	ConfigLines, ExpectedLines      []string
	Tiles                           []htmlTile
	Leading                         template.HTML
	Style                           template.CSS
	Script                          template.JS
	Policy                          string
}

type htmlTile struct {
	Severity api.Severity
	Count    int
}

func writeInteractivePage(w io.Writer, r *api.Report) error {
	layout, err := template.New("report").Funcs(template.FuncMap{
		"text": Printable, "gap": gapText, "exception": exceptionText,
	}).Parse(reports.Page)
	if err != nil {
		return err
	}
	summary, err := render.HTMLFragment(leadingEntries(r))
	if err != nil {
		return err
	}
	style, styleHash := render.Inline(reports.Style)
	script, scriptHash := render.Inline(reports.Script)
	page := htmlPage{
		Report:        r,
		Headline:      headline(r),
		Scope:         scopeLine(r),
		Change:        changeLine(r),
		Leading:       summary,
		Config:        configLine(r),
		ConfigLines:   expectedChanges(r),
		ExpectedLines: idleExpectations(r, true),
		Style:         template.CSS(style), //nolint:gosec // It is made of embedded files of ours.
		Script:        template.JS(script), //nolint:gosec // So is this.
		Policy:        render.ContentPolicy + "; style-src " + styleHash + "; script-src " + scriptHash,
	}
	for i, n := range severityCounts(&r.Summary) {
		page.Tiles = append(page.Tiles, htmlTile{api.Severities[i], n})
	}
	if err := layout.Execute(w, page); err != nil {
		return err
	}
	// The data can run to tens of megabytes, which a template would hold twice more.
	if err := writeData(w, dataOf(r)); err != nil {
		return err
	}
	_, err = io.WriteString(w, "</script>\n</body>\n</html>\n")
	return err
}

// mostPlainData is the size up to which the page's data is left as text, so that grep and a scanner for credentials can read it.
const mostPlainData = 1 << 20

// writeData opens the element that reports/html/modules/rows.js reads, and fills it.
func writeData(w io.Writer, data *htmlData) error {
	writeText := func(enc *jsontext.Encoder, text string) error {
		return enc.WriteToken(jsontext.String(Printable(text)))
	}
	// The script takes a subject, a scope or a place as one text.
	writeName := func(enc *jsontext.Encoder, name fmt.Stringer) error { return writeText(enc, name.String()) }
	printable := json.WithMarshalers(json.JoinMarshalers(json.MarshalToFunc(writeText), json.MarshalToFunc(writeName)))
	// The text of a large cluster runs to tens of megabytes, so it is compressed as it is made.
	source, sink := io.Pipe()
	defer source.Close() //nolint:errcheck // It cannot fail, and ends the encoding where a write has failed.
	go func() {
		sink.CloseWithError(json.MarshalWrite(sink, data, printable, json.Deterministic(true), jsontext.EscapeForHTML(true)))
	}()
	text := bufio.NewReaderSize(source, mostPlainData+1)
	switch start, err := text.Peek(mostPlainData + 1); {
	case errors.Is(err, io.EOF):
		_, err := fmt.Fprintf(w, `<script id="data" type="application/json">%s`, start)
		return err
	case err != nil:
		return err
	}
	if _, err := io.WriteString(w, `<script id="data" type="application/gzip">`); err != nil {
		return err
	}
	encoder := base64.NewEncoder(base64.StdEncoding, w)
	compressor := gzip.NewWriter(encoder)
	_, err := text.WriteTo(compressor)
	return errors.Join(err, compressor.Close(), encoder.Close())
}

// leadingEntries shows the first causes of the new findings. A rule has only a few, so that one rule does not hide the others.
func leadingEntries(r *api.Report) render.Block {
	const most, mostOfARule = 10, 5
	var shown, folded []section
	hidden := 0
	for _, s := range outline(r, api.New, true) {
		if s.folded {
			folded = append(folded, s)
			continue
		}
		for i, e := range s.entries {
			if len(shown) == most || i >= mostOfARule || !compares(r) && !e.lead().Severity.AtLeast(api.Medium) {
				hidden += len(e)
			} else {
				shown = append(shown, section{entries: []entry{e}})
			}
		}
	}
	heading := "What to look at first"
	if compares(r) {
		heading = "New findings"
	}
	if shown = append(shown, folded...); len(shown) == 0 {
		return nil
	}
	return titled(heading, new(view).listed(r, shown), andMore(hidden, "."))
}

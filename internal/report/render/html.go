package render

import (
	"crypto/sha256"
	"encoding/base64"
	"html/template"
	"io"
	"reflect"
	"strings"
	"sync"

	"secret-audit/reports"
)

// templates has one for the page, and one named "blocks".
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"text": Printable,
		"runs": Blocks.runs,
		"kind": func(block Block) string { return reflect.TypeOf(block).Name() },
		// table finds the table of a Signed section.
		"table": func(body Blocks) Block { return body[len(body)-1] },
	}).Parse(reports.ReviewPage))
})

// HTMLFragment renders a block for a page that has a template of its own.
func HTMLFragment(block Block) (template.HTML, error) {
	var out strings.Builder
	err := templates().ExecuteTemplate(&out, "blocks", Blocks{block})
	return template.HTML(out.String()), err //nolint:gosec // The template has escaped it.
}

// HTML writes a page that is all in the markup and has no script, so that it prints whole.
func HTML(w io.Writer, page Page) error {
	style, hash := Inline(reports.ReviewStyle)
	return templates().Execute(w, struct {
		Page
		Style  template.CSS
		Policy string
	}{page, template.CSS(style), ContentPolicy + "; style-src " + hash}) //nolint:gosec // The style is an embedded file of ours.
}

// ContentPolicy is the start of a Content-Security-Policy that lets a page load and send nothing.
const ContentPolicy = "default-src 'none'; base-uri 'none'; form-action 'none'"

// Inline gives a style or script as a page holds it, and the hash by which the page's policy allows it.
func Inline(source string) (text, hash string) {
	// A browser hashes a text with its line ends as LF, whatever a checkout has made of them.
	text = strings.ReplaceAll(source, "\r", "")
	sum := sha256.Sum256([]byte(text))
	return text, "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

package report

import (
	"html/template"
	"io"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/reports"
)

// reviewPage is all in the markup and has no script, so that it prints whole.
type reviewPage struct {
	*reviewLayout
	Title, FoldedTitle, FoldedRemark string
	GapLines                         []string
	Style                            template.CSS
	Policy                           string
}

func writeReviewHTML(w io.Writer, doc api.Document, options Options) error {
	r, _ := doc.(*api.Review) // fits has checked it.
	layout, err := template.New("review").Funcs(template.FuncMap{
		"text": Printable, "chain": chainText, "secrets": secretsText, "spans": spans,
	}).Parse(reports.ReviewPage)
	if err != nil {
		return err
	}
	style := strings.ReplaceAll(reports.ReviewStyle, "\r", "") // A browser hashes it with LF.
	return layout.Execute(w, reviewPage{
		reviewLayout: layOutReview(r, &options),
		Title:        reviewTitle,
		FoldedTitle:  foldedTitle,
		FoldedRemark: foldedRemark,
		GapLines:     gapLines(r, true),
		Style:        template.CSS(style), //nolint:gosec // It is an embedded file of ours.
		Policy:       "default-src 'none'; base-uri 'none'; form-action 'none'; style-src " + digest(style),
	})
}

package report

import (
	"io"

	"secret-audit/internal/api"
)

const madeBy = "Written by kubectl secret-audit."

// The formats for people.
var (
	tableFormat = format{name: "table", write: writeTerminal(false), fits: anything, trailer: "\n" + madeBy + "\n"}
	wideFormat  = format{name: "wide", write: writeTerminal(true), fits: anything, trailer: "\n" + madeBy + "\n"}

	markdownFormat = format{
		name:    "markdown",
		write:   folded(false, writeMarkdown),
		fits:    oneOf(is[*api.Report], hasChains, is[*api.Review], is[*api.Impact], is[*api.Activity], is[*api.Catalogue]),
		opening: `## Secret audit|# Access review of Kubernetes Secrets`,
		trailer: "\n<!-- " + madeBy + " -->\n",
	}
	htmlFormat = format{
		name:      "html",
		write:     writeHTML,
		fits:      oneOf(is[*api.Report], is[*api.Review]),
		opening:   `<!doctype html>(?s:.*)<title>(Secret audit|Access review): `,
		extension: ".html",
	}
)

func writeTerminal(wide bool) writer { return folded(wide, writeTable(wide)) }

func folded(wide bool, write writer) writer {
	return func(w io.Writer, doc api.Document, options Options) error {
		return write(w, gathered(doc, api.Fold{Builtin: !options.Builtin, Addons: !options.Addons, Long: !wide}), options)
	}
}

// writeHTML writes a report as a page that answers questions, and any other document as one to print.
func writeHTML(w io.Writer, doc api.Document, options Options) error {
	if r, isReport := doc.(*api.Report); isReport {
		return writeInteractivePage(w, r)
	}
	return writeReviewHTML(w, doc, options)
}

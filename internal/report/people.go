package report

import (
	"io"

	"secret-audit/internal/api"
	"secret-audit/internal/report/render"
)

// writeHTML writes a report as a page that answers questions, and any other document as one to print.
func writeHTML(w io.Writer, doc api.Document, options Options) error {
	if r, isReport := doc.(*api.Report); isReport {
		return writeInteractivePage(w, r)
	}
	return forPeople(medium{paper: true}, render.HTML)(w, doc, options)
}

// forPeople makes a format's writer from its medium and its renderer.
func forPeople(m medium, renderer func(io.Writer, render.Page) error) writer {
	return func(w io.Writer, doc api.Document, options Options) error {
		v := view{options, m}
		return renderer(w, v.page(v.gathered(doc)))
	}
}

func writeTerminal(wide bool) writer {
	return func(w io.Writer, doc api.Document, options Options) error {
		if is[*api.RuleInputs](doc) {
			return writeJSON(w, doc, options)
		}
		v := view{options, medium{screen: true, wide: wide}}
		doc = v.gathered(doc)
		terminal := render.Terminal{Width: options.Width, Colour: options.Colour, Wrapper: render.NewWrapper(namesIn(doc))}
		return terminal.Write(w, v.page(doc))
	}
}

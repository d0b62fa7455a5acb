// Package reports embeds the parts of the HTML pages.
package reports

import _ "embed"

// The report's template, and the style and script that it inlines. `make update` bundles those two from html/styles
// and html/modules, so that building the program needs no JavaScript tool.
var (
	//go:embed html/report.html
	Page string
	//go:embed html/bundle.css
	Style string
	//go:embed html/bundle.js
	Script string
)

// The template of the access review, and the style that it inlines.
var (
	//go:embed review/review.html
	ReviewPage string
	//go:embed review/review.css
	ReviewStyle string
)

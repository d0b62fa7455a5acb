package report

import (
	"slices"

	"secret-audit/internal/api"
)

// gathered puts into who-can's list the entries that a format shows. JSON and CSV take all, and stream them instead.
func gathered(doc api.Document, format string, options *Options) api.Document {
	list, ok := doc.(*api.AccessList)
	if !ok {
		return doc
	}
	var fold api.Fold
	switch format {
	case "json", "csv":
		return doc
	case "table", "markdown":
		fold = api.Fold{Builtin: !options.Builtin, Addons: !options.Addons, Long: true}
	case "wide":
		fold = api.Fold{Builtin: !options.Builtin, Addons: !options.Addons}
	case "dot", "mermaid":
		fold = api.Fold{Builtin: !options.Builtin}
	}
	whole := *list
	whole.Access = slices.Concat(slices.Collect(list.Entries(fold))...)
	whole.Readers = nil
	return &whole
}

package report

import (
	"slices"
	"strconv"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/report/render"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// A longer list is no longer read before it is pasted, and would push other causes out of the comment.
const longestPaste = 8000

// toPaste is the block of settings with which an entry would stop failing the gate.
func toPaste(r *api.Report, e entry) render.Block {
	var exceptions []api.Exception
	for _, f := range lists.Filter(e, r.Blocks) {
		exceptions = append(exceptions, f.Accepting...)
	}
	if len(exceptions) == 0 {
		return nil
	}
	lines := []string{"exceptions:"}
	size := 0
	for i := range exceptions {
		line := "  - " + exceptionYAML(&exceptions[i])
		if slices.Contains(lines, line) {
			continue
		}
		if size += len(line); size > longestPaste {
			return say("Accepting this takes " + english.Count(len(exceptions), "exception") + ", which is too much to show. The JSON output has every name.")
		}
		lines = append(lines, line)
	}
	return render.Blocks{say("Or accept it:"), render.Listing{Language: "yaml", Lines: lines}}
}

// exceptionYAML is one line. Go's escapes are YAML's too, so no name can end its string, its line or the block.
func exceptionYAML(e *api.Exception) string {
	var fields []string
	add := func(key, value string) {
		if value != "" {
			fields = append(fields, key+": "+strconv.Quote(value))
		}
	}
	add("rule", e.Rule)
	add("subject", e.Subject)
	add("object", e.Object)
	add("field", e.Field)
	if e.Secrets != nil {
		fields = append(fields, yamlList("secrets", e.Secrets))
	}
	add("reason", "TODO: say why")
	line := "{" + strings.Join(fields, ", ") + "}"
	// The settings have no way to write a plain star.
	if strings.Contains(e.Subject+e.Object+e.Field, "*") {
		line += " # Take care: * matches any text."
	}
	return line
}

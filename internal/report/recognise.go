package report

import (
	"io"
	"path/filepath"
	"regexp"
)

// signature tells a file that this tool wrote in some format from any other file, which must not be replaced.
type signature struct {
	// opening matches the start of such a file.
	opening *regexp.Regexp
	// trailer is added to the end of a file, in a format whose documents have no opening in common.
	trailer string
	// extension is set for a format in which a line of plain words is no document. Such a line in a file of that
	// extension is a placeholder, as pipelines leave one for a step that may fail.
	extension string
}

const madeBy = "Written by kubectl secret-audit."

var signatures = map[string]signature{
	"table":        {trailer: "\n" + madeBy + "\n"},
	"wide":         {trailer: "\n" + madeBy + "\n"},
	"json":         {opening: starts(`\{\s*"apiVersion":\s*"secret-audit/`), extension: ".json"},
	"yaml":         {opening: starts(`apiVersion: secret-audit/`)},
	"csv":          {opening: starts(`severity,rule,status,|subject,namespace,secret,|owner,namespace,secret,|step,kind,namespace,|list,subject,by,`)},
	"markdown":     {opening: starts(`## Secret audit|# Access review of Kubernetes Secrets`), trailer: "\n<!-- " + madeBy + " -->\n"},
	"html":         {opening: starts(`<!doctype html>(?s:.*)<title>(Secret audit|Access review): `), extension: ".html"},
	"sarif":        {opening: starts(`\{(?s:.*)"name": "kubectl secret-audit"`), extension: ".sarif"},
	"junit":        {opening: starts(`<\?xml.*\s*<testsuites>\s*<testsuite name="secret-audit"`), extension: ".xml"},
	"gitlab":       {opening: starts(`\[\s*(\]\s*$|\{\s*"description": .*\s*"check_name": )`), extension: ".json"},
	"policyreport": {opening: starts(`apiVersion: wgpolicyk8s.io/(?s:.*)managed-by: secret-audit`)},
	"prometheus":   {opening: starts(`# HELP secret_audit_`)},
	"dot":          {opening: starts(`digraph access \{\s*rankdir=LR;`)},
	"mermaid":      {opening: starts(`flowchart LR\s*(n0\W|$)`)},
}

func starts(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)`) }

var placeholder = regexp.MustCompile(`^[A-Za-z .]{0,80}\r?\n?$`)

// IsEarlierOutput reports whether a file is one that this tool wrote in a format, so that a run may replace it.
func IsEarlierOutput(format, name string, content *io.SectionReader) bool {
	const longestOpening = 16 << 10
	sign := signatures[format]
	// A file that cannot be read matches nothing.
	start, _ := io.ReadAll(io.LimitReader(content, longestOpening))
	trailerSize := int64(len(sign.trailer))
	end, _ := io.ReadAll(io.NewSectionReader(content, max(0, content.Size()-trailerSize), trailerSize))

	hasOpening := sign.opening != nil && sign.opening.Match(start)
	hasTrailer := sign.trailer != "" && string(end) == sign.trailer
	isPlaceholder := sign.extension != "" && filepath.Ext(name) == sign.extension && len(start) > 0 && placeholder.Match(start)
	return hasOpening || hasTrailer || isPlaceholder
}

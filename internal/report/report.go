// Package report writes a result in each output format. Users' text stays text in all of them.
package report

import (
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/report/render"
	"secret-audit/internal/util/lists"
	"secret-audit/internal/util/shell"
)

// Options are what a format may depend on beside the document.
type Options struct {
	// Width is the terminal's, or 0 where lines may be of any length.
	Width  int
	Colour bool
	// All opens everything that is folded. Builtin opens only Kubernetes' own identities, and Addons only add-ons' own accounts.
	All, Builtin, Addons bool
	// InputFlags are those that chose the input, for a command that is advised.
	InputFlags []string
	// RepoPath turns a file's name into its path from the root of its repository.
	RepoPath func(file string) string
	// ToFile is set where the output is a file, which a later run must be able to recognise.
	ToFile bool
}

// Command is a command line of this tool, on the same input.
func (o *Options) Command(words ...string) string {
	return shell.Command(slices.Concat([]string{"kubectl", "secret-audit"}, words, o.InputFlags)...)
}

type writer func(io.Writer, api.Document, Options) error

// format is one value of -o.
type format struct {
	name  string
	write writer
	// fits tells the documents that the format makes sense for.
	fits func(api.Document) bool

	// The other fields tell a file in this format that this tool wrote from any other file, which must not be replaced.

	// opening is a regular expression for the start of such a file.
	opening string
	// trailer is added to the end of a file, in a format whose documents have no opening in common.
	trailer string
	// extension is set for a format in which a line of plain words is no document. Such a line in a file of that
	// extension is a placeholder, as pipelines leave one for a step that may fail.
	extension string
}

const madeBy = "Written by kubectl secret-audit."

var formats = []format{
	{name: "table", write: writeTerminal(false), fits: anything, trailer: "\n" + madeBy + "\n"},
	{name: "wide", write: writeTerminal(true), fits: anything, trailer: "\n" + madeBy + "\n"},
	{name: "json", write: writeJSON, fits: anything, extension: ".json", opening: `\{\s*"apiVersion":\s*"secret-audit/`},
	{name: "yaml", write: writeYAML, fits: anything, opening: `apiVersion: secret-audit/`},
	{
		name: "csv", write: writeCSV, fits: hasRows,
		opening: `severity,rule,status,|subject,namespace,secret,|owner,namespace,secret,|step,kind,namespace,|list,subject,by,`,
	},
	{
		name: "markdown", write: forPeople(medium{}, render.Markdown), fits: oneOf(hasRows, is[*api.Catalogue]),
		opening: `## Secret audit|# Access review of Kubernetes Secrets`, trailer: "\n<!-- " + madeBy + " -->\n",
	},
	{
		name: "html", write: writeHTML, fits: oneOf(is[*api.Report], is[*api.Review]),
		extension: ".html", opening: `<!doctype html>(?s:.*)<title>(Secret audit|Access review): `,
	},
	ofReports("sarif", writeSARIF, ".sarif", `\{(?s:.*)"name": "kubectl secret-audit"`),
	ofReports("junit", writeJUnit, ".xml", `<\?xml.*\s*<testsuites>\s*<testsuite name="secret-audit"`),
	ofReports("gitlab", writeGitLab, ".json", `\[\s*(\]\s*$|\{\s*"description": .*\s*"check_name": )`),
	ofReports("policyreport", writePolicyReports, "", `apiVersion: wgpolicyk8s.io/(?s:.*)managed-by: secret-audit`),
	ofReports("prometheus", writePrometheus, "", `# HELP secret_audit_`),
	{name: "dot", write: writeDot, fits: hasChains, opening: `digraph access \{\s*rankdir=LR;`},
	{name: "mermaid", write: writeMermaid, fits: hasChains, opening: `flowchart LR\s*(n0\W|$)`},
}

// Formats names the formats that make sense for a document of that type.
func Formats(doc api.Document) []string {
	fitting := lists.Filter(formats, func(f format) bool { return f.fits(doc) })
	return lists.Map(fitting, func(f format) string { return f.name })
}

// Write writes a document.
func Write(w io.Writer, name string, doc api.Document, options Options) error {
	for _, f := range formats {
		if f.name == name && f.fits(doc) {
			options.Builtin = options.Builtin || options.All
			options.Addons = options.Addons || options.All
			if err := f.write(w, doc, options); err != nil || !options.ToFile {
				return err
			}
			_, err := io.WriteString(w, f.trailer)
			return err
		}
	}
	return fmt.Errorf("the format must be one of %s", strings.Join(Formats(doc), ", "))
}

var placeholder = regexp.MustCompile(`^[A-Za-z .]{0,80}\r?\n?$`)

// IsEarlierOutput reports whether a file is one that this tool wrote in a format, so that a run may replace it.
func IsEarlierOutput(formatName, fileName string, content *io.SectionReader) bool {
	const longestOpening = 16 << 10
	i := slices.IndexFunc(formats, func(f format) bool { return f.name == formatName })
	if i < 0 {
		return false
	}
	f := formats[i]
	// A file that cannot be read matches nothing.
	start, _ := io.ReadAll(io.LimitReader(content, longestOpening))
	trailerSize := int64(len(f.trailer))
	end, _ := io.ReadAll(io.NewSectionReader(content, max(0, content.Size()-trailerSize), trailerSize))

	hasOpening := f.opening != "" && regexp.MustCompile(`^(?:`+f.opening+`)`).Match(start)
	hasTrailer := f.trailer != "" && string(end) == f.trailer
	isPlaceholder := f.extension != "" && filepath.Ext(fileName) == f.extension && len(start) > 0 && placeholder.Match(start)
	return hasOpening || hasTrailer || isPlaceholder
}

func anything(api.Document) bool { return true }

func is[T api.Document](doc api.Document) bool {
	_, ok := doc.(T)
	return ok
}

func oneOf(tests ...func(api.Document) bool) func(api.Document) bool {
	return func(doc api.Document) bool {
		return slices.ContainsFunc(tests, func(fits func(api.Document) bool) bool { return fits(doc) })
	}
}

var (
	hasChains = oneOf(is[*api.AccessList], is[*api.Explanation])
	hasRows   = oneOf(is[*api.Report], hasChains, is[*api.Review], is[*api.Impact], is[*api.Activity])
)

// ofReports makes a format that only a report has.
func ofReports(name string, write func(io.Writer, *api.Report, Options) error, extension, opening string) format {
	writeDocument := func(w io.Writer, doc api.Document, options Options) error {
		r, _ := doc.(*api.Report) // fits has checked it.
		return write(w, r, options)
	}
	return format{name: name, write: writeDocument, fits: is[*api.Report], extension: extension, opening: opening}
}

// gathered puts into who-can's list the entries that a format shows. JSON and CSV take all, and stream them instead.
func gathered(doc api.Document, fold api.Fold) api.Document {
	list, ok := doc.(*api.AccessList)
	if !ok {
		return doc
	}
	whole := *list
	whole.Access = slices.Concat(slices.Collect(list.Entries(fold))...)
	whole.Readers = nil
	return &whole
}

// asList gives the entries of a document that hasChains.
func asList(doc api.Document) *api.AccessList {
	if e, isExplanation := doc.(*api.Explanation); isExplanation {
		return &api.AccessList{Subject: e.Subject, Secrets: e.Secrets, Access: e.Access}
	}
	list, _ := doc.(*api.AccessList)
	return list
}

// Package report writes a result in each output format. Users' text stays text in all of them.
package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/util/shell"
)

// Options are what a format may depend on beside the document.
type Options struct {
	// Width is the terminal's, or 0 where lines may be of any length.
	Width  int
	Colour bool
	// All opens the findings that a report folds. Builtin does so for Kubernetes' own identities in a list of readers,
	// and Addons for add-ons' own accounts.
	All, Builtin, Addons bool
	// InputFlags are those that chose the input, for a command that is advised.
	InputFlags []string
	// RepoPath turns a file's name into its path from the root of its repository.
	RepoPath func(file string) string
	// ToFile is set where the output is a file, which a later run must be able to recognise.
	ToFile bool
}

// command is one of this tool, on the same input.
func (o *Options) command(words ...string) string {
	return shell.Command(slices.Concat([]string{"kubectl", "secret-audit"}, words, o.InputFlags)...)
}

type writer func(io.Writer, api.Document, Options) error

type format struct {
	name  string
	write writer
	fits  func(api.Document) bool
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

func hasChains(doc api.Document) bool {
	return is[*api.AccessList](doc) || is[*api.Explanation](doc)
}

func onReport(write func(io.Writer, *api.Report, Options) error) writer {
	return func(w io.Writer, doc api.Document, options Options) error {
		r, _ := doc.(*api.Report) // fits has checked it.
		return write(w, r, options)
	}
}

var formats = []format{
	{"table", writeTable(false), anything},
	{"wide", writeTable(true), anything},
	{"json", writeJSON, anything},
	{"yaml", writeYAML, anything},
	{"csv", writeCSV, oneOf(is[*api.Report], hasChains, is[*api.Review], is[*api.Impact], is[*api.Activity])},
	{"markdown", writeMarkdown, oneOf(is[*api.Report], hasChains, is[*api.Review], is[*api.Impact], is[*api.Activity], is[*api.Catalogue])},
	{"html", onReport(writeHTML), is[*api.Report]},
	{"html", writeReviewHTML, is[*api.Review]},
	{"sarif", onReport(writeSARIF), is[*api.Report]},
	{"junit", onReport(writeJUnit), is[*api.Report]},
	{"gitlab", onReport(writeGitLab), is[*api.Report]},
	{"policyreport", onReport(writePolicyReports), is[*api.Report]},
	{"prometheus", onReport(writePrometheus), is[*api.Report]},
	{"dot", writeDot, hasChains},
	{"mermaid", writeMermaid, hasChains},
}

// Formats names the formats that make sense for a document of that type.
func Formats(doc api.Document) []string {
	var names []string
	for _, f := range formats {
		if f.fits(doc) {
			names = append(names, f.name)
		}
	}
	return names
}

// Write writes a document.
func Write(w io.Writer, name string, doc api.Document, options Options) error {
	for _, f := range formats {
		if f.name == name && f.fits(doc) {
			if err := f.write(w, gathered(doc, name, &options), options); err != nil || !options.ToFile {
				return err
			}
			_, err := io.WriteString(w, signatures[name].trailer)
			return err
		}
	}
	return fmt.Errorf("the format must be one of %s", strings.Join(Formats(doc), ", "))
}

func entriesOf(doc api.Document) []api.Access {
	if list, ok := doc.(*api.AccessList); ok {
		return list.Access
	}
	explanation, _ := doc.(*api.Explanation)
	return explanation.Access
}

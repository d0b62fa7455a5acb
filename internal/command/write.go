package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"secret-audit/internal/api"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/report"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/util/atomicfile"
)

// output is one value of -o.
type output struct {
	format string
	// file has no name for standard output.
	file File
}

// AddOutputFlag offers -o, with the formats that fit a command's type of document.
func (c *Common) AddOutputFlag(cmd *cobra.Command, doc api.Document) {
	formats := report.Formats(doc)
	choices := cmd.Flags().StringArrayP("output", "o", nil, "a `format`, or FORMAT=FILE, any number of times: "+strings.Join(formats, ", "))
	completeWith(cmd, "output", formats...)
	beforeRun(cmd, func() error {
		for _, choice := range *choices {
			format, name, hasFile := strings.Cut(choice, "=")
			switch {
			case filepath.Ext(format) != "":
				return fmt.Errorf("-o takes a format, and %s looks like a file: write -o FORMAT=%[1]s, with one of %s", format, strings.Join(formats, ", "))
			case !slices.Contains(formats, format):
				return fmt.Errorf("-o %s: the format must be one of %s", format, strings.Join(formats, ", "))
			case hasFile && name == "":
				return fmt.Errorf("-o %s names no file: write -o %[1]sFILE, or leave out the equals sign", choice)
			case name == "-":
				name = ""
			}
			if err := c.AddOutput(format, ReportFile(format, name)); err != nil {
				return err
			}
		}
		return nil
	})
}

// AddOutput has Write write one more format, to a file or, where that has no name, to standard output.
func (c *Common) AddOutput(format string, file File) error {
	if err := c.CheckFile(file); err != nil {
		return err
	}
	c.outputs = append(c.outputs, output{format: format, file: file})
	return nil
}

// Write writes a command's answer to every file that was asked for, and then to standard output, which gets a table
// unless it has a format of its own. A file that fails keeps no other from being written.
func (c *Common) Write(ctx context.Context, doc api.Document) error {
	c.Progress.Clear()

	options := *c.display()
	options.RepoPath = repoPaths(c.Request.Dir)
	onStdout := "table"
	var faults []error
	for _, o := range c.outputs {
		if o.file.Name == "" {
			onStdout = o.format
			continue
		}
		forFile := options
		forFile.ToFile = true
		faults = append(faults, c.WriteFile(ctx, o.file, func(w io.Writer) error { return report.Write(w, o.format, doc, forFile) }))
	}
	options.Width, options.Colour = c.terminal(c.Out)
	faults = append(faults, atomicfile.Buffered(c.Out, func(w io.Writer) error { return report.Write(w, onStdout, doc, options) }))

	if hasNoNotes := slices.Contains([]string{"csv", "dot", "mermaid"}, onStdout); hasNoNotes {
		if coverage := doc.Head().AuditLog; coverage != nil {
			for _, note := range auditlog.CoverageNotes(coverage) {
				c.Progress.Say("note: " + report.Printable(note))
			}
		}
		if gaps := len(doc.Head().Gaps); gaps > 0 {
			c.Progress.Say(fmt.Sprintf("warning: the answer is incomplete: -o table lists its gaps (%d)", gaps))
		}
	}
	return errors.Join(faults...)
}

// display gives the options that every output of the run has in common.
func (c *Common) display() *report.Options {
	options := c.unfold
	options.InputFlags = c.Request.Advice.Audit
	return &options
}

// Tell writes a document's table to standard error, for a command whose standard output is a manifest.
func (c *Common) Tell(doc api.Document) error {
	options := *c.display()
	options.Width, options.Colour = c.terminal(c.Err)
	return atomicfile.Buffered(c.Err, func(w io.Writer) error { return report.Write(w, "table", doc, options) })
}

// terminal says how a stream shows a table. A width of 0 leaves lines unwrapped.
func (c *Common) terminal(stream io.Writer) (width int, colour bool) {
	if width, isTerminal := terminalWidth(stream); isTerminal {
		return width, c.Getenv("NO_COLOR") == "" && c.Getenv("TERM") != "dumb"
	}
	width, _ = strconv.Atoi(c.Getenv("COLUMNS")) // Without the variable, the width is 0.
	return max(width, 0), false
}

func terminalWidth(w io.Writer) (int, bool) {
	file, ok := w.(*os.File)
	if !ok {
		return 0, false
	}
	width, _, err := term.GetSize(int(file.Fd()))
	return width, err == nil
}

// repoPaths returns the function that gives a file's path from the root of its repository.
func repoPaths(dir repo.WorkDir) func(string) string {
	known := map[string]string{}
	return func(file string) string {
		if known[file] == "" {
			resolved := dir.Resolve(file)
			root, inGit := repo.GitRoot(resolved)
			if !inGit {
				root = dir.Resolve(".")
			}
			path, within := repo.Within(root, resolved)
			if !within {
				path = strings.TrimLeft(filepath.ToSlash(file), "./")
			}
			known[file] = path
		}
		return known[file]
	}
}

package cli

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
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"secret-audit/internal/api"
	"secret-audit/internal/graph/narrate"
	"secret-audit/internal/report"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/util/atomicfile"
)

const readableByAll = 0o644

// output is what -o and the flags of tables ask for.
type output struct {
	report.Options
	choices []string
}

// outputFlag offers the formats that fit a command's type of document.
func (a *app) outputFlag(cmd *cobra.Command, doc api.Document) {
	formats := report.Formats(doc)
	cmd.Flags().StringArrayVarP(&a.output.choices, "output", "o", nil, "a `format`, or FORMAT=FILE, any number of times: "+strings.Join(formats, ", "))
	complete(cmd, "output", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	cmd.PreRunE = func(*cobra.Command, []string) error {
		var files []string
		for _, choice := range a.output.choices {
			format, file, named := strings.Cut(choice, "=")
			switch {
			case !slices.Contains(formats, format):
				return fmt.Errorf("-o %s: the format must be one of %s", format, strings.Join(formats, ", "))
			case named && file == "":
				return fmt.Errorf("-o %s names no file", choice)
			case slices.Contains(files, filepath.Clean(file)):
				return errors.New("two formats go to the same place: write -o FORMAT=FILE, each with a file of its own")
			case slices.ContainsFunc(slices.Concat(a.files.Paths, a.logs.paths), func(in string) bool { return a.sameFile(in, file) }):
				return fmt.Errorf("-o %s would overwrite the input", choice)
			}
			files = append(files, filepath.Clean(file))
		}
		return nil
	}
}

func (a *app) sameFile(one, other string) bool {
	first, err := os.Stat(a.dir.Abs(one))
	second, failure := os.Stat(a.dir.Abs(other))
	return err == nil && failure == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}

func (o *output) wants(format string) bool {
	return slices.ContainsFunc(o.choices, func(choice string) bool { return choice == format || strings.HasPrefix(choice, format+"=") })
}

// write writes every file that was asked for, and then standard output, which gets a table unless it has a format of its own.
func (a *app) write(ctx context.Context, doc api.Document) error {
	a.progress.clear()
	narrate.Document(doc)
	coverage := a.logs.state(doc.Head())
	options, onStdout := a.output.Options, "table"
	options.InputFlags = a.given.Audit
	options.RepoPath = repoPaths(a.dir)
	var faults []error
	for _, choice := range a.output.choices {
		format, file, _ := strings.Cut(choice, "=")
		if file == "" || file == "-" {
			onStdout = format
			continue
		}
		faults = append(faults, atomicfile.Write(ctx, a.dir.Abs(file), readableByAll, func(w io.Writer) error { return report.Write(w, format, doc, options) }))
	}
	options.Width, _ = strconv.Atoi(a.Getenv("COLUMNS")) // Without it, lines are not wrapped.
	if width, isTerminal := terminalWidth(a.Out); isTerminal {
		options.Width = width
		options.Colour = a.Getenv("NO_COLOR") == "" && a.Getenv("TERM") != "dumb"
	}
	options.Width = max(options.Width, 0)
	faults = append(faults, atomicfile.Buffered(a.Out, func(w io.Writer) error { return report.Write(w, onStdout, doc, options) }))
	hasNoNotes := slices.Contains([]string{"csv", "dot", "mermaid"}, onStdout)
	if hasNoNotes {
		for _, note := range coverage {
			_, _ = fmt.Fprintln(a.Err, "note: "+report.Printable(note)) // There is nowhere else to say it.
		}
	}
	if gaps := len(doc.Head().Gaps); gaps > 0 && hasNoNotes {
		_, _ = fmt.Fprintf(a.Err, "warning: the answer is incomplete: -o table lists its gaps (%d)\n", gaps) // There is nowhere else to say it.
	}
	return errors.Join(faults...)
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

// reportTime is the time that a report states. SOURCE_DATE_EPOCH sets it, so that a report can be made again byte for byte.
func (a *app) reportTime() time.Time {
	if seconds, err := strconv.ParseInt(a.Getenv("SOURCE_DATE_EPOCH"), 10, 64); err == nil {
		return time.Unix(seconds, 0).UTC()
	}
	return a.Now().UTC().Truncate(time.Second)
}

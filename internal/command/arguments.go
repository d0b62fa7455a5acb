package command

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"secret-audit/internal/analysis"
	"secret-audit/internal/load"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
	"secret-audit/internal/util/shell"
)

// Args checks the number of arguments. Its error shows the command's form.
func (c *Common) Args(fewest, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		var cause string
		switch {
		case len(args) < fewest:
			cause = fmt.Sprintf("%s needs %s", cmd.Name(), english.Count(fewest, "argument"))
		case len(args) > most && c.IsPath(args[most]) && cmd.Flag("filename") != nil:
			cause = fmt.Sprintf("%s takes its input from a flag: write %s", cmd.Name(), shell.Command("-f", args[most]))
		case len(args) > most:
			cause = fmt.Sprintf("%s got %s too many", cmd.Name(), english.Count(len(args)-most, "argument"))
		case slices.Contains(args, ""):
			cause = "an argument is empty, as an unset variable would be"
		default:
			return nil
		}
		return errors.New(cause + "\nUsage: " + cmd.UseLine() + "\n" + cmd.Example)
	}
}

// ArgOr is a command's only argument, or a default where it has none.
func ArgOr(args []string, otherwise string) string {
	if len(args) == 0 {
		return otherwise
	}
	return args[0]
}

// PathArgs takes each argument as a value of -f. otherwise says what else an argument that is no path may have meant.
func (c *Common) PathArgs(otherwise func(arg string) string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		for _, arg := range args {
			if !c.IsPath(arg) {
				advice, isSpecific := c.adviceOnMissing(arg)
				if !isSpecific {
					advice = otherwise(arg)
				}
				return fmt.Errorf("%s: no such file or directory\n%s", arg, advice)
			}
			if err := cmd.Flags().Set("filename", arg); err != nil {
				return err
			}
		}
		return nil
	}
}

// IsPath reports whether a word names a file, a folder or standard input.
func (c *Common) IsPath(name string) bool {
	return name == "-" || c.Request.Dir.Exists(name)
}

// explainMissing adds the next step to an error that is about a path of the command line which does not exist.
func (c *Common) explainMissing(err error) error {
	file, isOfFile := errors.AsType[load.FileError](err)
	isNamed := slices.Contains(c.Request.Named(), file.Name) || slices.Contains(c.Request.Policies, file.Name)
	if !isOfFile || !isNamed || c.IsPath(file.Name) {
		return err
	}
	advice, _ := c.adviceOnMissing(file.Name)
	return fmt.Errorf("%w\n%s", err, advice)
}

// adviceOnMissing says what to type in place of a path that does not exist.
func (c *Common) adviceOnMissing(name string) (advice string, isSpecific bool) {
	if strings.Contains(name, "://") {
		return "An address is not read. Download it first, and name the file.", true
	}
	folder, base := filepath.Split(filepath.Clean(name))
	siblings, _ := os.ReadDir(c.Request.Dir.Abs(folder + ".")) // A missing folder has no similar name to offer.
	if similar := analysis.Nearest(base, lists.Map(siblings, fs.DirEntry.Name)); similar != "" {
		return "Did you mean " + folder + similar + "?", true
	}
	return "Check the path, which starts at the working folder.", false
}

// Package version is the command that shows the program's version.
package version

import (
	"runtime"

	"github.com/spf13/cobra"

	"secret-audit/internal/api"
	"secret-audit/internal/command"
)

// NewCommand makes version.
func NewCommand(c *command.Common) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "version",
		Short: "Which version is this?",
		Example: `  kubectl secret-audit version
  kubectl secret-audit version -o json`,
		Args: c.Args(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return c.Write(cmd.Context(), &api.Version{
				Header:    api.NewHeader("Version", nil),
				Version:   command.ToolVersion(),
				GoVersion: runtime.Version(),
				Platform:  runtime.GOOS + "/" + runtime.GOARCH,
			})
		},
	}
	c.AddOutputFlag(cmd, &api.Version{})
	return cmd
}

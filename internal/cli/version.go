package cli

import (
	"cmp"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"secret-audit/internal/api"
)

// releaseVersion is set by the linker in the Makefile's builds.
var releaseVersion string

func toolVersion() string {
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "(devel)" {
		return cmp.Or(releaseVersion, build.Main.Version, "devel")
	}
	return cmp.Or(releaseVersion, "devel")
}

func (a *app) versionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "version", Short: "Show the version", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.write(cmd.Context(), &api.Version{
				Header: api.NewHeader("Version", nil), Version: toolVersion(), GoVersion: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH,
			})
		},
	}
	a.outputFlag(cmd, &api.Version{})
	return cmd
}

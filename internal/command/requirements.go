package command

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Requirement is what some flags need in order to have an effect. A flag that is given without it is refused,
// because its user would take the answer for one that the flag had shaped.
type Requirement struct {
	Flags []string
	// Met is asked once the command line is parsed.
	Met func() bool
	// Otherwise follows the flag's name in the error. It gives the cause, and what to type.
	Otherwise string
}

// Require has a command check its requirements before it runs.
func Require(cmd *cobra.Command, requirements ...Requirement) {
	beforeRun(cmd, func() error {
		for _, requirement := range requirements {
			given := slices.IndexFunc(requirement.Flags, cmd.Flags().Changed)
			if given >= 0 && !requirement.Met() {
				return errors.New(flagName(cmd.Flag(requirement.Flags[given])) + " " + requirement.Otherwise)
			}
		}
		return nil
	})
}

// RequireFlag refuses some flags unless another is given too.
func RequireFlag(cmd *cobra.Command, needed string, flags ...string) {
	Require(cmd, Requirement{
		Flags:     flags,
		Met:       func() bool { return cmd.Flags().Changed(needed) },
		Otherwise: "has no effect without --" + needed + ": add that, or leave this out",
	})
}

// beforeRun adds a step to those that a command takes between parsing its flags and running.
func beforeRun(cmd *cobra.Command, step func() error) {
	earlier := cmd.PreRunE
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if earlier != nil {
			if err := earlier(cmd, args); err != nil {
				return err
			}
		}
		return step()
	}
}

// flagName is a flag as it is usually typed.
func flagName(flag *pflag.Flag) string {
	if flag.Shorthand != "" {
		return "-" + flag.Shorthand
	}
	return "--" + flag.Name
}

package command

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"secret-audit/internal/analysis"
	"secret-audit/internal/util/english"
)

// ExplainFlagError says of a flag that a command lacks which flag was probably meant, and which commands have it.
func ExplainFlagError(cmd *cobra.Command, err error) error {
	help := "`" + cmd.CommandPath() + " --help` lists the flags."
	unknown, isUnknown := errors.AsType[*pflag.NotExistError](err)
	if !isUnknown {
		return fmt.Errorf("%w\n%s", err, help)
	}
	// pflag's own text repeats the rest of the word, which may be a credential.
	name := unknown.GetSpecifiedName()
	if unknown.GetSpecifiedShortnames() != "" {
		return fmt.Errorf("%s has no flag -%s.\n%s", cmd.Name(), name, help)
	}
	var ownFlags, owners []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { ownFlags = append(ownFlags, "--"+flag.Name) })
	advice := analysis.DidYouMean("--"+name, ownFlags)
	for _, other := range cmd.Root().Commands() {
		if other.Flag(name) != nil {
			owners = append(owners, other.Name())
		}
	}
	const fewOwners = 5
	if len(owners) > 0 && len(owners) <= fewOwners {
		advice += " It is a flag of " + english.List(owners) + "."
	}
	return fmt.Errorf("%s has no flag --%s.%s\n%s", cmd.Name(), name, advice, help)
}

// Package role is the command that prints the ClusterRole which a scan of one cluster needs.
package role

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/command"
	"secret-audit/internal/model/auditrole"
	"secret-audit/internal/source/live"
	"secret-audit/internal/util/english"
)

// NewCommand makes role.
func NewCommand(c *command.Common) *cobra.Command {
	var withSecrets bool
	cmd := &cobra.Command{
		Use:   "role",
		Short: "Which rights does a scan of this cluster need?",
		Long: `Prints a read-only ClusterRole that names the custom resources which this cluster serves. Any account that can sign in
may run it. Run it again after you install an operator. Exit 3 means that an API group did not answer, and is left out.`,
		Example: `  kubectl secret-audit role | kubectl apply -f -
  kubectl secret-audit role --secrets`,
		Args: c.Args(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return run(cmd.Context(), c, withSecrets) },
	}
	cmd.Flags().BoolVar(&withSecrets, "secrets", false, "let the role list Secrets too, which lets its holder read every value")
	c.AddKubectlFlags(cmd, c.ConnectionFlags()...)
	return cmd
}

func run(ctx context.Context, c *command.Common, withSecrets bool) error {
	server, err := c.Request.Server()
	if err != nil {
		return err
	}
	// This request gives the plain error for a server that is down or refuses the login.
	if _, err := server.Version(ctx); err != nil {
		return err
	}
	served := server.Discover(ctx)
	if slices.Contains(served.Failed, ident.Any) {
		return errors.New("the API server did not say which custom resources it has: run this again once `kubectl api-resources` works")
	}
	resources, withheld := resourcesFor(served.Kinds, withSecrets)
	name := auditrole.Name
	if withSecrets {
		name = auditrole.FullName
	}
	if err := auditrole.Write(c.Out, name, resources); err != nil {
		return err
	}
	const named = 5
	if len(withheld) > 0 {
		c.Progress.Say("The role leaves out what holds values: " + english.Some(withheld, named) + ". Scan with --skip secrets, or add --secrets here.")
	}
	if len(served.Failed) > 0 {
		c.Progress.Say("The role lacks the API groups that did not answer: " + english.Some(served.Failed, named) + ". Run this again when they do.")
		return command.ErrIncomplete
	}
	return nil
}

// resourcesFor lists what the role grants, and names what it leaves out for holding values.
func resourcesFor(custom []live.Kind, withSecrets bool) (granted []auditrole.Resource, withheld []string) {
	needed := auditrole.Builtin()
	for _, kind := range custom {
		needed = append(needed, auditrole.Resource{Group: kind.Group, Resource: kind.Resource})
	}
	for _, r := range needed {
		if r.HoldsValues() && !withSecrets {
			withheld = append(withheld, strings.TrimSuffix(r.Resource+"."+r.Group, "."))
		} else {
			granted = append(granted, r)
		}
	}
	return granted, withheld
}

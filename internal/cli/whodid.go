package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"secret-audit/internal/api"
	"secret-audit/internal/command/whodid"
	"secret-audit/internal/load"
)

func (a *app) whoDidCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "who-did [[NAMESPACE/]SECRET]", Short: "Show who really read a Secret, from the audit log", Args: expecting(0, 1),
		Long: "Lists the reads that the audit log shows, and the steps that give a Secret without a read.\n" +
			"The log is enough. The cluster, or files, only tell which ServiceAccounts are add-ons' and what pods hold.",
		Example: `  kubectl secret-audit who-did prod/db --audit-log audit.log
  kubectl secret-audit who-did -n prod --audit-log logs/ --since 7d`,
		ValidArgsFunction: a.completing(secretNames),
		RunE:              func(cmd *cobra.Command, args []string) error { return a.whoDid(cmd.Context(), args) },
	}
	a.inputFlags(cmd)
	a.outputFlag(cmd, &api.Activity{})
	a.namespaceFlag(cmd)
	a.logFlags(cmd)
	cmd.Flags().BoolVar(&a.output.All, "all", false, "list the routine requests of Kubernetes and add-ons too, and fold nothing")
	return cmd
}

func (a *app) whoDid(ctx context.Context, secret []string) error {
	if len(a.logs.paths) == 0 {
		return errors.New("who-did needs --audit-log: a cluster does not remember who read what. who-can says who may")
	}
	q, err := a.question("", nil, secret)
	if err != nil {
		return err
	}
	if err := a.prepareHere(ctx); err != nil {
		return err
	}
	if err := a.readLog(ctx); err != nil {
		return err
	}
	m, err := a.readOne(ctx, load.Need{}, a.inventoryOnly())
	// A log is often read far from its cluster.
	if err != nil && (a.fromFiles() || ctx.Err() != nil) {
		return err
	}
	doc := whodid.Answer(a.run(), m, q)
	if err != nil && !errors.Is(err, errNoInput) {
		doc.Notes = append(doc.Notes, "The answer is from the log alone, since the cluster could not be read: "+err.Error())
	}
	return a.write(ctx, doc)
}

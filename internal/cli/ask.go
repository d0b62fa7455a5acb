package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"secret-audit/internal/analysis"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/load"
	"secret-audit/internal/model"
)

func (a *app) askFlags(cmd *cobra.Command, doc api.Document) {
	a.inputFlags(cmd)
	a.outputFlag(cmd, doc)
	a.conditionalFlag(cmd)
	a.logFlags(cmd)
	cmd.Flags().BoolVar(&a.output.Builtin, "builtin", false, "list Kubernetes' own identities too")
}

func groupFlag(cmd *cobra.Command, groups *[]string) {
	cmd.Flags().StringArrayVar(groups, "group", nil, "a `group` that the subject is in")
}

// expecting checks the number of arguments, and shows the command's form when it is wrong.
func expecting(fewest, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < fewest || len(args) > most || slices.Contains(args, "") {
			return errors.New("usage: " + cmd.UseLine() + "\n\n" + cmd.Example)
		}
		return nil
	}
}

// question reads a subject, which may be empty, and [NS/]NAME if that is given. Without it the Secrets are those of -n, or all.
func (a *app) question(subject string, groups, secret []string) (q analysis.Question, err error) {
	q = analysis.Question{Secrets: a.run().Asked(), Groups: groups}
	if subject != "" {
		q.Subject, err = ident.ParseSubject(subject)
		if err != nil {
			return q, err
		}
	}
	if len(secret) > 0 {
		namespace := ident.Any
		if !a.allSpaces {
			namespace = a.homeNamespace()
		}
		q.Secrets, err = ident.ParseScope(secret[0], namespace)
	}
	return q, err
}

func (a *app) need(q analysis.Question) load.Need {
	return load.Need{Secrets: q.Secrets, ReadersOnly: !a.conditional && q.Subject.Name == "", Graph: a.run().GraphOptions(q)}
}

// ask reads what a question needs, and writes the answer.
func ask[D api.Document](ctx context.Context, a *app, q analysis.Question, answer func(*analysis.Run, *model.Model, analysis.Question) D) error {
	if err := a.prepareHere(ctx); err != nil {
		return err
	}
	if err := a.readLog(ctx); err != nil {
		return err
	}
	m, err := a.readOne(ctx, a.need(q), a.inventoryOnly())
	if err != nil {
		return err
	}
	return a.write(ctx, answer(a.run(), m, q))
}

func (a *app) whoCanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "who-can [[NAMESPACE/]SECRET]", Short: "Show who can read a Secret", Args: expecting(0, 1), ValidArgsFunction: a.completing(secretNames),
		Example: `  kubectl secret-audit who-can prod/db   # one Secret, and what uses it
  kubectl secret-audit who-can -n prod   # any Secret of a namespace
  kubectl secret-audit who-can -A        # any Secret`,
		RunE: func(cmd *cobra.Command, args []string) error {
			q, err := a.question("", nil, append(args, ident.Any))
			if err != nil {
				return err
			}
			return ask(cmd.Context(), a, q, (*analysis.Run).Access)
		},
	}
	a.askFlags(cmd, &api.AccessList{})
	a.namespaceFlag(cmd)
	cmd.Flags().BoolVar(&a.output.Addons, "addons", false, "list add-ons' own ServiceAccounts too")
	return cmd
}

func (a *app) accessCommand() *cobra.Command {
	var groups []string
	cmd := &cobra.Command{
		Use: "access [SUBJECT]", Short: "Show which Secrets you, or a subject, can read", Args: expecting(0, 1), ValidArgsFunction: a.completing(subjectNames),
		Example: `  kubectl secret-audit access
  kubectl secret-audit access sa:ci/deployer
  kubectl secret-audit access user:alice --group developers`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return a.ownAccess(cmd.Context(), groups)
			}
			q, err := a.question(args[0], groups, nil)
			if err != nil {
				return err
			}
			return ask(cmd.Context(), a, q, (*analysis.Run).Access)
		},
	}
	a.askFlags(cmd, &api.AccessList{})
	a.namespaceFlag(cmd)
	groupFlag(cmd, &groups)
	return cmd
}

// ownAccess answers for whoever the API server takes the caller to be, even one who may list nothing.
func (a *app) ownAccess(ctx context.Context, groups []string) error {
	if a.fromFiles() {
		return errors.New("only a live cluster knows who you are: name a subject, such as user:alice or sa:ci/deployer")
	}
	if err := a.prepareHere(ctx); err != nil {
		return err
	}
	if err := a.readLog(ctx); err != nil {
		return err
	}
	cluster, err := a.connect()
	if err != nil {
		return err
	}
	caller, err := cluster.Client.WhoAmI(ctx)
	if err != nil {
		return err
	}
	q := analysis.Question{Secrets: a.run().Asked(), Subject: ident.User(caller.Username), Groups: slices.Concat(caller.Groups, groups)}
	m, err := a.withIdentities(cluster.Read(ctx, a.need(q), a.inventoryOnly()))
	if err != nil {
		return err
	}
	if err := cluster.AddOwnRules(ctx, m, q.Subject, q.Secrets); err != nil {
		return err
	}
	list := a.run().Access(m, q)
	list.Groups = caller.Groups
	return a.write(ctx, list)
}

func (a *app) explainCommand() *cobra.Command {
	var groups []string
	cmd := &cobra.Command{
		Use: "explain SUBJECT NAMESPACE/SECRET", Short: "Show every route from a subject to a Secret", Args: expecting(2, 2),
		ValidArgsFunction: a.completing(subjectNames, secretNames), Example: "  kubectl secret-audit explain user:alice prod/db",
		RunE: func(cmd *cobra.Command, args []string) error {
			q, err := a.question(args[0], groups, args[1:])
			if err != nil {
				return err
			}
			return ask(cmd.Context(), a, q, (*analysis.Run).Explain)
		},
	}
	a.askFlags(cmd, &api.Explanation{})
	groupFlag(cmd, &groups)
	return cmd
}

package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"secret-audit/internal/audit"
	"secret-audit/internal/graph"
	"secret-audit/internal/ident"
	"secret-audit/internal/input"
	"secret-audit/internal/model"
	"secret-audit/internal/result"
)

func (a *app) askFlags(cmd *cobra.Command, doc result.Document) {
	a.inputFlags(cmd)
	a.outputFlag(cmd, doc)
	a.conditionalFlag(cmd)
	cmd.Flags().BoolVar(&a.output.Builtin, "builtin", false, "list Kubernetes' own identities too")
}

func groupFlag(cmd *cobra.Command, groups *[]string) {
	cmd.Flags().StringArrayVar(groups, "group", nil, "a `group` that the subject is in")
}

// expecting checks the number of arguments, and shows the command's form when it is wrong.
func expecting(fewest, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < fewest || len(args) > most {
			return errors.New("usage: " + cmd.UseLine() + "\n\n" + cmd.Example)
		}
		return nil
	}
}

// secretsAsked reads [NS/]NAME. With no argument it is the namespace, or with -A the cluster.
func (a *app) secretsAsked(args []string) (ident.Scope, error) {
	namespace := ident.Any
	if !a.allSpaces {
		namespace = a.homeNamespace()
	}
	return ident.ParseScope(append(args, ident.Any)[0], namespace)
}

func (a *app) whoCanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "who-can [[NAMESPACE/]SECRET]", Short: "Show who can read a Secret", Args: expecting(0, 1), ValidArgsFunction: a.completing(secretNames),
		Example: `  kubectl secret-audit who-can prod/db   # one Secret, and what uses it
  kubectl secret-audit who-can -n prod   # any Secret of a namespace
  kubectl secret-audit who-can -A        # any Secret`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.whoCan(cmd.Context(), args) },
	}
	a.askFlags(cmd, &result.AccessList{})
	a.namespaceFlag(cmd)
	return cmd
}

// asked is an input with its graph.
type asked struct {
	*model.Model
	graph *graph.Graph
}

// ask reads what a question about some Secrets needs. groups are those of subject.
func (a *app) ask(ctx context.Context, secrets ident.Scope, subject ident.Subject, groups []string) (asked, error) {
	if err := a.prepare(ctx, input.WorkTree(a.dir, nil), false); err != nil {
		return asked{}, err
	}
	options := a.graphOptions(secrets, subject, groups)
	in, err := a.readOne(ctx, false, func(c *input.Cluster) {
		if secrets.Namespace != ident.Any {
			c.Namespace = secrets.Namespace
			c.Graph = options
			if !a.conditional && subject.Name == "" {
				c.Focus = secrets
			}
		}
	})
	if err != nil {
		return asked{}, err
	}
	return asked{in, graph.Build(in.Inventory, options)}, nil
}

func (a *app) graphOptions(secrets ident.Scope, subject ident.Subject, groups []string) graph.Options {
	options := a.auditor().GraphOptions()
	if secrets.Namespace != ident.Any {
		options.Namespaces = append(options.Namespaces, secrets.Namespace)
	}
	if len(groups) > 0 {
		options.Groups = map[ident.Subject][]string{subject: groups}
	}
	return options
}

func (q asked) header(kind string, secrets ident.Scope, subject ident.Subject) result.Header {
	header := q.Header(kind)
	header.Notes = slices.Concat(audit.Misspelt(q.Inventory, q.graph, secrets, subject), header.Notes, audit.UnknownRoles(q.Inventory, q.graph))
	return header
}

func (a *app) whoCan(ctx context.Context, args []string) error {
	secrets, err := a.secretsAsked(args)
	if err != nil {
		return err
	}
	q, err := a.ask(ctx, secrets, ident.Subject{}, nil)
	if err != nil {
		return err
	}
	answer := q.graph.WhoCan(graph.Question{Secrets: secrets, Conditional: a.conditional})
	list := &result.AccessList{Header: q.header("AccessList", secrets, ident.Subject{}), Secrets: secrets, Access: answer.Access, ConditionalOmitted: answer.Conditional}
	if secrets.Name != ident.Any && secrets.Namespace != ident.Any {
		list.Consumers = audit.Consumers(q.Inventory, secrets)
	}
	return a.write(ctx, list)
}

func (a *app) accessCommand() *cobra.Command {
	var groups []string
	cmd := &cobra.Command{
		Use: "access SUBJECT", Short: "Show which Secrets a subject can read", Args: expecting(1, 1), ValidArgsFunction: a.completing(subjectNames),
		Example: `  kubectl secret-audit access sa:ci/deployer
  kubectl secret-audit access user:alice --group developers`,
		RunE: func(cmd *cobra.Command, args []string) error {
			subject, err := ident.ParseSubject(args[0])
			if err != nil {
				return err
			}
			secrets := ident.Scope{Namespace: cmp.Or(a.narrowed(), ident.Any), Name: ident.Any}
			q, err := a.ask(cmd.Context(), secrets, subject, groups)
			if err != nil {
				return err
			}
			answer := q.graph.Entries(subject, graph.Question{Secrets: secrets, Conditional: a.conditional})
			return a.write(cmd.Context(), &result.AccessList{
				Header: q.header("AccessList", secrets, subject), Subject: subject, Secrets: secrets, Access: answer.Access, ConditionalOmitted: answer.Conditional,
			})
		},
	}
	a.askFlags(cmd, &result.AccessList{})
	a.namespaceFlag(cmd)
	groupFlag(cmd, &groups)
	return cmd
}

func (a *app) explainCommand() *cobra.Command {
	var groups []string
	cmd := &cobra.Command{
		Use: "explain SUBJECT NAMESPACE/SECRET", Short: "Show every route from a subject to a Secret", Args: expecting(2, 2),
		ValidArgsFunction: a.completing(subjectNames, secretNames), Example: "  kubectl secret-audit explain user:alice prod/db",
		RunE: func(cmd *cobra.Command, args []string) error {
			subject, err := ident.ParseSubject(args[0])
			secrets, failure := a.secretsAsked(args[1:])
			if err = cmp.Or(err, failure); err != nil {
				return err
			}
			q, err := a.ask(cmd.Context(), secrets, subject, groups)
			if err != nil {
				return err
			}
			doc := &result.Explanation{Header: q.header("Explanation", secrets, subject), Subject: subject, Secrets: secrets}
			routes := q.graph.Explain(subject, secrets, result.Conditional)
			if all := len(routes.Access); !a.conditional {
				routes = q.graph.Explain(subject, secrets, result.Indirect)
				doc.ConditionalOmitted = all - len(routes.Access)
			}
			doc.Access = routes.Access
			doc.Cut = routes.Cut
			return a.write(cmd.Context(), doc)
		},
	}
	a.askFlags(cmd, &result.Explanation{})
	groupFlag(cmd, &groups)
	return cmd
}

package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"secret-audit/internal/graph"
	"secret-audit/internal/ident"
	"secret-audit/internal/input"
	"secret-audit/internal/remedy"
	"secret-audit/internal/result"
	"secret-audit/internal/safefile"
	"secret-audit/internal/settings"
)

type fixFlags struct {
	subject, folder string
	groups          []string
}

func (a *app) fixCommand() *cobra.Command {
	var f fixFlags
	cmd := &cobra.Command{
		Use: "fix [NAMESPACE/SECRET]", Short: "Find the fewest RBAC changes that cut the most exposure", Args: expecting(0, 1), ValidArgsFunction: a.completing(secretNames),
		Long: `With no argument, ranks changes by the exposure that each removes. With a Secret or --subject, finds a smallest
set that cuts every route, and spares the readers that protect allows. It applies nothing.`,
		Example: `  kubectl secret-audit fix
  kubectl secret-audit fix prod/db --subject user:alice --write fixes/`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.fix(cmd.Context(), args, f) },
	}
	a.inputFlags(cmd)
	a.outputFlag(cmd, &result.Plan{})
	a.namespaceFlag(cmd)
	groupFlag(cmd, &f.groups)
	cmd.Flags().StringVar(&f.subject, "subject", "", "cut only this `subject`'s routes")
	cmd.Flags().StringVar(&f.folder, "write", "", "write the changed objects to this `folder`, for kubectl apply -R -f")
	complete(cmd, "subject", a.completeSubjects)
	return cmd
}

// question spares the readers of a Secret that protect allows and, in a ranking, the subjects that an exception accepts.
func (a *app) question(secrets ident.Scope) remedy.Question {
	today := now().Format(time.DateOnly)
	return remedy.Question{Secrets: secrets, Graph: a.graphOptions(secrets, ident.Subject{}, nil), Allowed: func(s ident.Subject) bool {
		if secrets.Name != ident.Any {
			covering := slices.DeleteFunc(slices.Clone(a.settings.Protect), func(p settings.Protection) bool { return !p.Covers(secrets) })
			return len(covering) > 0 && !slices.ContainsFunc(covering, func(p settings.Protection) bool { return !p.Allows(s) })
		}
		return slices.ContainsFunc(a.settings.Protect, func(p settings.Protection) bool { return p.Covers(secrets) && p.Allows(s) }) ||
			slices.ContainsFunc(a.settings.Exceptions, func(e result.Exception) bool {
				return ident.Glob(e.Subject, s.String()) && cmp.Or(e.Expires, today) >= today
			})
	}}
}

func (a *app) fix(ctx context.Context, args []string, f fixFlags) (err error) {
	secrets, subject := ident.Scope{Namespace: cmp.Or(a.narrowed(), ident.Any), Name: ident.Any}, ident.Subject{}
	if len(args) > 0 {
		secrets, err = a.secretsAsked(args)
	}
	if f.subject != "" && err == nil {
		subject, err = ident.ParseSubject(f.subject)
	}
	if err = cmp.Or(err, a.prepare(ctx, input.WorkTree(a.dir, nil), false)); err != nil {
		return err
	}
	in, err := a.readOne(ctx, false, nil)
	if err != nil {
		return err
	}
	q, search := a.question(secrets), remedy.Rank
	q.Subject, q.Graph = subject, a.graphOptions(secrets, subject, f.groups)
	if len(args) > 0 || f.subject != "" {
		search = remedy.Cut
	}
	header := asked{in, graph.Build(in.Inventory, q.Graph)}.header("FixPlan", secrets, subject)
	outcome, err := search(ctx, in.Inventory, q)
	if err != nil {
		return err
	}
	plan := &outcome.Plan
	plan.Header = header
	plan.Secrets = secrets
	plan.Subject = subject
	if f.folder != "" {
		plan.Written, err = writeManifests(ctx, f.folder, outcome)
		if err != nil {
			return err
		}
	}
	return a.write(ctx, plan)
}

func writeManifests(ctx context.Context, folder string, outcome *remedy.Outcome) ([]string, error) {
	// What an earlier plan left there would be applied with this one.
	if entries, _ := os.ReadDir(folder); len(entries) > 0 {
		return nil, fmt.Errorf("--write needs a new or empty folder, and %s is not empty", folder)
	}
	manifests, err := outcome.Manifests()
	var written []string
	for _, m := range manifests {
		name := filepath.Join(folder, m.Name)
		if err = os.MkdirAll(filepath.Dir(name), 0o750); err == nil {
			err = safefile.Write(ctx, name, 0o644, func(w io.Writer) error {
				_, err := w.Write(m.YAML)
				return err
			})
		}
		written = append(written, name)
		if err != nil {
			break
		}
	}
	return written, err
}

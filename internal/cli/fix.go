package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"secret-audit/internal/analysis"
	"secret-audit/internal/analysis/remediation"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/load"
	"secret-audit/internal/util/atomicfile"
)

type fixFlags struct {
	subject, folder string
	groups          []string
	top             int
}

func (a *app) fixCommand() *cobra.Command {
	var f fixFlags
	cmd := &cobra.Command{
		Use: "fix [NAMESPACE/SECRET]", Short: "Find the fewest RBAC changes that cut the most exposure", Args: expecting(0, 1), ValidArgsFunction: a.completing(secretNames),
		Long: `With no argument, ranks the changes that remove the most unexpected access, and takes none that is expected. With a
Secret or --subject, finds a smallest set that cuts every route, and spares the readers that are meant. It applies nothing.`,
		Example: `  kubectl secret-audit fix
  kubectl secret-audit fix prod/db --subject user:alice --write fixes/
  kubectl secret-audit fix --audit-log logs/ --since 90d   # keeps what was used`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.fix(cmd.Context(), args, f) },
	}
	a.inputFlags(cmd)
	a.outputFlag(cmd, &api.Plan{})
	a.namespaceFlag(cmd)
	a.logFlags(cmd)
	groupFlag(cmd, &f.groups)
	cmd.Flags().StringVar(&f.subject, "subject", "", "cut only this `subject`'s routes")
	cmd.Flags().StringVar(&f.folder, "write", "", "write the changed objects to this `folder`, for kubectl apply -R -f")
	cmd.Flags().IntVar(&f.top, "top", remediation.Top, "rank this `number` of changes")
	complete(cmd, "subject", a.completeSubjects)
	return cmd
}

func (a *app) fix(ctx context.Context, args []string, f fixFlags) error {
	if f.top < 1 {
		return fmt.Errorf("--top needs a number above 0, not %d", f.top)
	}
	q, err := a.question(f.subject, f.groups, args)
	if err != nil {
		return err
	}
	if err := a.prepareHere(ctx); err != nil {
		return err
	}
	if err := a.readLog(ctx); err != nil {
		return err
	}
	m, err := a.readOne(ctx, load.Need{Try: strings.Trim(q.Secrets.Namespace, ident.Any)}, a.inventoryOnly())
	if err != nil {
		return err
	}
	outcome, err := a.run().Fix(ctx, m, analysis.FixQuestion{Question: q, Cut: len(args) > 0 || f.subject != "", Top: f.top, Engine: a.engine})
	if err != nil {
		return err
	}
	if f.folder != "" {
		outcome.Written, err = a.writeManifests(ctx, f.folder, outcome)
		if err != nil {
			return err
		}
	}
	return a.write(ctx, &outcome.Plan)
}

func (a *app) writeManifests(ctx context.Context, folder string, outcome *remediation.Outcome) ([]string, error) {
	// What an earlier plan left there would be applied with this one.
	if entries, _ := os.ReadDir(a.dir.Abs(folder)); len(entries) > 0 {
		return nil, fmt.Errorf("--write needs a new or empty folder, and %s is not empty", folder)
	}
	manifests, err := outcome.Manifests()
	var written []string
	for _, m := range manifests {
		name := filepath.Join(folder, m.Name)
		if err = os.MkdirAll(filepath.Dir(a.dir.Abs(name)), 0o750); err == nil {
			err = atomicfile.Write(ctx, a.dir.Abs(name), 0o644, func(w io.Writer) error {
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

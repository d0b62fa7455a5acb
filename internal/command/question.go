package command

import (
	"context"
	"fmt"
	"os"
	"strings"

	"secret-audit/internal/analysis"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/load"
	"secret-audit/internal/model"
	"secret-audit/internal/util/redact"
	"secret-audit/internal/util/shell"
)

// Words is a question as it was typed. Each part may be empty.
type Words struct {
	Subject string
	Groups  []string
	// Secret is [NAMESPACE/]NAME. Without it, the question is about the Secrets of -n, or all.
	Secret string
	// IfSubject is the command that was probably meant where Secret is a subject. The default is access.
	IfSubject []string
}

// Question reads a question. A subject in a Secret's place, or the reverse, is an error that shows what was meant.
func (c *Common) Question(words Words) (analysis.Question, error) {
	q := analysis.Question{Secrets: c.Asked(), Groups: words.Groups}
	err := c.refuseMisplaced(words)
	if err != nil {
		return q, err
	}
	if words.Subject != "" {
		if q.Subject, err = c.parseSubject(words.Subject); err != nil {
			return q, err
		}
	}
	if words.Secret != "" {
		namespace := ident.Any
		if !c.allNamespaces {
			namespace = c.Request.HomeNamespace()
		}
		if q.Secrets, err = parseSecret(words.Secret, namespace); err != nil {
			return q, err
		}
	}
	// In files, -n also places objects.
	if named := c.Namespace(); named != "" && named != q.Secrets.Namespace && !c.Request.FromFiles() {
		return q, fmt.Errorf("-n names %s, and the Secret is in %s: leave out -n", named, q.Secrets.Namespace)
	}
	return q, nil
}

// refuseMisplaced refuses a subject or a path in a Secret's place, for which the true answer would read as an all-clear.
func (c *Common) refuseMisplaced(words Words) error {
	if _, err := ident.ParseSubject(words.Secret); err == nil {
		meant := words.IfSubject
		if meant == nil {
			meant = []string{"access", words.Secret}
		}
		return fmt.Errorf("%s is a subject, and a Secret belongs here: write NAMESPACE/NAME\nYou may have meant `%s`", words.Secret, c.display().Command(meant...))
	}
	// A repository may well have a folder prod/db for the Secret prod/db, or db for the Secret db in the namespace of -n.
	// Only a path that is surely there counts, which prod/db beside a file prod is not.
	info, err := os.Stat(c.Request.Dir.Abs(words.Secret))
	isPath := err == nil && words.Secret != "" && !c.exact && !c.Request.FromFiles()
	mayBeBoth := strings.Contains(strings.Trim(words.Secret, "./"), "/") || c.Namespace() != ""
	if isPath && (!info.IsDir() || !mayBeBoth) {
		return fmt.Errorf("%s is a path, and a Secret belongs here: write %s to read it, or add --exact if a Secret has that name", words.Secret, shell.Command("-f", words.Secret))
	}
	return nil
}

// secretPrefix is how impact writes a Secret. Every command that takes a Secret accepts it.
const secretPrefix = "secret:"

func (c *Common) parseSubject(text string) (ident.Subject, error) {
	subject, err := ident.ParseSubject(text)
	name := strings.TrimPrefix(text, secretPrefix)
	if err != nil && strings.Contains(name, "/") && !strings.Contains(name, ":") {
		err = fmt.Errorf("%w\nTo ask about a Secret, run `%s`", err, c.display().Command("who-can", "NAMESPACE/NAME"))
	}
	return subject, err
}

func parseSecret(text, namespace string) (ident.Scope, error) {
	scope, err := ident.ParseScope(strings.TrimPrefix(text, secretPrefix), namespace)
	if err != nil {
		return scope, err
	}
	for _, name := range []string{scope.Namespace, scope.Name} {
		if name != ident.Any && strings.ContainsAny(name, ": *?") {
			return scope, fmt.Errorf("%q is not a Secret: write NAMESPACE/NAME, in which * can stand only for a whole name", redact.Name(text, redact.Withheld))
		}
	}
	return scope, nil
}

// Ask loads what a question about access needs, and writes its answer.
func Ask[D api.Document](ctx context.Context, c *Common, q analysis.Question, answer func(*analysis.Run, *model.Model, analysis.Question) D) error {
	in, run, err := c.LoadFor(ctx, q, load.Plan{Lists: func(in *load.Input) load.ListPlan { return c.ListsFor(in, q) }})
	if err != nil {
		return err
	}
	return c.Write(ctx, answer(run, in.Model(), q))
}

// ListsFor is what must be listed of a live cluster to answer a question about access.
func (c *Common) ListsFor(in *load.Input, q analysis.Question) load.ListPlan {
	return load.ListPlan{
		Secrets:     q.Secrets,
		ReadersOnly: !c.conditional && q.Subject.Name == "",
		Graph:       c.Analysis(in).GraphOptions(q),
	}
}

// LoadFor is Load for a question. It refuses a mistyped name in the question, which may be just the namespace of -n.
func (c *Common) LoadFor(ctx context.Context, q analysis.Question, plan load.Plan) (*load.Input, *analysis.Run, error) {
	in, run, err := c.Load(ctx, plan)
	if err != nil {
		return nil, nil, err
	}
	var models []*model.Model
	for _, pair := range in.Clusters {
		models = append(models, pair.Head)
		if pair.Base != nil {
			models = append(models, pair.Base) // A change may remove the name.
		}
	}
	return in, run, c.RefuseMistyped(run.Mistyped(q, models...))
}

// RefuseMistyped makes an error of a name that the input lacks beside a similar one, since the true answer for it
// would read as an all-clear.
func (c *Common) RefuseMistyped(mistake *analysis.Mistake) error {
	if mistake == nil || c.exact {
		return nil
	}
	return fmt.Errorf("the input has no %s %s. Did you mean %s?\nTo ask about it as you wrote it, add --exact", mistake.What, mistake.Typed, mistake.Meant)
}

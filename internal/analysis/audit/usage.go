package audit

import (
	"context"
	"slices"

	"secret-audit/internal/analysis/facts"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/rules"
	"secret-audit/internal/util/lists"
)

// usage judges what audit logs show against what the model allows.
func (a *access) usage(ctx context.Context) error {
	return evaluate(ctx, a.Engine, rules.Usage, a.facts.Usage(a.Record, a.Unexplained), func(f *facts.Usage, verdicts []rules.Verdict) error {
		for _, said := range verdicts {
			v := said.Finding()
			v.Subject = f.Subject
			scopes := a.secretsMeant(f, v.Object)
			if len(scopes) > 0 {
				v.Secrets = scopes[0]
			}
			if v.Object.Name == "" {
				v.Object = v.Secrets.Object()
			}
			a.Allowlist.Narrow(&v, scopes)
			a.keep(v)
		}
		return nil
	})
}

// secretsMeant are those of the unused binding that a finding points at or, failing that, those that were read.
func (a *access) secretsMeant(f *facts.Usage, binding ident.Object) []ident.Scope {
	if i := slices.IndexFunc(f.Unused, func(u facts.UnusedGrant) bool { return u.Binding == binding }); i >= 0 {
		return slices.Collect(f.Unused[i].Reach.Set.Scopes(ident.Everything))
	}
	return lists.Map(f.Unexplained, func(read facts.LoggedRead) ident.Scope { return read.Secrets })
}

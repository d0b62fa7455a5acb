package analysis

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/analysis/remediation"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/rules"
)

// planFixes finds the best changes. It returns nil unless the report is one that shows them.
func (c *cluster) planFixes(ctx context.Context) (plan *api.Plan, err error) {
	if c.report.AccessMap == nil {
		return plan, nil
	}
	engine := func() (*rules.Engine, error) { return c.engine, nil }
	top, err := c.Fix(ctx, c.Head, FixQuestion{Question: Question{Secrets: c.Asked()}, Top: remediation.Top, Engine: engine})
	if err != nil {
		return nil, err
	}
	return new(top.Plan), nil // A copy lets go of the search's graphs.
}

// accessGraph gives the HTML report the graph to search, with the counts by which it ranks subjects and namespaces.
func (c *cluster) accessGraph(g *graph.Graph, allowed *allowlist.Access) *api.AccessGraph {
	page, inv := g.AccessGraph(c.Asked(), auditlog.Seen(c.Log)), c.Head.Inventory
	page.Target = c.Target
	page.SecretsKnown = !inv.Unseen(kinds.Secret, c.Namespace)
	for i := range inv.Secrets {
		if secret := inv.Secrets[i].Scope(); c.Within(secret.Namespace) {
			page.Secrets = append(page.Secrets, secret)
		}
	}
	page.Secrets = slices.Compact(page.Secrets)
	seen := map[api.SecretUse]bool{}
	for secret, by := range inv.Consumers() {
		use := api.SecretUse{Secret: secret, Consumer: api.Consumer{Object: by.Object, How: by.How, Container: by.Container}}
		if !seen[use] && (c.Within(secret.Namespace) || secret.Namespace == ident.Any) {
			seen[use] = true
			use.Location = by.Location
			page.Uses = append(page.Uses, use)
		}
	}
	c.rank(page, g, allowed)
	addExpected(page, allowed, c.Asked())
	return page
}

func (c *cluster) rank(page *api.AccessGraph, g *graph.Graph, allowed *allowlist.Access) {
	exposure := newExposure(g, c.Asked(), c.namespaces())
	asked := g.Set(c.Asked())
	for i := range page.Identities {
		identity := &page.Identities[i]
		s := identity.Subject
		if addon, isStock := g.Stock(s); isStock {
			identity.Addon = cmp.Or(addon.Title, addon.Name)
		}
		if _, listed := slices.BinarySearchFunc(g.Subjects(), s, ident.Subject.Compare); !listed {
			continue
		}
		var reach graph.Set
		identity.Standing, reach = standing(g, identity, c.Asked())
		unexpected := reach.Minus(allowed.Accepted(s))
		identity.Secrets = reach.Intersect(asked).Secrets()
		identity.Unexpected = unexpected.Intersect(asked).Secrets()
		identity.Weight = unexpected.Intersect(asked).Weight()
		if identity.Standing == api.Narrow {
			exposure.add(s, reach, unexpected)
		}
	}
	page.Namespaces = exposure.ranked()
	for i := range page.Namespaces {
		page.Namespaces[i].Owner = c.Settings.Owners.Of(c.Head.Inventory, page.Namespaces[i].Name)
	}
}

// standing classes an identity for the HTML report, and gives the reach by which it was classed.
func standing(g *graph.Graph, identity *api.Identity, asked ident.Scope) (api.Standing, graph.Set) {
	s := identity.Subject
	bound := g.ReachByOwnBindings(s, api.Indirect)
	switch {
	case !bound.Overlaps(asked):
	case identity.Addon != "":
		return api.StockAccount, bound
	case bound.Has(ident.Everything):
		return api.ClusterWide, bound
	default:
		return api.Narrow, bound
	}
	if own := g.OwnReach(s, api.Indirect); own.Overlaps(asked) {
		return api.BuiltIn, own
	}
	if own := g.OwnReach(s, api.Conditional); own.Overlaps(asked) {
		return api.OnlyConditional, own
	}
	return "", g.None()
}

func addExpected(page *api.AccessGraph, allowed *allowlist.Access, asked ident.Scope) {
	places := map[allowlist.Part]int{}
	overruled := map[string]int{}
	for i := range page.Identities {
		identity := &page.Identities[i]
		if identity.Vertex == api.NoVertex {
			continue
		}
		for _, part := range allowed.Parts(identity.Subject) {
			if _, known := places[part]; !known {
				places[part] = len(page.Expected)
				page.Expected = append(page.Expected, api.ExpectedPart{Reason: part.Reason(), Secrets: slices.Collect(part.Secrets().Scopes(asked))})
			}
			identity.Expected = append(identity.Expected, places[part])
		}
		if patterns := allowed.Overruled(identity.Subject); len(patterns) > 0 {
			key := fmt.Sprint(patterns)
			if _, known := overruled[key]; !known {
				overruled[key] = len(page.Expected)
				page.Expected = append(page.Expected, api.ExpectedPart{Secrets: patterns})
			}
			identity.Expected = append(identity.Expected, overruled[key])
		}
	}
}

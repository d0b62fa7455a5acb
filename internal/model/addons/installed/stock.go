package installed

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
)

// RouteBinding is a binding that starts a route for a subject.
type RouteBinding struct {
	Binding, Role string
	// Foreign is set when it surely gives a right to Secrets outside the subject's own namespace.
	Foreign bool
	// Rights are those of the role's rules that start a route.
	Rights []addons.Right
}

// Stock names the add-on of which a subject is an identity, with no more than a stock install gives it.
// Anyone can copy a name, so the running image, the account, its bindings and their roles' rules must fit together.
func (c *Cluster) Stock(subject ident.Subject, grants func() []RouteBinding) (api.Addon, bool) {
	for _, a := range c.addons {
		if !a.InServer && !a.runsIn("") {
			continue
		}
		for i := range a.Stock {
			stock := &a.Stock[i]
			if a.owns(stock, subject) && within(stock, grants()) {
				return api.Addon{Name: a.Name, Title: a.Title, Narrow: a.Narrow}, true
			}
		}
	}
	return api.Addon{}, false
}

func (a *addon) owns(stock *addons.Stock, subject ident.Subject) bool {
	if addons.MatchesAny(stock.Subjects, subject.String()) {
		return true
	}
	return subject.Kind == ident.KindAccount && addons.MatchesAny(stock.Accounts, subject.Name) && a.runsIn(subject.Namespace) && a.aloneRunsAs(subject)
}

// aloneRunsAs reports whether every workload of an account is the add-on's, or is made by one that is.
func (a *addon) aloneRunsAs(account ident.Subject) bool {
	inv := a.cluster.inv
	for i := range inv.Workloads {
		w := &inv.Workloads[i]
		if w.ID.Namespace != account.Namespace || w.Spec.Account != account.Name || w.Finished || len(inventory.Find(inv.Workloads, w.Owner)) > 0 {
			continue
		}
		if !slices.ContainsFunc(a.workloads, func(own *inventory.AddonFields) bool { return own.ID == w.ID && !own.ByName }) {
			return false
		}
	}
	return true
}

// within reports whether a stock install has each of a subject's grants.
func within(stock *addons.Stock, grants []RouteBinding) bool {
	for _, grant := range grants {
		if !hasBinding(stock, grant) || stock.Local && grant.Foreign {
			return false
		}
		for _, right := range grant.Rights {
			if !stock.Allows(right) {
				return false
			}
		}
	}
	return len(grants) > 0
}

func hasBinding(stock *addons.Stock, grant RouteBinding) bool {
	for binding, role := range stock.Bindings {
		if ident.Glob(binding, grant.Binding) && ident.Glob(role, grant.Role) {
			return true
		}
	}
	return false
}

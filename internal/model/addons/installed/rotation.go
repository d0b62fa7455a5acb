package installed

import (
	"cmp"
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
)

// Rotation finds how an add-on has a Secret rotated: by its producer's kind, by its name where the add-on runs, or by the
// add-on that keeps it. producer and keeper may be empty.
func (c *Cluster) Rotation(secret ident.Scope, producer ident.Object, keeper string) (addons.Rotation, bool) {
	for _, a := range c.addons {
		for _, r := range a.Secrets.Rotations {
			if slices.Contains(r.Of, addons.KindOf(producer)) || addons.MatchesAny(r.Names, secret.Name) && a.runsIn(secret.Namespace) {
				r.Says = cmp.Or(r.Says, a.Secrets.Rotate)
				return r, true
			}
		}
	}
	for _, a := range c.addons {
		if keeper == a.Title && a.Secrets.Rotate != "" {
			return addons.Rotation{Says: a.Secrets.Rotate}, true
		}
	}
	return addons.Rotation{}, false
}

// Runs reports whether the input holds a controller of the add-on of that name.
func (c *Cluster) Runs(name string) bool {
	return slices.ContainsFunc(c.addons, func(a *addon) bool { return a.Name == name && a.runsIn("") })
}

// runsIn goes by the controller's image alone. The empty namespace stands for any.
func (a *addon) runsIn(namespace string) bool {
	return slices.ContainsFunc(a.workloads, func(w *inventory.AddonFields) bool {
		return w.Controller != "" && !w.ByName && (namespace == "" || w.ID.Namespace == namespace)
	})
}

package iam

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/lists"
)

// The providers, as Inventory.Platform names them.
const eks, gke, aks = "EKS", "GKE", "AKS"

// Apply gives a copy of a model with what the files say. That takes the place of what a snapshot holds of the same sort.
func (e *Exports) Apply(m *model.Model) (*model.Model, error) {
	applied, inv := *m, *m.Inventory
	applied.Inventory = &inv
	if e.provider != "" && cmp.Or(inv.Platform, e.provider) != e.provider {
		return nil, fmt.Errorf("%s is an export of %s, and the cluster is on %s: %s", e.first, e.provider, inv.Platform, oneClusterHint)
	}
	inv.Platform = cmp.Or(e.provider, inv.Platform)
	if e.awsAuth != nil {
		inv.Logins = e.awsAuth.logins
		applied.Gaps = slices.Concat(applied.Gaps, e.awsAuth.gaps)
	}
	out, err := e.convert(m.Source)
	if err != nil {
		return nil, err
	}
	if out != nil {
		inv.Cloud = &out.Cloud
		applied.Gaps = append(slices.DeleteFunc(slices.Clone(applied.Gaps), isOfExport), out.gaps...)
	}
	applied.Gaps = model.SortGaps(slices.Clone(applied.Gaps))
	inv.BindCloud()
	if len(e.members.files) > 0 {
		own := slices.DeleteFunc(slices.Clone(inv.Groups), func(g inventory.Group) bool { return g.ID.Kind == inventory.MemberList })
		inv.Groups = slices.Concat(own, e.members.groups())
		applied.Gaps = slices.DeleteFunc(applied.Gaps, isOfMemberList)
		applied.AddGaps(e.members.gaps()...)
		applied.Notes = lists.AppendNew(slices.Clone(applied.Notes), e.members.notes(&inv)...)
	}
	inv.SortIdentities()
	return &applied, nil
}

func isOfExport(gap api.Gap) bool {
	return gap.Reason == api.UnknownRole || gap.Reason == api.Unexported && !isOfMemberList(gap)
}

func isOfMemberList(gap api.Gap) bool { return gap.Kind == inventory.MemberList }

// convert is nil where the files hold no grants. context names the cluster, as a kubeconfig or a snapshot does.
func (e *Exports) convert(context string) (*conversion, error) {
	out := &conversion{provider: e.provider, roles: map[string]bool{}, granted: map[string]bool{}}
	switch {
	case e.provider == eks && (e.eks.given || e.awsAuth == nil):
		return out, e.eks.convert(out, context)
	case e.provider == gke:
		return out, e.gke.convert(out, context)
	case e.provider == aks:
		return out, e.aks.convert(out, context)
	}
	return nil, nil
}

// conversion collects what one cloud's exports come to.
type conversion struct {
	inventory.Cloud
	provider       string
	gaps           []api.Gap
	roles, granted map[string]bool
}

// grant is one role of one principal.
type grant struct {
	api.CloudGrant
	id         ident.Object
	to         ident.Subject
	at         ident.Location
	rules      []inventory.PolicyRule
	namespaces []string
	// role tells apart two roles that the cloud shows under one name. It is that name where empty.
	role string
}

// grant leaves out a role without a rule that matters, and a grant that two exports both hold.
func (c *conversion) grant(g grant) {
	role := ident.Object{Kind: inventory.CloudRole, Name: cmp.Or(g.role, g.Role)}
	key := strings.Join(append([]string{g.id.Name, role.Name}, g.namespaces...), "\x00")
	if len(g.rules) == 0 || c.granted[key] {
		return
	}
	c.granted[key] = true
	if !c.roles[role.Name] {
		c.roles[role.Name] = true
		made := inventory.Role{Entry: inventory.Entry{ID: role, Observed: true}}
		for _, rule := range g.rules {
			made.Rules = append(made.Rules, inventory.Rule{PolicyRule: rule})
		}
		c.Roles = append(c.Roles, made)
	}
	g.Provider = c.provider
	c.Grants = append(c.Grants, inventory.CloudBinding{Namespaces: g.namespaces, Binding: inventory.Binding{
		Entry:    inventory.Entry{ID: g.id, Location: g.at, Observed: true},
		Role:     role,
		Subjects: []inventory.Subject{{BindingSubject: inventory.BindingSubject{Kind: g.to.Kind, Name: cmp.Or(g.to.Username(), g.to.Name)}, Location: g.at}},
		Cloud:    &g.CloudGrant,
	}})
}

// unknownRole makes one gap for a role, however many hold it.
func (c *conversion) unknownRole(role string, holder ident.Subject, at ident.Location, hint string) {
	what := c.provider + " role " + role
	if c.provider == eks {
		what = "EKS access policy " + role
	}
	if !slices.ContainsFunc(c.gaps, func(gap api.Gap) bool { return gap.What == what }) {
		c.gaps = append(c.gaps, api.Gap{
			What: what, Reason: api.UnknownRole, Why: holder.String() + " holds it, and what it allows is unknown", Hint: hint, Location: at,
		})
	}
}

// unexported makes a gap of a part of the grants that no file holds.
func (c *conversion) unexported(what, why, hint string, at ident.Location) {
	c.gaps = append(c.gaps, api.Gap{What: what, Reason: api.Unexported, Why: why, Hint: hint, Location: at})
}

// omitted makes a tolerated gap of a part that an export may well do without.
func (c *conversion) omitted(what, why, hint string) {
	c.gaps = append(c.gaps, api.Gap{What: what, Reason: api.Unexported, Why: why, Hint: hint, Tolerated: true})
}

func (c *conversion) note(text string) { c.Notes = append(c.Notes, text) }

// conditionText is a cloud's condition on one line, and short enough for a table.
func conditionText(title, expression string) string {
	const longest = 160
	text := []rune(strings.Join(strings.Fields(expression), " "))
	if len(text) > longest {
		text = append(text[:longest], '…')
	}
	words := "its condition "
	if title != "" {
		words += `"` + title + `" `
	}
	return strings.TrimSuffix(words+"is met: "+string(text), ": ")
}

const oneClusterHint = "give --identities only the exports of the cluster that you audit"

func otherCluster(file, is, wanted string) error {
	return fmt.Errorf("%s is for %s, and %s: %s", file, is, wanted, oneClusterHint)
}

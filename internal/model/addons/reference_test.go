package addons

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"testing"

	"secret-audit/internal/testutil/reference"
	"secret-audit/internal/util/lists"
)

func TestReferenceOfAddons(t *testing.T) {
	page := reference.New(t, "Add-ons", "These are the add-ons and platforms that the audit knows. You can [describe your own](../extending.md#an-add-on).")
	page.Heading("Routes")
	page.Text(`To write is to create, update or patch. "There" is the namespace of the written object. A route with "only if" is always conditional.
One with a plain "if" is certain for a writer whose other rights meet that condition. Where the result is a new Secret, the writer must
also be able to read or mount it. A route that is marked as observed was seen with its controller running, and the others were read in
each project's source.`)
	var routes, copies, narrowing [][]string
	for _, a := range Catalogue(nil) {
		title := linked(a)
		for _, r := range merged(a) {
			routes = append(routes, []string{title, starts(&r), gets(a, &r), opens(&r)})
			title = ""
		}
		if len(a.Copies) > 0 {
			clauses := lists.Map(a.Copies, func(c Copy) string {
				return strings.ReplaceAll(c.Opens, "{object}", "some "+path.Base(string(c.Each.Alternatives()[0])))
			})
			copies = append(copies, []string{linked(a), strings.Join(lists.Distinct(clauses), "; ")})
		}
		narrowing = append(narrowing, []string{linked(a), chartValues(a)})
	}
	page.Table([]string{"Add-on", "Whoever", "Gets", "When"}, routes)
	page.Heading("Copies")
	page.Table([]string{"Add-on", "A Secret is copied when"}, copies)
	page.Heading("Narrowing")
	page.Text("These chart values take away some of an add-on's own reach, and with it some of what the add-on can do for you. They may not take all of it.")
	page.Table([]string{"Add-on", "Chart values that narrow it"}, narrowing)
	for _, dir := range []string{"model/addons/installed", "model/addons/argocd", "model/operators"} {
		page.Package(dir)
	}
	page.Check("addons.md")
}

// merged joins the routes that would read alike but for their kinds.
func merged(a *Addon) []Route {
	var all []Route
	for _, r := range a.Routes {
		i := slices.IndexFunc(all, func(other Route) bool {
			alike := gets(a, &other) == gets(a, &r) && opens(&other) == opens(&r)
			return alike && slices.Equal(other.Verbs, r.Verbs) && other.Who == r.Who && other.Reads == r.Reads
		})
		if i < 0 {
			all = append(all, r)
			continue
		}
		all[i].Kinds = slices.Compact(slices.Sorted(slices.Values(slices.Concat(all[i].Kinds, r.Kinds))))
	}
	return all
}

func chartValues(a *Addon) string {
	words := strings.Fields(strings.ReplaceAll(a.Narrow, ", or ", " or "))
	for i, word := range words {
		if !slices.Contains([]string{"with", "and", "or"}, word) {
			words[i] = reference.Code(word)
		}
	}
	return strings.Join(words, " ")
}

func linked(a *Addon) string { return "[" + strings.TrimPrefix(a.Title, "the ") + "](" + a.Docs + ")" }

func starts(r *Route) string {
	if r.Who != "" {
		return "is `" + r.Who + "`"
	}
	if r.Reads != "" {
		return "reads the Secret `" + r.Reads + "`"
	}
	verb := "writes"
	if len(r.Verbs) > 0 {
		verb = r.Verbs[0] + "s"
	}
	if r.Only.Name != "" && r.Each == "" {
		verb += " the add-on's own"
	}
	return verb + " " + strings.Join(slices.Concat(r.Kinds, r.Resources), ", ")
}

func gets(a *Addon, r *Route) string {
	place := "there"
	switch {
	case a.Settings[r.At].Computed:
		place = "in its " + r.At
	case r.At != "":
		at := a.Settings[r.At]
		place = "in what `" + cmp.Or(at.Flag, at.Env, strings.Join(at.Fields, "`, `")) + "` names"
	case r.ClusterScoped:
		place = "anywhere"
	}
	if r.Gives == GivesSecrets && r.Account != "" {
		place += ", as far as its ServiceAccount may read them"
	}
	if a.Settings[r.Account].Computed {
		return "the controller's ServiceAccount"
	}
	if r.Secret != "" {
		return "the Secrets that the " + eachKind(r) + " names"
	}
	if r.Needs == NeedsTokens {
		place += " whose token the controller may request"
	}
	return map[Effect]string{
		GivesController: "the controller's ServiceAccount",
		GivesAccount:    "the ServiceAccount that the " + eachKind(r) + " names",
		GivesAccounts:   "any ServiceAccount " + place,
		GivesPods:       "pods " + place,
		GivesSecrets:    "the Secrets " + place,
		GivesVariables:  "the Secrets that workloads there take as variables",
		GivesStored:     "the Secrets that are made from the store",
		GivesObject:     "that Secret",
		GivesCluster:    "every Secret",
	}[r.Gives]
}

func eachKind(r *Route) string { return path.Base(string(r.Each.Alternatives()[0])) }

func opens(r *Route) string {
	watching := ""
	switch {
	case slices.Contains(r.When, Home):
		watching = "it is in the controller's namespace"
	case len(r.When) > 0 && r.Only.Name == "":
		watching = "the controller watches it"
	}
	parts := []string{cmp.Or(r.Opens, watching)}
	switch {
	case len(r.MetBy) > 0:
		parts = append(parts, "if "+r.If)
	case r.IfSet != "":
		parts = append(parts, "where that is restricted, only if "+r.If)
	case r.If != "":
		parts = append(parts, "only if "+r.If)
	}
	text := strings.TrimPrefix(strings.Join(parts, ", and "), ", and ")
	text = cmp.Or(strings.ReplaceAll(text, "{object}", "some "+eachKind(r)), "always")
	if r.Observed != "" {
		text += ". **Observed** with " + r.Observed
	}
	return text
}

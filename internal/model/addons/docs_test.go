package addons

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"secret-audit/internal/testutil/golden"
)

func TestDocsHaveTheDataFilesTables(t *testing.T) {
	const page = "../../../docs/addons.md"
	written, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	text := string(written)
	for name, table := range map[string]string{"routes": routesTable(), "upkeep": upkeepTable()} {
		start, end := "<!-- "+name+" -->\n", "<!-- end -->\n"
		before, rest, _ := strings.Cut(text, start)
		_, after, found := strings.Cut(rest, end)
		if !found {
			t.Fatalf("%s has no place for the table %s", page, name)
		}
		text = before + start + "\n" + table + "\n" + end + after
	}
	golden.Check(t, page, []byte(text))
}

func routesTable() string {
	table := row("Add-on", "Whoever", "Gets", "When") + "|---|---|---|---|\n"
	for _, a := range Catalogue(nil) {
		title := linked(a)
		for _, r := range merged(a) {
			table += row(title, starts(&r), gets(a, &r), opens(&r))
			title = ""
		}
	}
	return table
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

func upkeepTable() string {
	table := row("Add-on", "Chart values that narrow it") + "|---|---|\n"
	for _, a := range Catalogue(nil) {
		words := strings.Fields(a.Narrow)
		for i, word := range words {
			if word != "with" && word != "and" {
				words[i] = "`" + word + "`"
			}
		}
		table += row(linked(a), strings.Join(words, " "))
	}
	return table
}

func row(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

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

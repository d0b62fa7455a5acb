package graph

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"secret-audit/internal/api"
	"secret-audit/internal/testutil/reference"
	"secret-audit/internal/util/lists"
)

func TestReferenceOfRoutes(t *testing.T) {
	page := reference.New(t, "Routes", "A route leads from an identity to Secrets or to another identity. A step has its route's level unless it needs "+
		"something that the input lacks, such as a pod to enter. `explain` prints the `kubectl auth can-i` line for each right.")
	page.Package("model/rbac")
	page.Package("model/admission")

	// The list of routes names each variable, in the order of the values.
	declared := reference.Declarations(t, "graph")
	comments := map[*Route]string{}
	for i, variable := range declared.Elements("routes") {
		if comments[routes[i]] = declared.Comment(variable); comments[routes[i]] == "" {
			t.Errorf("the route %s has no comment", variable)
		}
	}
	for _, forms := range lists.GroupBy[[]*Route](routes, func(route *Route) api.Route { return route.Name }) {
		page.Heading(string(forms[0].Name))
		page.Text(levelAndRights(forms[0]))
		for _, form := range forms {
			page.Text(comments[form])
		}
	}
	page.Check("routes.md")
}

func levelAndRights(route *Route) string {
	text := fmt.Sprintf("This route is %s.", route.Level.public())
	if len(route.Permissions) == 0 {
		return text
	}
	text += " Each of these rights starts it:\n"
	sameVerbs := func(p *permission) string { return fmt.Sprint(p.verbs, p.fromMinor, p.beforeMinor) }
	for _, group := range lists.GroupBy[[]*permission](route.Permissions, sameVerbs) {
		resources := lists.Map(group, func(p *permission) string { return strings.TrimSuffix(p.resource+"."+p.group, ".") })
		first := group[0]
		text += "\n- `" + strings.Join(first.verbs, "` or `") + "` on `" + strings.Join(slices.Compact(resources), "`, `") + "`"
		if first.fromMinor > 0 {
			text += fmt.Sprintf(", from 1.%d", first.fromMinor)
		}
		if first.beforeMinor > 0 {
			text += fmt.Sprintf(", before 1.%d", first.beforeMinor)
		}
	}
	return text
}

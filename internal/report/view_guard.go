package report

import (
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/report/render"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// guard says what applying a guard would do. Its manifest is written elsewhere.
func (v *view) guard(g *api.Guard) render.Page {
	const most = 12
	names := func(heading string, all []string) render.Block {
		return titled(heading, render.Paragraph{Text: render.Names(all, v.shown(len(all), most))})
	}
	head := "Nothing was applied. This is what the guard of " + g.Secret.String() + " would do."
	if g.AuditOnly {
		head = "Nothing was applied, and these bindings only audit and warn. This is what the guard of " + g.Secret.String() + " would do without --audit-only."
	}
	stopped := names("It stops:", lists.Strings(g.Stopped))
	if len(g.Stopped) == 0 {
		stopped = apart(render.Say(render.Warning, "It stops none of the readers that were seen."))
	}
	deployers := lists.Map(g.Deployers, func(d api.Deployer) string { return deployerText(&g.Header, d) })
	return v.frame(g, title(head),
		names("It lets through, beside Kubernetes' controllers and kubelets:", lists.Strings(g.Allowed)),
		stopped,
		names("It keeps these from everyone else's pods and tokens:", append(lists.Map(g.Secrets, ident.Scope.Phrase), lists.Strings(g.Accounts)...)),
		names("Nobody else, administrators included, could change or enter the pods of:", lists.Strings(g.Holders)),
		names("These accounts may deploy those today, and would be refused. Allow the ones that do:", deployers),
		v.pastTheGuard(g),
	)
}

func deployerText(h *api.Header, d api.Deployer) string {
	const named = 2
	switch {
	case len(d.Operates) > 0:
		return d.Subject.String() + " (for " + english.Some(lists.Strings(d.Operates), named) + ")"
	case d.Addon != "":
		return d.Subject.String() + " (" + addonOf(h, d.Addon).Title + ")"
	}
	return d.Subject.String()
}

// pastTheGuard shows who still reaches the Secret, other than the allowed subjects.
func (v *view) pastTheGuard(g *api.Guard) render.Block {
	const most = 10
	list := &api.AccessList{Header: g.Header, Secrets: g.Secret, Access: g.Remaining}
	readers := foldOwnIdentities(list, &v.Options)
	shown := v.shown(len(readers.entries), most)
	table := v.accessTable(readers.entries[:shown])
	table.Drop("Secrets")
	body := render.Blocks{table, andMore(len(readers.entries)-shown, allShowsThem)}
	for _, left := range readers.leftOut {
		body.Add(v.leftOut(left.what + allShowsThem))
	}
	conditional := lists.Filter(g.Conditional, func(a api.Access) bool { return a.Addon == "" })
	certain := render.Section{Heading: render.Say(render.Warning, "These would still reach it:"), Body: body}
	if len(g.Remaining)+len(conditional) == 0 && g.SawAll(api.TopicAccess) {
		return apart(say("Beside the allowed subjects, only Kubernetes itself would still reach it."))
	}
	return render.Blocks{certain, titled("These still may, on a condition:", v.conditionalCauses(foldByCondition(conditional), subjectText, render.Bullet))}
}

// guardOffers shows the guards that fix has measured.
func (v *view) guardOffers(offers []api.GuardOffer) render.Block {
	var items render.Blocks
	for _, offer := range offers {
		stops := english.Some(lists.Strings(offer.Stops), mostSubjects)
		items.Add(unmarked(
			say("A guard of "+offer.Secret.String()+" removes "+english.Count(offer.Removes, "pair")+". It stops "+stops+", and takes no right away."),
			render.Command{Line: v.Command(guardWords(offer)...)},
		))
	}
	return titled("Or leave the teams at work, with an admission policy:", items)
}

// guardWords are those of the command that writes a guard.
func guardWords(offer api.GuardOffer) []string {
	words := []string{"guard", offer.Secret.String()}
	for _, subject := range offer.Allow {
		words = append(words, "--allow", subject.String())
	}
	if offer.Allow != nil && len(offer.Allow) == 0 {
		words = append(words, "--allow", "sa:NAMESPACE/DEPLOYER")
	}
	return words
}

// closedRoutes has a line for each policy that keeps somebody out.
func (v *view) closedRoutes(closed []api.ClosedRoute) render.Block {
	const most = 8
	var lines render.Blocks
	for _, ofPolicy := range lists.GroupBy[[]api.ClosedRoute](closed, func(c api.ClosedRoute) string { return c.Policy }) {
		var subjects, routes []string
		for _, c := range ofPolicy {
			subjects = append(subjects, c.Subject.String())
			routes = lists.AppendNew(routes, lists.Map(c.Routes, func(route api.Route) string { return string(route) })...)
		}
		refused := render.Names(subjects, v.shown(len(subjects), most))
		lines.Add(render.Paragraph{Text: refused.Between("ValidatingAdmissionPolicy "+ofPolicy[0].Policy+" closes "+strings.Join(routes, ", ")+" to ", ".")}.Hanging())
	}
	return apart(lines)
}

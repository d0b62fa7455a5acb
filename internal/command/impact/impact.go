// Package impact makes the work list after a compromise: what to revoke, to check, to rotate and to restart.
package impact

import (
	"cmp"
	"slices"

	"secret-audit/internal/analysis"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/settings"
	"secret-audit/internal/util/lists"
	"secret-audit/internal/util/shell"
)

// assessment is the work on one compromise.
type assessment struct {
	*api.Impact
	target Target
	// graph was built with the target's object as Compromised.
	graph  *graph.Graph
	owners settings.Owners
	// findings are those of the rules on content, some of which show copies of values.
	findings []*model.Finding
	// weakest is the weakest level of access that gives work beyond a Secret's entry: revocations, checks and restarts.
	weakest api.Level
	// reloaded holds the Secrets for which each workload asks Reloader to restart it.
	reloaded map[ident.Object][]string
	// kubectlFlags choose the cluster in a command that is advised.
	kubectlFlags []string
	// log is nil without audit logs.
	log *auditlog.Log

	inv      *inventory.Inventory
	exposure graph.Exposure
	// known lists, in order, the Secrets that the input holds, or names and does not show to be missing.
	known []ident.Scope
	// exposed holds the place of each Secret in the list, until that is sorted.
	exposed map[ident.Scope]int
	// requests are those that the logs show the target to have made.
	requests []*auditlog.RequestGroup
}

// newAssessment gathers what the work on a target needs, and starts the document. groups are those that its subject is said to be in.
func newAssessment(r *analysis.Run, m *model.Model, compromised Target, groups []string) *assessment {
	q := compromised.question(groups)
	options := r.GraphOptions(q)
	options.Compromised = compromised.Object
	g := graph.Build(m.Inventory, options)

	header := r.Header("Impact", m, g, q, api.TopicAccess|api.TopicConsumers|api.TopicActivity)
	header.Notes = slices.Concat(header.Notes, analysis.PodsNote(m.Inventory, q.Subject), groupsNote(g, q))
	return &assessment{
		Impact:   &api.Impact{Header: header, Target: compromised.String()},
		target:   compromised,
		graph:    g,
		owners:   r.Settings.Owners,
		findings: m.Findings,
		weakest:  r.Weakest(),
		log:      r.Log,
		inv:      g.Inventory(),
		exposure: g.Exposure(compromised.actor()),
		exposed:  map[ident.Scope]int{},
	}
}

// groupsNote says in which groups a person was taken to be.
func groupsNote(g *graph.Graph, q analysis.Question) []api.Note {
	if q.Subject.Kind != ident.KindUser {
		return nil
	}
	if notes := analysis.KnownGroupsNote(g, q); len(notes) > 0 || len(q.Groups) > 0 || g.IsMappedARN(q.Subject) {
		return notes
	}
	return []api.Note{api.NewNote("A cluster does not know a person's groups, and most access comes through them. Name each with --group, or give a list of members to --identities.")}
}

// fill fills in the document.
func (a *assessment) fill() {
	a.known = a.knownSecrets()
	a.addReached()
	if a.log != nil {
		a.addEvidence()
	}
	a.addCopies()
	if a.log != nil {
		a.settleEvidence()
	}
	a.describeSecrets()
	a.addConsumers()
	slices.SortStableFunc(a.Secrets, worstFirst)
	a.addRevocations()
	a.addChecks()
	a.FoldConditional = a.weakest != api.Conditional
}

// givesWork is false of a Secret to which only a condition leads, unless conditional routes were asked for.
func (a *assessment) givesWork(e *api.Exposed) bool {
	return a.weakest == api.Conditional || !e.IsOnlyConditional()
}

// chainsThatGiveWork lists the chains whose identities and rights are to be revoked and checked.
func (a *assessment) chainsThatGiveWork() [][]api.Step {
	var chains [][]api.Step
	for i := range a.Secrets {
		if e := &a.Secrets[i]; len(e.Path) > 0 && a.givesWork(e) {
			chains = append(chains, e.Path)
		}
	}
	return chains
}

func (a *assessment) knownSecrets() []ident.Scope {
	var all []ident.Scope
	for i := range a.inv.Secrets {
		all = append(all, a.inv.Secrets[i].Scope())
	}
	named := func(scope ident.Scope) {
		if scope.IsOne() && !a.inv.Listed(kinds.Secret, scope.Namespace) {
			all = append(all, scope)
		}
	}
	for scope := range a.inv.UsedSecrets() {
		named(scope)
	}
	for scope := range a.inv.Producers() {
		named(scope)
	}
	// It may have been deleted since, and its value is no safer for that.
	if id := a.target.Object; id.Kind == kinds.Secret {
		all = append(all, ident.Scope{Namespace: id.Namespace, Name: id.Name})
	}
	slices.SortFunc(all, ident.Scope.Compare)
	return slices.Compact(all)
}

// secret is the entry of a Secret, which is added on first use. The pointer holds until the next is added.
func (a *assessment) secret(scope ident.Scope) *api.Exposed {
	if _, known := a.exposed[scope]; !known {
		a.exposed[scope] = len(a.Secrets)
		a.Secrets = append(a.Secrets, api.Exposed{Namespace: scope.Namespace, Name: scope.Name})
	}
	return &a.Secrets[a.exposed[scope]]
}

func (a *assessment) addReached() {
	for _, level := range api.Levels {
		reach := a.exposure.Reach(level)
		scopes := slices.DeleteFunc(slices.Clone(a.known), func(scope ident.Scope) bool {
			_, stronger := a.exposed[scope]
			return stronger || !reach.Has(scope)
		})
		for i, path := range a.exposure.Chains(level, scopes) {
			e := a.secret(scopes[i])
			e.Level = level
			e.Path = path
			if len(path) == 1 && graph.RouteOf(&path[0]).NeedsNoRequest {
				e.Evidence = api.WasHeld
				e.Because = "it was in the target's hands, so no audit log would show a read"
			}
		}
	}
	for scope := range a.exposure.Reach(a.weakest).Scopes(ident.Everything) {
		a.addUnnamed(scope)
	}
	for scope := range a.exposure.Reach(api.Conditional).Scopes(ident.Everything) {
		if a.isUnnamed(scope) {
			a.UnnamedConditional = append(a.UnnamedConditional, scope)
		}
	}
}

func (a *assessment) addUnnamed(scope ident.Scope) {
	if a.isUnnamed(scope) {
		a.Unnamed = append(a.Unnamed, scope)
	}
}

// isUnnamed reports whether a scope may hold Secrets that the input lacks, and the answer does not say so yet.
func (a *assessment) isUnnamed(scope ident.Scope) bool {
	said := slices.ContainsFunc(a.Unnamed, func(other ident.Scope) bool { return other.Covers(scope) })
	return (!scope.IsOne() || scope.Name == ident.Others) && !said && !a.inv.Listed(kinds.Secret, namespaceOf(scope))
}

// namespaceOf is empty for every namespace.
func namespaceOf(scope ident.Scope) string {
	if scope.Namespace == ident.Any {
		return ""
	}
	return scope.Namespace
}

// addCopies adds the Secrets that add-ons have copied from those exposed. Their values are the same, so their consumers
// need the new ones too. The graph has only the other direction, from a copy to its original.
func (a *assessment) addCopies() {
	copies := a.graph.Addons().Copies(a.inv.NamespaceNames())
	for grown := true; grown; {
		grown = false
		for _, made := range copies {
			i, exposed := a.exposed[made.Original]
			_, exists := slices.BinarySearchFunc(a.known, made.Secret, ident.Scope.Compare)
			if !exposed || !exists && a.inv.Listed(kinds.Secret, made.Secret.Namespace) {
				continue
			}
			original := a.Secrets[i]
			if _, known := a.exposed[made.Secret]; !known {
				grown = true
				*a.secret(made.Secret) = api.Exposed{Namespace: made.Secret.Namespace, Name: made.Secret.Name, Level: original.Level, Path: original.Path}
			}
			e := a.secret(made.Secret)
			e.CopyOf = made.Original
			if worse(original.Evidence, e.Evidence) && original.Evidence != "" {
				e.Evidence = original.Evidence
				e.Because = "it is a copy of " + made.Original.String()
			}
		}
	}
}

func worse(a, b api.Evidence) bool {
	return slices.Index(api.Evidences, a) < slices.Index(api.Evidences, b)
}

// worstFirst puts last what only a condition leads to. It goes by the evidence, with originals before copies,
// then by what a value opens, and then by how near the Secret was and whether anything uses it.
func worstFirst(a, b api.Exposed) int {
	return cmp.Or(
		lists.TrueFirst(!a.IsOnlyConditional(), !b.IsOnlyConditional()),
		slices.Index(api.Evidences, a.Evidence)-slices.Index(api.Evidences, b.Evidence),
		lists.TrueFirst(a.CopyOf.Name == "", b.CopyOf.Name == ""),
		urgency(&a)-urgency(&b),
		a.Level.Rank()-b.Level.Rank(),
		lists.TrueFirst(len(a.Consumers) > 0, len(b.Consumers) > 0),
		a.Scope().Compare(b.Scope()),
	)
}

// urgency is lowest for what opens more Secrets. A password can be used from anywhere, where a TLS key needs a place in
// the network, a registry login mostly reads, and Helm's record only repeats other Secrets. One with no type may not exist.
func urgency(e *api.Exposed) int {
	switch {
	case e.OpensMore:
		return 0
	case e.Type == tlsType:
		return 2
	case e.Type == dockerConfigType, e.Type == oldDockerConfigType:
		return 3
	case e.Type == helmReleaseType:
		return 4
	case e.Type == "":
		return 5
	}
	return 1
}

// kubectl is a command for the cluster that was read.
func (a *assessment) kubectl(words ...string) string {
	return shell.Command(slices.Concat([]string{"kubectl"}, words, a.kubectlFlags)...)
}

func (a *assessment) storedSecret(scope ident.Scope) inventory.DataObject {
	forms := inventory.Find(a.inv.Secrets, scope.Object())
	if len(forms) == 0 {
		return inventory.DataObject{}
	}
	return forms[0]
}

package remediation

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/collect/decode"
	"secret-audit/internal/collect/extract"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/rbac"
	"secret-audit/internal/source"
	"secret-audit/internal/testutil/synth"
)

// Runs repeat and are few, unless -rapid.seed and -rapid.checks ask for others.
func init() {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "30")
}

// cluster holds each object as JSON, under its kind, namespace and name.
type cluster map[ident.Object][]byte

// put adds or replaces an object, as kubectl apply does.
func (c cluster) put(t rapid.TB, text []byte) {
	var o metav1.PartialObjectMetadata
	text, err := yaml.YAMLToJSON(text)
	if err == nil {
		err = yaml.Unmarshal(text, &o)
	}
	if err != nil {
		t.Fatal(err)
	}
	c[ident.Object{Group: o.APIVersion, Kind: o.Kind, Namespace: o.Namespace, Name: o.Name}] = text
}

// patch changes an object, as kubectl patch --type=json does.
func (c cluster) patch(t rapid.TB, target ident.Object, text []byte) {
	target.Group = kinds.RBACGroup + "/v1"
	text, err := yaml.YAMLToJSON(text)
	if err != nil {
		t.Fatal(err)
	}
	patch, err := jsonpatch.DecodePatch(text)
	if err != nil {
		t.Fatal(err)
	}
	if c[target], err = patch.Apply(c[target]); err != nil {
		t.Fatal(err)
	}
}

func clusterOf(t rapid.TB, objects ...synth.Object) cluster {
	c := cluster{}
	for _, o := range objects {
		text, _, err := synth.Encode(o)
		if err != nil {
			t.Fatal(err)
		}
		c.put(t, text)
	}
	return c
}

func (c cluster) inventory(t rapid.TB) *inventory.Inventory {
	builder := extract.NewBuilder()
	for _, id := range slices.SortedFunc(maps.Keys(c), ident.Object.Compare) {
		decoded, err := decode.Decode(source.Object{APIVersion: id.Group, Kind: id.Kind, JSON: c[id]}, "default")
		if err != nil {
			t.Fatal(err)
		}
		builder.Add(decoded)
	}
	return builder.Finish()
}

// applied is the cluster after the manifests of a plan's first changes, read afresh.
func (c cluster) applied(t rapid.TB, o *Outcome, changes int) *inventory.Inventory {
	outcome := &Outcome{before: c.inventory(t), edits: o.edits[:changes]}
	files, err := outcome.Files()
	if err != nil {
		t.Fatal(err)
	}
	after := maps.Clone(c)
	for i, change := range outcome.objectChanges() {
		if change.created != nil {
			after.put(t, files[i].Content)
		} else {
			after.patch(t, change.target, files[i].Content)
		}
	}
	return after.inventory(t)
}

var (
	namespaces = []string{"x", "y"}
	subjects   = []rbacv1.Subject{synth.Account("x", "a"), synth.Account("y", "a"), synth.Account("y", "b"), synth.User("ann"), synth.Group("devs")}
	rules      = []rbacv1.PolicyRule{
		synth.Rule("get", "", "secrets"), synth.Rule("get list", "", "secrets"), synth.Rule("get", "", "secrets", "a", "absent"),
		{Verbs: []string{"get"}, APIGroups: []string{""}, Resources: []string{"configmaps", "secrets"}},
		synth.Rule("create", "", "pods"), synth.Rule("create", "", "pods/exec"), synth.Rule("create", "", "serviceaccounts/token"),
		synth.Rule("impersonate", "", "serviceaccounts"), synth.Rule("bind", rbacv1.GroupName, "*"), synth.Rule("create", rbacv1.GroupName, "rolebindings"),
	}
)

func drawCluster(t *rapid.T, most int) cluster {
	var all []synth.Object
	for _, namespace := range namespaces {
		for _, name := range []string{"a", "b"} {
			id := synth.Named(namespace, name)
			from := corev1.EnvFromSource{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}}}
			all = append(all, &corev1.ServiceAccount{ObjectMeta: id}, &corev1.Secret{ObjectMeta: id}, &corev1.Pod{ObjectMeta: id, Spec: corev1.PodSpec{
				ServiceAccountName: name, Containers: []corev1.Container{{Name: "main", EnvFrom: []corev1.EnvFromSource{from}}},
			}})
		}
	}
	for i := range rapid.IntRange(3, most).Draw(t, "grants") {
		name, place := fmt.Sprint("g", i), rapid.SampledFrom([]string{"x", "y", ""}).Draw(t, "place")
		holders := rapid.SliceOfNDistinct(rapid.SampledFrom(subjects), 1, 2, rapid.ID).Draw(t, "holders")
		if rapid.IntRange(0, 4).Draw(t, "edit") == 4 {
			all = append(all, synth.Bind(place, name, kinds.ClusterRole, "edit", holders...))
		} else {
			all = append(all, synth.Grant(place, name, rapid.SampledFrom(rules).Draw(t, "rule"), holders...)...)
		}
	}
	return clusterOf(t, all...)
}

func drawGoal(t *rapid.T) Goal {
	return Goal{
		Secrets:  rapid.SampledFrom([]ident.Scope{{Namespace: "x", Name: "a"}, {Namespace: "y", Name: "b"}, ident.Everything}).Draw(t, "secrets"),
		Subject:  rapid.SampledFrom([]ident.Subject{{}, ident.User("ann"), ident.Account("y", "a")}).Draw(t, "subject"),
		Accepted: allowlist.Assume,
	}
}

// drawPlanner may search as for a large cluster.
func drawPlanner(t *rapid.T, c cluster, goal Goal) *Planner {
	p := New(t.Context(), c.inventory(t), goal)
	p.overlays = rapid.Bool().Draw(t, "overlays")
	return p
}

func checkPromises(t *rapid.T, c cluster, goal Goal, o *Outcome) {
	exposure := o.Exposure
	for i, change := range o.Changes {
		now := New(t.Context(), c.applied(t, o, i+1), goal).baseline.exposure
		if exposure-now != change.Removes && !change.Estimated {
			t.Fatalf("%s: %s promises %d and removes %d", change.Object, change.Text, change.Removes, exposure-now)
		}
		if strings.Contains(change.Text, "( on") || strings.Contains(change.Text, "on )") {
			t.Fatalf("%q speaks of an empty rule", change.Text)
		}
		exposure = now
	}
	if exposure != o.ExposureAfter {
		t.Fatalf("the plan promises %d and leaves %d", o.ExposureAfter, exposure)
	}
}

func TestARankingDoesWhatItPromisesAndTakesNothingMeant(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, goal := drawCluster(t, 8), Goal{Secrets: ident.Everything, Accepted: allowlist.Assume}
		o, err := drawPlanner(t, c, goal).Rank(100)
		if err != nil {
			t.Fatal(err)
		}
		checkPromises(t, c, goal, o)
		before, after := graph.Build(c.inventory(t), graph.Options{}), graph.Build(c.applied(t, o, len(o.Changes)), graph.Options{})
		accepted := allowlist.Assume(before)
		for _, s := range before.Subjects() {
			for scope := range before.ReachByOwnBindings(s, api.Direct).Intersect(accepted(s)).Scopes(ident.Everything) {
				if !after.Reach(s, api.Direct).Has(scope) {
					t.Fatalf("%s loses %s, which is meant", s, scope)
				}
			}
		}
		// Someone who is meant to reach nothing can always be unbound, however many bindings it has.
		for _, s := range []ident.Subject{ident.User("ann"), ident.Group("devs")} {
			if accepted(s).Empty() && !after.ReachByOwnBindings(s, api.Indirect).Empty() {
				t.Fatalf("%s keeps access after %v", s, o.Changes)
			}
		}
	})
}

func TestACutDoesWhatItPromises(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, goal := drawCluster(t, 7), drawGoal(t)
		o, err := drawPlanner(t, c, goal).Cut()
		if err != nil {
			t.Fatal(err)
		}
		checkPromises(t, c, goal, o)
	})
}

func TestACutForOneSubjectTakesOnlyItsExcess(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, goal := drawCluster(t, 7), drawGoal(t)
		goal.Subject = rapid.SampledFrom([]ident.Subject{ident.User("ann"), ident.Account("y", "a")}).Draw(t, "asked")
		goal.Graph.Groups = map[ident.Subject][]string{ident.User("ann"): rapid.SampledFrom([][]string{nil, {"devs"}}).Draw(t, "groups")}
		meant := rapid.SliceOfN(rapid.SampledFrom([]ident.Scope{ident.EveryIn("x"), {Namespace: "y", Name: "a"}}), 0, 2).Draw(t, "meant")
		goal.Accepted = func(g *graph.Graph) Accepted {
			set := g.None()
			for _, scope := range meant {
				set = set.Union(g.Set(scope))
			}
			return func(ident.Subject) graph.Set { return set }
		}
		o, err := drawPlanner(t, c, goal).Cut()
		if err != nil {
			t.Fatal(err)
		}
		checkPromises(t, c, goal, o)
		before, after := graph.Build(c.inventory(t), goal.Graph), graph.Build(c.applied(t, o, len(o.Changes)), goal.Graph)
		for _, s := range before.Subjects() {
			for scope := range before.ReachByOwnBindings(s, api.Direct).Scopes(ident.Everything) {
				if s != goal.Subject && !after.Reach(s, api.Direct).Has(scope) {
					t.Fatalf("%s loses %s by %v", s, scope, o.Changes)
				}
			}
		}
		for _, change := range o.Changes {
			if !slices.Equal(change.Affects, []ident.Subject{goal.Subject}) {
				t.Fatalf("%s takes from %v", change.Text, change.Affects)
			}
		}
		for _, scope := range meant {
			if before.Reach(goal.Subject, api.Indirect).Has(scope) && !after.Reach(goal.Subject, api.Indirect).Has(scope) {
				t.Fatalf("%s loses %s, which is meant, by %v", goal.Subject, scope, o.Changes)
			}
		}
		isAlone := len(meant) == 0 && len(before.GroupsOf(goal.Subject)) == 0
		if o.ExposureAfter > 0 && (isAlone || len(o.Obstacles) == 0) {
			t.Fatalf("%s keeps %d after %v, for the reasons %v", goal.Subject, o.ExposureAfter, o.Changes, o.Obstacles)
		}
	})
}

// everyEdit lists the permitted edits that take one thing away, whether or not a chain leads to them.
func everyEdit(p *Planner) []edit {
	var all []edit
	for i := range p.inv.Bindings {
		for _, subject := range p.inv.Bindings[i].Identities() {
			all = append(all, edit{action: dropSubject, object: i, subject: subject})
		}
	}
	for i := range p.inv.Roles {
		for j, rule := range p.inv.Roles[i].Rules {
			words := map[string][]string{dropVerb: rule.Verbs, dropResource: rule.Resources, dropName: rule.ResourceNames}
			for _, action := range slices.Sorted(maps.Keys(words)) {
				for _, word := range without(words[action], "*") {
					all = append(all, edit{action: action, object: i, rule: j, word: word})
				}
			}
		}
	}
	return slices.DeleteFunc(all, func(e edit) bool { return !p.permits(e) })
}

func TestAnOverlayNeverFindsTooMuch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := New(t.Context(), drawCluster(t, 8).inventory(t), drawGoal(t))
		p.permits = func(edit) bool { return true }
		edits := rapid.SliceOfNDistinct(rapid.SampledFrom(everyEdit(p)), 0, 3, rapid.ID).Draw(t, "edits")
		if estimated, measured := p.overlay(edits).exposure, p.build(edits).exposure; estimated > measured || len(edits) == 0 && estimated != measured {
			t.Fatalf("after %v the overlay finds %d, and the graph %d", edits, estimated, measured)
		}
	})
}

func TestNoSmallerSetBeatsAnExactCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawPlanner(t, drawCluster(t, 5), drawGoal(t))
		o, err := p.Cut()
		if err != nil {
			t.Fatal(err)
		}
		const mostTried = 2
		var try func(chosen, rest []edit)
		try = func(chosen, rest []edit) {
			if p.build(chosen).exposure <= o.ExposureAfter {
				t.Fatalf("%v does as much as %v", chosen, o.edits)
			}
			for i := 0; i < len(rest) && len(chosen) < min(mostTried, len(o.Changes)-1); i++ {
				try(append(slices.Clip(chosen), rest[i]), rest[i+1:])
			}
		}
		if o.Exact && len(o.Changes) > 0 {
			try(nil, everyEdit(p))
		}
	})
}

// drawLog has requests by anyone, of which the cluster allows some.
func drawLog(t *rapid.T) *auditlog.Log {
	log := &auditlog.Log{Coverage: api.LogCoverage{ShowsSecretReads: true}}
	for range rapid.IntRange(1, 25).Draw(t, "requests") {
		u := rapid.SampledFrom([]auditlog.RequestGroup{
			{Action: auditlog.Read, Request: rbac.Request{Verb: "get", Resource: "secrets", Name: "a"}},
			{Action: auditlog.Read, Request: rbac.Request{Verb: "get", Resource: "secrets", Name: "b"}},
			{Action: auditlog.Read, Request: rbac.Request{Verb: "list", Resource: "secrets"}},
			{Request: rbac.Request{Verb: "get", Resource: "configmaps", Name: "a"}},
			{Request: rbac.Request{Verb: "create", Resource: "pods"}},
		}).Draw(t, "request")
		u.Request.Namespace = rapid.SampledFrom([]string{"x", "y", "x", "y", ""}).Draw(t, "namespace")
		u.Subject = rapid.SampledFrom([]ident.Subject{ident.User("ann"), ident.User("dev"), ident.Account("x", "a"), ident.Account("y", "b")}).Draw(t, "caller")
		u.Outcome, u.Groups = auditlog.Succeeded, []string{}
		if u.Subject.Name == "dev" {
			u.Groups = []string{"devs"}
		}
		log.Uses = append(log.Uses, u)
	}
	return log
}

func TestNoPlanDeniesALoggedRequest(t *testing.T) {
	allows := func(g *graph.Graph, u auditlog.RequestGroup) bool {
		return len(slices.Collect(g.BindingsAllowing(graph.Caller{Subject: u.Subject, Groups: u.Groups}, u.Request, false))) > 0
	}
	rapid.Check(t, func(t *rapid.T) {
		c, goal := drawCluster(t, 8), drawGoal(t)
		goal.Log = drawLog(t)
		p := drawPlanner(t, c, goal)
		solve := p.Cut
		if rapid.Bool().Draw(t, "rank") {
			solve = func() (*Outcome, error) { return p.Rank(100) }
		}
		o, err := solve()
		if err != nil {
			t.Fatal(err)
		}
		checkPromises(t, c, goal, o)
		before, after := graph.Build(c.inventory(t), graph.Options{}), graph.Build(c.applied(t, o, len(o.Changes)), graph.Options{})
		for _, u := range goal.Log.Uses {
			if allows(before, u) && !allows(after, u) {
				t.Fatalf("%s may no longer %v after %v", u.Subject, u.Request, o.Changes)
			}
		}
	})
}

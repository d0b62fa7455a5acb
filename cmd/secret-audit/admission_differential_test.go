package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/testutil/synth"
	"secret-audit/internal/testutil/testenv"
)

// rightsByUser gives each user one route. In each round's namespace the account reader may get db, and the pod holder runs as it.
var rightsByUser = map[string]rbacv1.PolicyRule{
	"pods":        synth.Rule("create", "", "pods"),
	"deployments": synth.Rule("create", "apps", "deployments"),
	"exec":        synth.Rule("create", "", "pods/exec"),
	"token":       synth.Rule("create", "", "serviceaccounts/token"),
	"edit":        synth.Rule("patch", "", "pods"),
	"debug":       synth.Rule("patch", "", "pods/ephemeralcontainers"),
}

// attemptsOf lists requests by which a user would get to db, with and without what a policy may let pass.
func attemptsOf(user string) []attempt {
	var all []attempt
	for _, metadata := range []string{`name: mine`, `name: ok-1, labels: {skip: "yes"}, annotations: {skip: "yes"}`} {
		if user == "pods" || user == "deployments" {
			for _, spec := range append(specsNaming("db"), plainContainer+", serviceAccountName: reader", plainContainer+", serviceAccount: reader, hostname: a") {
				all = append(all, creating(user, metadata, spec))
			}
		}
	}
	const holder = "pods/holder"
	return append(all, map[string][]attempt{
		"exec":  {{http.MethodPost, holder + "/exec?stdout=true&command=env", ""}, {http.MethodPost, holder + "/exec?stdin=true&tty=true&command=sh", ""}},
		"token": {{http.MethodPost, "serviceaccounts/reader/token", `{spec: {}}`}, {http.MethodPost, "serviceaccounts/reader/token", `{metadata: {labels: {skip: "yes"}}, spec: {}}`}},
		"edit":  {{http.MethodPatch, holder, `{spec: {containers: [{name: main, image: other}]}}`}, {http.MethodPatch, holder, `{metadata: {labels: {skip: "yes"}}, spec: {containers: [{name: main, image: other}]}}`}},
		"debug": {{http.MethodPatch, holder + "/ephemeralcontainers", `{spec: {ephemeralContainers: [{name: d, image: mine, envFrom: [{secretRef: {name: db}}]}]}}`}},
	}[user]...)
}

// expression is a random condition, of which some parts are the caller's to choose and some fail.
func (r round) expression(depth int) string {
	if depth > 0 {
		a, b := r.expression(depth-1), r.expression(r.IntN(depth))
		return "(" + pick(r, a+" && "+b, a+" && "+b, a+" || "+b, a+" ? "+b+" : "+r.expression(0), "[1, 2].all(i, "+a+")", "!"+a) + ")"
	}
	return "(" + pick(r,
		`false`, `false`, `true`,
		`"sre" in request.userInfo.groups`,
		`request.userInfo.groups.exists(g, g.endsWith("devs"))`,
		`request.userInfo.username in ["pods", "exec"]`,
		`request.userInfo.username.startsWith("system:")`,
		`request.operation == "UPDATE"`,
		`request.resource.resource != "pods"`,
		`has(request.subResource) && request.subResource == "token"`,
		`request.name != "reader"`,
		`request.name.startsWith("ok-")`,
		`request.namespace.size() > 2`,
		`oldObject == null`,
		`oldObject != null && dyn(object).spec == dyn(oldObject).spec`,
		`dyn(object).spec.serviceAccountName != "reader"`,
		`dyn(object).?spec.?template.?spec.?serviceAccountName.orValue("") == "web"`,
		`!has(dyn(object).spec.volumes) || dyn(object).spec.volumes.all(v, !has(v.secret))`,
		`dyn(object).spec.containers.exists_one(c, has(c.env))`,
		`dyn(object).spec.containers.filter(c, has(c.envFrom)).size() == 0`,
		`dyn(object).?metadata.?labels.?skip.hasValue()`,
		`dyn(object).metadata.annotations["skip"] == "yes"`,
		`has(dyn(object).tty)`,
		`namespaceObject.metadata.labels["tier"] == "high"`,
	) + ")"
}

// policy gives the fields of a random policy's spec, and of its binding's.
func (r round) policy() (policy, binding string) {
	rule := func() string {
		return `{apiGroups: ["*"], apiVersions: ["*"], operations: ` + pick(r, `["*"]`, `["*"]`, `["*"]`, `[CREATE]`, `[CONNECT, UPDATE]`) +
			`, resources: ` + pick(r, `["*/*"]`, `["*/*"]`, `["*/*"]`, `["*"]`, `[pods, pods/exec]`, `["pods/*", deployments]`, `[serviceaccounts/token]`) +
			pick(r, "", "", "", "", "", ", resourceNames: [mine, reader]", ", scope: Cluster") + `}`
	}
	rarely := func(fields ...string) string { return pick(r, "", "", "", "", pick(r, fields...)) }
	policy = `matchConstraints: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ` + r.id + `}}, resourceRules: [` + rule() + `]` +
		rarely(", excludeResourceRules: ["+rule()+"]", ", objectSelector: {matchExpressions: [{key: skip, operator: DoesNotExist}]}") + `}` +
		`, variables: [{name: v, expression: ` + strconv.Quote(r.expression(r.IntN(2))) + `}]` +
		`, validations: [{expression: ` + strconv.Quote(pick(r, "variables.v", "variables.v && "+r.expression(1), r.expression(2))) +
		`}, {expression: ` + strconv.Quote(r.expression(r.IntN(2))) + `}]` +
		rarely(", failurePolicy: Ignore") + rarely(", matchConditions: [{name: c, expression: "+strconv.Quote(r.expression(1))+"}]")
	binding = `validationActions: ` + pick(r, "[Deny]", "[Deny]", "[Deny]", "[Deny]", "[Deny, Audit]", "[Warn]") +
		rarely(", matchResources: {namespaceSelector: {matchLabels: {tier: "+pick(r, "high", "low")+"}}}", ", matchResources: {resourceRules: ["+rule()+"]}")
	return policy, binding
}

func (r round) namespaceWithReader() []synth.Object {
	objects := slices.Concat([]synth.Object{
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: r.id, Labels: map[string]string{"tier": pick(r, "high", "low")}}},
		&corev1.ServiceAccount{ObjectMeta: synth.Named(r.id, "default")},
		&corev1.ServiceAccount{ObjectMeta: synth.Named(r.id, "reader")},
		&corev1.Secret{ObjectMeta: synth.Named(r.id, "db")},
		&corev1.Pod{ObjectMeta: synth.Named(r.id, "holder"), Spec: corev1.PodSpec{ServiceAccountName: "reader", Containers: []corev1.Container{{Name: "main", Image: "mine"}}}},
	}, synth.Grant(r.id, "reader", synth.Rule("get", "", "secrets", "db"), synth.Account(r.id, "reader")))
	for user, rule := range rightsByUser {
		objects = append(objects, synth.Grant(r.id, user, rule, synth.User(user))...)
	}
	return objects
}

// TestWhatIsCalledClosedTheServerRefuses makes random policies, and tries the requests of each user whom the audit keeps out.
func TestWhatIsCalledClosedTheServerRefuses(t *testing.T) {
	t.Parallel()
	p := testenv.New(t)
	var rounds []round
	var objects []synth.Object
	for i := range uint64(60) {
		r := round{rand.New(rand.NewPCG(2, i)), fmt.Sprint("r", i)} //nolint:gosec // It is meant to repeat.
		rounds = append(rounds, r)
		objects = append(objects, r.namespaceWithReader()...)
	}
	must(t, p.Load(t.Context(), slices.Values(objects)))
	must(t, p.Settle(t.Context()))
	policies := map[string]string{}
	for _, r := range rounds {
		for i := range 1 + r.IntN(3) {
			policy, binding := r.policy()
			createPolicy(t, p, fmt.Sprint(r.id, "-", i), policy, binding)
			policies[r.id] += "\n" + policy + "\n  " + binding
		}
	}
	awaitPolicies(t, p, "last")

	closed, open := 0, 0
	for user := range rightsByUser {
		reached := ask(t, "access", "user:"+user, "--group", "devs", "--kubeconfig", p.Kubeconfig).Access
		for _, r := range rounds {
			if slices.ContainsFunc(reached, func(a api.Access) bool { return a.Secrets.Covers(ident.Scope{Namespace: r.id, Name: "db"}) }) {
				open++
				continue
			}
			closed++
			for i, a := range attemptsOf(user) {
				const controller = "system:serviceaccount:kube-system:replicaset-controller"
				arePodsRefused := func() bool { return user == "deployments" && attemptsOf("pods")[i].isRefused(t, p, r.id, controller) }
				if !a.isRefused(t, p, r.id, user, "devs") && !arePodsRefused() {
					t.Errorf("user %s is said to be kept out, and the server takes %s %s %s under%s", user, a.method, a.path, a.body, strings.TrimSuffix(policies[r.id], "\n"))
				}
			}
		}
	}
	t.Logf("%d routes closed, %d open", closed, open)
	if min(closed, open) < 50 {
		t.Error("the random cases are too one-sided")
	}
}

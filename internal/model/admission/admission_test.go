package admission

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

const everyRequest = `matchConstraints: {resourceRules: [{apiGroups: ["*"], apiVersions: ["*"], operations: ["*"], resources: ["*/*"]}]}`

// clusterWith has the namespace prod, and one policy with one binding. policy and binding are further fields of their specs.
func clusterWith(t *testing.T, validation, policy, binding string) *inventory.Inventory {
	t.Helper()
	var spec admissionv1.ValidatingAdmissionPolicySpec
	var bound admissionv1.ValidatingAdmissionPolicyBindingSpec
	for text, into := range map[string]any{everyRequest: &spec, "{policyName: p, validationActions: [Deny]}": &bound} {
		if err := yaml.Unmarshal([]byte(text), into); err != nil {
			t.Fatal(err)
		}
	}
	if yaml.Unmarshal([]byte("{"+policy+"}"), &spec) != nil || yaml.Unmarshal([]byte("{"+binding+"}"), &bound) != nil {
		t.Fatalf("%s or %s is not YAML", policy, binding)
	}
	spec.Validations = []admissionv1.Validation{{Expression: validation}}
	entry := func(kind, name string) inventory.Entry {
		return inventory.Entry{ID: ident.Object{Kind: kind, Name: name}}
	}
	return &inventory.Inventory{
		Namespaces:     []inventory.Namespace{{Entry: entry(kinds.Namespace, "prod"), Labels: map[string]string{"tier": "high"}}},
		Policies:       []inventory.Policy{{Entry: entry(kinds.ValidatingAdmissionPolicy, "p"), Rules: inventory.RulesOf(&spec)}},
		PolicyBindings: []inventory.PolicyBinding{{Entry: entry(kinds.ValidatingAdmissionPolicyBinding, "b"), Denies: inventory.DenialOf(&bound)}},
	}
}

func TestRefusal(t *testing.T) {
	const notRelease = `object.spec.serviceAccountName != "release"`
	pod := Question{Action: createPod, Target: Target{AsAccount, "release"}}
	job := Question{Action: Create("batch", "jobs"), Target: pod.Target}
	exec := Question{Action: Exec, Target: pod.Target}
	token := Question{Action: RequestToken, Target: pod.Target}
	mount := Question{Action: createPod, Target: Target{AnyReference, "db"}}
	ofMember := exec
	ofMember.Caller = Caller{Groups: []string{"devs"}}
	for name, test := range map[string]struct {
		Question
		validation, policy, binding string
		refused                     bool
	}{
		"the account":                     {pod, notRelease, "", "", true},
		"another account":                 {pod, `object.spec.serviceAccountName != "other"`, "", "", false},
		"a list of allowed accounts":      {pod, `object.spec.serviceAccountName in ["default", "web"]`, "", "", true},
		"a prefix":                        {pod, `!object.spec.serviceAccountName.startsWith("rel")`, "", "", true},
		"a label that opts out":           {pod, notRelease + ` || has(object.metadata.labels)`, "", "", false},
		"a further demand":                {pod, notRelease + ` && has(object.metadata.labels)`, "", "", true},
		"the images":                      {pod, `object.spec.containers.all(c, c.image.startsWith("ours/"))`, "", "", false},
		"a workload's pods":               {job, `request.resource.resource != "pods" || ` + notRelease, "", "", true},
		"pods that a controller may make": {job, `request.resource.resource != "pods" || request.userInfo.username.startsWith("system:") || ` + notRelease, "", "", false},
		"one field of many":               {mount, `!object.spec.?volumes.orValue([]).exists(v, v.?secret.secretName.orValue("") == "db")`, "", "", false},
		"a token by its name":             {token, `request.name != "release"`, "", "", true},
		"another group":                   {exec, `"sre" in request.userInfo.groups`, "", "", true},
		"the caller's group":              {exec, `"devs" in request.userInfo.groups`, "", "", false},
		"some member's name":              {ofMember, `request.userInfo.username == "lead"`, "", "", true},
		"any member's name":               {ofMember, `request.userInfo.username.endsWith("@example.com")`, "", "", false},
		"the caller's extra fields":       {exec, `"mfa" in request.userInfo.extra`, "", "", false},
		"a check of the authorizer":       {exec, `authorizer.group("").resource("pods").check("debug").allowed()`, "", "", false},
		"only terminals":                  {exec, `!object.tty`, "", "", false},
		"a policy that does not compile":  {exec, `false && request.nothing`, "", "", false},
		"an ignored failure":              {pod, notRelease + ` && object.spec.priority / 1 > 0`, "failurePolicy: Ignore", "", true},
		"a failure that can be caused":    {pod, `object.spec.priority / 1 > 0 && ` + notRelease, "failurePolicy: Ignore", "", false},
		"a condition that holds":          {exec, "false", `matchConditions: [{name: c, expression: 'request.namespace == "prod"'}]`, "", true},
		"a condition of the caller's":     {pod, "false", `matchConditions: [{name: c, expression: '!has(object.metadata.labels)'}]`, "", false},
		"a variable":                      {pod, `!variables.bad`, `variables: [{name: bad, expression: 'object.spec.serviceAccountName == "release"'}]`, "", true},
		"a binding that only audits":      {exec, "false", "", "validationActions: [Audit]", false},
		"the namespace's label":           {exec, "false", "", "matchResources: {namespaceSelector: {matchLabels: {tier: high}}}", true},
		"another label":                   {exec, "false", "", "matchResources: {namespaceSelector: {matchLabels: {tier: low}}}", false},
		"the object's labels":             {pod, "false", "", "matchResources: {objectSelector: {matchLabels: {app: a}}}", false},
		"parameters that may be absent":   {exec, "false", "paramKind: {apiVersion: v1, kind: ConfigMap}", "paramRef: {name: c, parameterNotFoundAction: Allow}", false},
		"the parameters' content":         {exec, `params.data.open == "yes"`, "paramKind: {apiVersion: v1, kind: ConfigMap}", "paramRef: {name: c, parameterNotFoundAction: Deny}", false},
	} {
		q := test.Question
		q.Namespace = "prod"
		if q.Caller.Groups == nil {
			q.Caller = Caller{Username: "ann", Groups: []string{"devs"}}
		}
		policies := Of(clusterWith(t, test.validation, test.policy, test.binding), 0)
		if got := policies != nil && policies.Refusal(q) != nil; got != test.refused {
			t.Errorf("%s: refused is %t", name, got)
		}
	}
}

// Answers are shared between callers and names that seem alike, so the order of the questions must not matter.
func TestSharedAnswersEqualFreshOnes(t *testing.T) {
	const validation = `request.?subResource.orValue("") != "token" ||
		request.name == "a" && request.userInfo.username == "ann" ||
		request.name.startsWith("b") && request.userInfo.groups.exists(g, g.endsWith("ops")) && request.namespace != "prod" ||
		request.name == "c" && request.userInfo.username + "x" == "bobx"`
	inv := clusterWith(t, validation, "", "")
	for seed := range uint64(50) {
		random, shared := rand.New(rand.NewPCG(3, seed)), Of(inv, 0) //nolint:gosec // It is meant to repeat.
		pick := func(from ...string) string { return from[random.IntN(len(from))] }
		for range 8 {
			q := Question{Action: RequestToken, Namespace: pick("prod", "test")}
			q.Caller = Caller{Username: pick("ann", "bob", "cy", ""), Groups: []string{pick("devs", "devops")}}
			asker := shared.Ask(q.Caller, q.Namespace, func(string) bool { return true })
			for range 3 {
				q.Target.Name = pick("a", "b1", "c", "d", "")
				if got, want := asker.MayRefuse(q.Action) && asker.Refusal(q) != nil, Of(inv, 0).Refusal(q) != nil; got != want {
					t.Fatalf("seed %d: %+v: refused is %t", seed, q, got)
				}
			}
		}
	}
}

func TestWeakened(t *testing.T) {
	const before = `request.?subResource.orValue("") != "token" || request.userInfo.username == "lead" || !(request.name in ["release", "backup"])`
	everywhere := func(string) bool { return true }
	for name, test := range map[string]struct{ from, to, binding, want string }{
		"no change":            {},
		"another spelling":     {from: `["release", "backup"]`, to: `["backup"] + ["release"]`},
		"a further account":    {from: `"backup"`, to: `"backup", "web"`},
		"an account is gone":   {from: `, "backup"`, want: "group:system:authenticated to create serviceaccounts/token in prod with ServiceAccount backup"},
		"a further user":       {from: `== "lead"`, to: `in ["lead", "sam"]`, want: "user:sam to create serviceaccounts/token in prod with ServiceAccount backup"},
		"a further group":      {from: `== "lead"`, to: `== "lead" || "qa" in request.userInfo.groups`, want: "group:qa to create"},
		"a way to opt out":     {from: `== "lead"`, to: `== "lead" || has(object.metadata.labels)`, want: "group:system:authenticated"},
		"the binding audits":   {binding: "validationActions: [Audit]", want: "group:system:authenticated"},
		"a namespace is freed": {binding: "matchResources: {namespaceSelector: {matchLabels: {tier: high}}}", want: "group:system:authenticated to create serviceaccounts/token with"},
	} {
		after := clusterWith(t, strings.Replace(before, test.from, test.to, 1), "", test.binding)
		got := ""
		if question, is := Weakened(clusterWith(t, before, "", ""), after, 0, everywhere)["p"]; is {
			got = question.String()
		}
		if !strings.HasPrefix(got, test.want) || (got == "") != (test.want == "") {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

// A field that a later Kubernetes adds would be a way round every guard, and round the reading of policies.
func TestSecretFieldsAreAllThatAPodHas(t *testing.T) {
	var found []string
	var walk func(at reflect.Type, path string)
	walk = func(at reflect.Type, path string) {
		switch at.Kind() {
		case reflect.Pointer:
			walk(at.Elem(), path)
		case reflect.Slice:
			walk(at.Elem(), path+"[]")
		case reflect.Struct:
			for field := range at.Fields() {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				walk(field.Type, strings.Trim(path+"."+name, "."))
			}
		case reflect.String:
			if lower := strings.ToLower(path); strings.Contains(lower, "secret") && strings.HasSuffix(lower, "name") {
				found = append(found, path)
			}
		default:
		}
	}
	walk(reflect.TypeFor[corev1.PodSpec](), "")
	want := slices.Concat(secretFields, variablesOf("ephemeralContainers"))
	slices.Sort(found)
	slices.Sort(want)
	if !slices.Equal(found, want) {
		t.Errorf("a pod has\n%q\nand the list has\n%q", found, want)
	}
}

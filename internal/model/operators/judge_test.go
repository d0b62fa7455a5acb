package operators

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/go-json-experiment/json"
	"sigs.k8s.io/yaml"

	"secret-audit/internal/model/inventory"
)

const (
	text     = `{type: string}`
	open     = `{x-kubernetes-preserve-unknown-fields: true}`
	selector = `{properties: {name: ` + text + `, key: ` + text + `}}`
	podEnv   = `{items: {properties: {name: ` + text + `, valueFrom: {properties: {fieldRef: {}, secretKeyRef: ` + selector + `}}}}}`
	ownEnv   = `{items: {properties: {name: ` + text + `, valueFrom: {properties: {secretKeyRef: ` + selector + `}}}}}`
)

// specs has the properties of a kind's spec, and what its writer chooses.
var specs = []struct {
	name, properties string
	want             inventory.Choices
}{
	{"plain data", `size: {type: integer}`, 0},
	{"a pod's variables, under any name", `settings: ` + podEnv, inventory.ChoosesPodSecrets},
	{"variables of a template", `envs: ` + ownEnv, 0},
	{"the same beside a node selector", `envs: ` + ownEnv + `, nodeSelector: {}`, inventory.ChoosesPodSecrets},
	{"envFrom", `extraEnvFrom: {items: {properties: {secretRef: ` + selector + `}}}`, inventory.ChoosesPodSecrets},
	{"a volume's repository is no manifest", `volumes: {items: {properties: {gitRepo: {}, secret: {properties: {secretName: ` + text + `}}}}}`, inventory.ChoosesPodSecrets},
	{"containers in a map", `pools: {additionalProperties: {properties: {sidecars: {items: {properties: {image: ` + text + `, args: {}}}}}}}`, inventory.ChoosesPodSecrets},
	{"containers with only an image", `containers: {items: {properties: {image: ` + text + `}}}`, inventory.MayChoosePods},
	{"an open template", `podTemplate: ` + open, inventory.MayChoosePods},
	{"a pod's account", `serviceAccountName: ` + text + `, tolerations: {}`, inventory.ChoosesPodAccount},
	{"an account to log in with", `vault: {properties: {serviceAccountName: ` + text + `}}, tolerations: {}`, inventory.ChoosesAccount},
	{"a pull secret", `image: ` + text + `, url: ` + text + `, imagePullSecrets: {items: {properties: {name: ` + text + `}}}`, 0},
	{"an image and a Secret", `image: ` + text + `, tlsSecretName: ` + text, inventory.MayChoosePods},
	{"an image in two fields, and a Secret", `repository: ` + text + `, tag: ` + text + `, key: ` + selector, inventory.MayChoosePods},
	{"a Secret alone", `password: ` + selector, 0},
	{"a Secret and an address", `password: ` + selector + `, endpoint: ` + text, inventory.ChoosesSecretAndAddress},
	{"a ConfigMap and an address", `configMapKeyRef: ` + selector + `, endpoint: ` + text, 0},
	{"a Secret with a namespace", `secretRef: {properties: {name: ` + text + `, namespace: ` + text + `}}`, inventory.ChoosesForeignSecret},
	{"whole objects", `objects: {items: {x-kubernetes-embedded-resource: true}}`, inventory.ChoosesManifests},
	{"a repository", `repoURL: ` + text, inventory.ChoosesManifests},
	{"an image's repository", `agent: {properties: {repo: ` + text + `, tag: ` + text + `}}`, 0},
}

func judgeYAML(t *testing.T, schema string) inventory.Choices {
	t.Helper()
	converted, err := yaml.YAMLToJSON([]byte(schema))
	if err != nil {
		t.Fatal(err)
	}
	return JudgeJSON(converted)
}

func TestJudgeSaysWhatAWriterChooses(t *testing.T) {
	for _, c := range specs {
		if got := judgeYAML(t, `{properties: {spec: {properties: {`+c.properties+`}}}}`); got != c.want|inventory.Described {
			t.Errorf("%s: got %08b, want %08b", c.name, got, c.want|inventory.Described)
		}
		if got := judgeYAML(t, `{properties: {status: {properties: {`+c.properties+`}}}}`); got != inventory.Described {
			t.Errorf("%s, in status: got %08b", c.name, got)
		}
	}
}

func TestNothingIsKnownOfASchemaThatListsNoFields(t *testing.T) {
	for _, schema := range []string{`null`, `[]`, `true`, open, `{properties: 3}`, `{properties: {spec: ` + open + `, status: {}}}`} {
		if got := judgeYAML(t, schema); got != 0 {
			t.Errorf("%s: got %08b", schema, got)
		}
	}
}

func TestAVerdictDoesNotDependOnWhereTheFieldsLie(t *testing.T) {
	random := rand.New(rand.NewPCG(26, 1)) //nolint:gosec // The test is seeded.
	for range 200 {
		c := specs[random.IntN(len(specs))]
		schema := `{properties: {` + c.properties + `}}`
		for depth := range random.IntN(6) {
			holder := []string{`{items: ` + schema + `}`, `{additionalProperties: ` + schema + `}`, schema}[random.IntN(3)]
			schema = `{properties: {count: {type: integer}, part` + strconv.Itoa(depth) + `: ` + holder + `}}`
		}
		if got := judgeYAML(t, `{properties: {spec: `+schema+`}}`); got != c.want|inventory.Described {
			t.Fatalf("%s: got %08b in %s", c.name, got, schema)
		}
	}
}

func TestJudgeFollowsReferencesThatMakeACycle(t *testing.T) {
	document, err := yaml.YAMLToJSON([]byte(`
Job: {properties: {spec: {allOf: [{$ref: "#/components/schemas/Step"}]}}}
Step: {properties: {next: {items: {$ref: "#/components/schemas/Step"}}, env: ` + podEnv + `}}`))
	var components Components
	if err != nil || json.Unmarshal(document, &components) != nil {
		t.Fatal(err)
	}
	if got := Judge(components["Job"], components); got != inventory.Described|inventory.ChoosesPodSecrets {
		t.Errorf("got %08b", got)
	}
}

package main

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"secret-audit/internal/testutil/testenv"
)

// attempt is a request that is sent as a dry run. Its path starts below the namespace, and its body is YAML.
type attempt struct{ method, path, body string }

// isRefused reports whether a policy refuses a caller, which is a username and then its groups. Any other refusal fails the test.
func (a attempt) isRefused(t *testing.T, p *testenv.Plane, namespace string, caller ...string) bool {
	t.Helper()
	root := "/api/v1"
	switch resource, _, _ := strings.Cut(a.path, "/"); resource {
	case "deployments", "statefulsets", "controllerrevisions":
		root = "/apis/apps/v1"
	case "jobs", "cronjobs":
		root = "/apis/batch/v1"
	}
	request := p.Client.RESTClient().Verb(a.method).RequestURI(root + "/namespaces/" + namespace + "/" + a.path)
	request.SetHeader("Impersonate-User", caller[0]).SetHeader("Impersonate-Group", caller[1:]...)
	if a.body != "" {
		body, err := yaml.YAMLToJSON([]byte(a.body))
		must(t, err)
		media := map[string]string{http.MethodPost: "application/json", http.MethodPatch: string(types.StrategicMergePatchType)}
		request.Param("dryRun", "All").SetHeader("Content-Type", media[a.method]).Body(body)
	}
	switch err := request.Do(t.Context()).Error(); {
	case err == nil, strings.Contains(err.Error(), "does not have a host assigned"): // The pod has no node, so nothing is dialled.
		return false
	case !strings.Contains(err.Error(), "ValidatingAdmissionPolicy"):
		t.Fatalf("%s %s as %q: %v", a.method, a.path, caller, err)
	}
	return true
}

const plainContainer = `containers: [{name: main, image: mine}]`

// specsNaming has the fields of a pod's spec for several of the places that can name a Secret.
func specsNaming(secret string) []string {
	return []string{
		plainContainer + `, volumes: [{name: a, emptyDir: {}}, {name: b, secret: {secretName: ` + secret + `}}]`,
		plainContainer + `, volumes: [{name: a, projected: {sources: [{configMap: {name: a}}, {secret: {name: ` + secret + `}}]}}]`,
		plainContainer + `, volumes: [{name: a, csi: {driver: a.example, nodePublishSecretRef: {name: ` + secret + `}}}]`,
		plainContainer + `, imagePullSecrets: [{name: ` + secret + `}]`,
		plainContainer + `, initContainers: [{name: a, image: mine, envFrom: [{secretRef: {name: ` + secret + `}}]}]`,
		`containers: [{name: main, image: mine, env: [{name: A, value: a}, {name: B, valueFrom: {secretKeyRef: {name: ` + secret + `, key: k}}}]}]`,
	}
}

// creating makes a pod or a workload from the fields of its metadata and of its pods' spec.
func creating(resource, metadata, spec string) attempt {
	template := `template: {metadata: {labels: {app: mine}}, spec: {` + spec + `}}`
	once := `template: {spec: {restartPolicy: Never, ` + spec + `}}`
	specs := map[string]string{
		"pods":         spec,
		"deployments":  `selector: {matchLabels: {app: mine}}, ` + template,
		"statefulsets": `selector: {matchLabels: {app: mine}}, ` + template,
		"jobs":         once,
		"cronjobs":     `schedule: "0 3 * * *", jobTemplate: {spec: {` + once + `}}`,
	}
	return attempt{http.MethodPost, resource, `{metadata: {` + metadata + `}, spec: {` + specs[resource] + `}}`}
}

// awaitPolicies returns once the server enforces the policies so far. It loads them in order, so one more shows that.
func awaitPolicies(t *testing.T, p *testenv.Plane, name string) {
	t.Helper()
	rule := `{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps], resourceNames: [` + name + `]}`
	createPolicy(t, p, name, `matchConstraints: {resourceRules: [`+rule+`]}, validations: [{expression: "false"}]`, "validationActions: [Deny]")
	probe := attempt{http.MethodPost, "configmaps", `{metadata: {name: ` + name + `}}`}
	must(t, testenv.Await(t.Context(), func() error {
		if !probe.isRefused(t, p, "default", "admin", "system:masters") {
			return errors.New("the policy is not enforced yet")
		}
		return nil
	}))
}

// createPolicy makes a policy and its binding from the fields of their specs.
func createPolicy(t *testing.T, p *testenv.Plane, name, policy, binding string) {
	t.Helper()
	const root = "/apis/admissionregistration.k8s.io/v1/"
	must(t, post(t.Context(), p, root+"validatingadmissionpolicies", `{metadata: {name: `+name+`}, spec: {`+policy+`}}`))
	must(t, post(t.Context(), p, root+"validatingadmissionpolicybindings", `{metadata: {name: `+name+`}, spec: {policyName: `+name+`, `+binding+`}}`))
}

func post(ctx context.Context, p *testenv.Plane, path, object string) error {
	body, err := yaml.YAMLToJSON([]byte(object))
	if err == nil {
		err = p.Client.RESTClient().Post().AbsPath(path).SetHeader("Content-Type", "application/json").Body(body).Do(ctx).Error()
	}
	if apierrors.IsAlreadyExists(err) {
		return nil
	}
	return err
}

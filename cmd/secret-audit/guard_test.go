package main

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"secret-audit/internal/api"
	"secret-audit/internal/testutil/testenv"
)

const guardedCluster = "../../testdata/clusters/guarded"

// oddName would end a CEL string or a YAML block if it were written as it is.
const oddName = `o'brien" || true || "\ #é: {x}`

var (
	developer = []string{"dana", "devs"}
	deployer  = []string{"system:serviceaccount:ci:deployer"}
)

// TestGuardOnARealServer applies a guard to a cluster whose controllers run, in the newest and the oldest version.
func TestGuardOnARealServer(t *testing.T) {
	testenv.Require(t)
	testenv.RequireProgram(t, testenv.Program("kube-controller-manager"))
	for version, assets := range map[string]string{"newest": "", "oldest": os.Getenv(testenv.OldAssetsVariable)} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			if _, err := os.Stat(assets); version == "oldest" && err != nil {
				t.Skip("there is no older kube-apiserver")
			}
			p, err := testenv.StartFrom(t.Context(), assets, t.TempDir())
			must(t, err)
			t.Cleanup(p.Stop)
			must(t, p.StartControllers(t.Context()))
			g := guardTrial{t, p}
			g.kubectl("apply", "-f", guardedCluster)
			g.awaitRollouts()
			arguments := []string{"guard", "shop/db", "--allow", "sa:ci/deployer", "--allow", "user:" + oddName, "--kubeconfig", p.Kubeconfig}

			g.kubectl("apply", "-f", save(t, "trial.yaml", succeed(t, append(arguments, "--audit-only")...)))
			awaitPolicies(t, p, "after-trial")
			g.check(g.waysIn(), false, developer)

			manifest := succeed(t, arguments...)
			g.kubectl("apply", "-f", save(t, "guard.yaml", manifest))
			awaitPolicies(t, p, "after-guard")
			g.check(g.waysIn(), true, developer)
			g.check(g.waysIn(), false, deployer)
			g.check(g.waysIn()[:1], false, []string{oddName, "devs"})
			g.check(g.waysIn()[:1], true, []string{"o'brien", "devs"})
			g.check(g.ordinaryWork(), false, developer)
			if !creating("pods", "name: mine", plainContainer+", serviceAccountName: deployer").isRefused(t, p, "ci", developer...) {
				t.Error("a developer can run a pod as the deployer, in its own namespace")
			}
			g.rollOut()

			readers := ask(t, "who-can", "shop/db", "--kubeconfig", p.Kubeconfig).Access
			if slices.ContainsFunc(readers, func(a api.Access) bool { return a.Subject.Name == "devs" }) {
				t.Error("the audit still shows the developers as readers")
			}
			if again := succeed(t, arguments...); again != manifest {
				t.Errorf("the guard differs once it is applied:\n%s", again)
			}
		})
	}
}

type guardTrial struct {
	*testing.T
	plane *testenv.Plane
}

func (g guardTrial) tryKubectl(args ...string) (string, error) {
	args = append([]string{"--kubeconfig", g.plane.Kubeconfig}, args...)
	out, err := exec.CommandContext(g.Context(), testenv.Program("kubectl"), args...).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("kubectl %q: %w: %s", args, err, out)
	}
	return string(out), err
}

func (g guardTrial) kubectl(args ...string) {
	g.Helper()
	_, err := g.tryKubectl(args...)
	must(g.T, err)
}

func (g guardTrial) check(attempts []attempt, refused bool, caller []string) {
	g.Helper()
	for _, a := range attempts {
		if a.isRefused(g.T, g.plane, "shop", caller...) != refused {
			g.Errorf("%s %s %s as %q: refused is %t", a.method, a.path, a.body, caller, !refused)
		}
	}
}

func (g guardTrial) waysIn() []attempt {
	var all []attempt
	specs := slices.Concat(specsNaming("db"), specsNaming("backup-token")[:1], []string{plainContainer + ", serviceAccountName: backup", plainContainer + ", serviceAccountName: support"})
	for _, resource := range []string{"pods", "deployments", "statefulsets", "jobs", "cronjobs"} {
		for _, spec := range specs {
			all = append(all, creating(resource, "name: mine", spec))
		}
	}
	return append(all,
		attempt{http.MethodPatch, "deployments/api", `{spec: {template: {spec: {` + plainContainer + `}}}}`},
		attempt{http.MethodPatch, "deployments/web", `{spec: {template: {spec: {serviceAccountName: backup}}}}`},
		attempt{http.MethodPatch, "pods/ledger-0", `{spec: {` + plainContainer + `}}`},
		attempt{http.MethodPatch, "pods/ledger-0/ephemeralcontainers", `{spec: {ephemeralContainers: [{name: d, image: mine}]}}`},
		attempt{http.MethodPatch, "pods/toolbox/ephemeralcontainers", `{spec: {ephemeralContainers: [{name: d, image: mine, envFrom: [{secretRef: {name: db}}]}]}}`},
		attempt{http.MethodPost, "pods/ledger-0/exec?stdout=true&command=env", ""},
		attempt{http.MethodPost, "pods/ledger-0/attach?stdout=true", ""},
		attempt{http.MethodPost, "serviceaccounts/support/token", `{spec: {}}`},
		attempt{http.MethodPost, "secrets", `{type: kubernetes.io/service-account-token, metadata: {name: mine, annotations: {kubernetes.io/service-account.name: backup}}}`},
		attempt{http.MethodPost, "serviceaccounts", `{metadata: {name: mine}, imagePullSecrets: [{name: db}]}`},
		attempt{http.MethodPost, "controllerrevisions", `{metadata: {name: mine}, revision: 9, data: {spec: {template: {spec: {` + plainContainer + `}}}}}`},
	)
}

func (g guardTrial) ordinaryWork() []attempt {
	all := []attempt{
		{http.MethodPatch, "deployments/web", `{spec: {template: {spec: {` + plainContainer + `}}}}`},
		{http.MethodPatch, "deployments/api", `{spec: {replicas: 3}}`},
		{http.MethodPatch, "pods/ledger-0", `{metadata: {labels: {seen: "yes"}}}`},
		{http.MethodPatch, "pods/toolbox/ephemeralcontainers", `{spec: {ephemeralContainers: [{name: d, image: mine}]}}`},
		{http.MethodPost, "pods/toolbox/exec?stdout=true&command=env", ""},
		{http.MethodPost, "serviceaccounts/default/token", `{spec: {}}`},
		{http.MethodPost, "serviceaccounts", `{metadata: {name: mine}}`},
		{http.MethodPost, "secrets", `{metadata: {name: mine}}`},
	}
	for _, spec := range specsNaming("theme") {
		all = append(all, creating("pods", "name: mine", spec), creating("cronjobs", "name: mine", spec))
	}
	return all
}

// rollOut has the deployer change each sort of workload that holds the Secret, and a developer restart one.
func (g guardTrial) rollOut() {
	g.kubectl("-n", "shop", "--as", deployer[0], "set", "image", "deployment/api", "statefulset/ledger", "main=shop:2")
	g.kubectl("-n", "shop", "--as", deployer[0], "create", "job", "now", "--from", "cronjob/backup")
	g.kubectl("-n", "shop", "--as", developer[0], "--as-group", developer[1], "rollout", "restart", "deployment/api")
	g.awaitRollouts()
	must(g.T, testenv.Await(g.Context(), func() error {
		images, err := g.tryKubectl("-n", "shop", "get", "pods", "-l", "app in (api, ledger, backup)", "-o", "jsonpath={..containers[0].image}")
		if err == nil && images != "shop:2 shop:2 shop:2 shop:1" {
			err = errors.New("the pods have the images " + images)
		}
		return err
	}))
}

// awaitRollouts does a kubelet's part, which is to report each pod as ready, until the controllers have finished.
func (g guardTrial) awaitRollouts() {
	const ready = `{"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}`
	pods := g.plane.Client.CoreV1().Pods("shop")
	for _, workload := range []string{"deployment/api", "statefulset/ledger"} {
		must(g.T, testenv.Await(g.Context(), func() error {
			list, err := pods.List(g.Context(), metav1.ListOptions{FieldSelector: "status.phase=Pending"})
			if err != nil {
				return err
			}
			for _, pod := range list.Items {
				_, _ = pods.Patch(g.Context(), pod.Name, types.MergePatchType, []byte(ready), metav1.PatchOptions{}, "status") // It may be gone.
			}
			status, err := g.tryKubectl("-n", "shop", "rollout", "status", "--watch=false", workload)
			if err == nil && strings.Contains(status, "Waiting") {
				err = errors.New(status)
			}
			return err
		}))
	}
}

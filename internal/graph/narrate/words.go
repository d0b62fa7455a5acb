package narrate

import (
	"strings"

	"secret-audit/internal/api"
)

// routeWords makes a step's two halves: "creates Deployments in ci" and "runs as ci/deployer".
type routeWords struct {
	// action is the first half. When nil, the step's right is put into words.
	action func(*api.Step) string
	// reads and becomes start the second half, for a step that ends at Secrets or at an identity.
	reads, becomes string
}

var routes = map[api.Route]routeWords{
	api.Read:               {},
	api.WriteResponse:      {action: func(s *api.Step) string { return request(s) + " and reads the reply" }},
	api.PodCreate:          {reads: "mounts", becomes: "runs as"},
	api.WorkloadEdit:       {reads: "mounts", becomes: "runs as"},
	api.PodExec:            {entering("execs into"), "reads", "takes the token of"},
	api.PodEdit:            {entering("swaps an image in"), "reads", "takes the token of"},
	api.EphemeralContainer: {entering("adds a container to"), "loads", "takes the token of"},
	api.PodAttach:          {entering("attaches to"), "reads", "takes the token of"},
	api.NodeProxy:          {entering("has a kubelet run commands in"), "reads", "takes the token of"},
	api.Node:               {entering("hosts"), "fetches", "requests the token of"},
	api.TokenRequest:       {action: func(s *api.Step) string { return "requests a token" + where(s) }, becomes: "acts as"},
	api.TokenSecret:        {action: onObject("uses the token in ", ""), becomes: "acts as"},
	api.Impersonate:        {action: saying(""), becomes: "impersonates"},
	api.Bind:               {action: onObject("binds ", " to itself")},
	api.Escalate:           {action: onObject("writes any rule into ", "")},
	api.Certificate:        {action: saying("requests and approves a client certificate"), becomes: "signs in as"},
	api.HostAccess:         {reads: "takes over the control plane, which holds", becomes: "takes over"},
	api.Compromise:         {entering("runs code in"), "reads", "takes the token of"},
	api.Admission:          {reads: "intercepts"},
	api.Operator:           {reads: "has the operator read", becomes: "acts as"},
}

// variants replace the first half.
var variants = map[api.Variant]func(*api.Step) string{
	api.MintToken:       func(s *api.Step) string { return "creates a token Secret" + where(s) + " and reads it" },
	api.RepointToken:    onObject("points ", " at another ServiceAccount and reads its new token"),
	api.BootstrapToken:  saying("writes a bootstrap token in kube-system"),
	api.HasSecret:       saying(""),
	api.HasControlPlane: saying("is root beside etcd or the API server"),
	api.ReadCopy:        func(s *api.Step) string { return "reads the copy in " + s.Parts.Object.String() },
	api.NodeCertificate: saying("requests a node's certificate, which the cluster approves by itself"),
}

// wordsOf is the words of the route that a step turns out to be. Those through an add-on name it.
func wordsOf(s *api.Step) routeWords {
	through := s.Parts.Through
	switch {
	case through == nil || s.Route != api.Operator:
		return routes[s.Route]
	case s.Parts.Variant == api.ReadCopy:
		return routeWords{reads: "has the values of"}
	case through.Pods:
		return routeWords{reads: "has " + through.Title + " mount", becomes: "has " + through.Title + " run a pod as"}
	}
	return routeWords{reads: "has " + through.Title + " read", becomes: "has " + through.Title + " act as"}
}

func saying(words string) func(*api.Step) string {
	return func(*api.Step) string { return words }
}

func onObject(before, after string) func(*api.Step) string {
	return func(s *api.Step) string { return before + s.Parts.Object.String() + after }
}

// entering is the action of a route that gets into a pod.
func entering(verb string) func(*api.Step) string {
	return func(s *api.Step) string {
		if s.Parts.Object.Kind == "" {
			return verb + " a pod" + where(s)
		}
		return verb + " " + s.Parts.Object.String()
	}
}

// In conditions, {object} is the kind and path of the condition's object, and {name} its name.
var conditions = map[api.ConditionKind]string{
	api.AccountCreated:           "{object} is created",
	api.WorkloadRuns:             "{object} has a pod running",
	api.PodHoldsIt:               "a pod {name} runs there, and holds it",
	api.WorkloadExists:           "a {object} exists there",
	api.PodPlacedOnNode:          "the pod is placed on node {name}",
	api.BindingExists:            "a binding of that role exists, to be edited",
	api.SecretNameFree:           "{object} does not exist yet",
	api.SecretMutable:            "{object} is not immutable",
	api.TakesCommands:            "the process takes commands on its input",
	api.SecretWrittenAgain:       "the Secret, or a pod beside it, is written again",
	api.SignsKubeletCertificates: "the cluster signs kubelet client certificates",
	api.AcceptsBootstrapTokens:   "the API server accepts bootstrap tokens",
	api.TokenHasGroup:            "the token names that group in auth-extra-groups",
	api.PrivilegedPodAdmitted:    "no admission control refuses a privileged pod",
	api.NamespaceRelabelled:      "it removes the namespace's Pod Security label, and no other admission control refuses a privileged pod",
	api.HostGivesKubelet:         "the pod's access to its host reaches the kubelet's credentials",
	api.HostVolumeMounted:        "a pod mounts its claim on a hostPath volume",
	api.ControlPlaneEntered:      "it can run a program beside etcd's data or the API server's keys",
	api.CollectsResult:           "the writer can read the Secret that the values are copied to",
	api.AccountMayRead:           "ServiceAccount {name} may read them",
	api.MapsIAM:                  "the cluster is on EKS and maps IAM identities through aws-auth",
}

func condition(c api.Condition) string {
	if c.On == api.AddonSays || c.On == api.CloudSays {
		return c.Text
	}
	name := strings.TrimSuffix(" "+c.Object.Name, " ")
	words := strings.Replace(conditions[c.On], " {name}", name, 1)
	return strings.Replace(words, "{object}", c.Object.String(), 1)
}

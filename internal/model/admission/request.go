package admission

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/common/types"
	"k8s.io/apimachinery/pkg/runtime/schema"
	server "k8s.io/apiserver/pkg/admission"

	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/lists"
)

// Action is what a step of a route asks of the API server.
type Action struct {
	Operation server.Operation
	// Group and Resource are as a role names them: "pods/exec".
	Group, Resource string
}

// The actions that are not on a workload.
var (
	Exec               = Action{Operation: server.Connect, Resource: "pods/exec"}
	Attach             = Action{Operation: server.Connect, Resource: "pods/attach"}
	EditPod            = Action{Operation: server.Update, Resource: "pods"}
	AddContainer       = Action{Operation: server.Update, Resource: "pods/ephemeralcontainers"}
	RequestToken       = Action{Operation: server.Create, Resource: "serviceaccounts/token"}
	CreateTokenSecret  = Action{Operation: server.Create, Resource: "secrets"}
	RepointTokenSecret = Action{Operation: server.Update, Resource: "secrets"}

	createPod      = Create("", "pods")
	createRevision = Create("apps", "controllerrevisions")
)

// Create is the action of creating a pod or a workload.
func Create(group, resource string) Action { return Action{server.Create, group, resource} }

// Update is the action of changing a workload.
func Update(group, resource string) Action { return Action{server.Update, group, resource} }

// Actions lists every action that a step may be.
var Actions = sync.OnceValue(func() []Action {
	var actions []Action
	for row := range kinds.Rows() {
		if row.HasPods() && row.Builtin() {
			actions = append(actions, Create(row.Group, row.Resource))
			if !row.FixedTemplate {
				actions = append(actions, Update(row.Group, row.Resource))
			}
		}
	}
	return append(actions, Exec, Attach, EditPod, AddContainer, RequestToken, CreateTokenSecret, RepointTokenSecret)
})

// NamesSecrets reports whether the action's pod can name a Secret. Any other action gives only a token.
func (a Action) NamesSecrets() bool { return a.row().HasPods() }

// hows lists the ways in which the action gets at a target.
func (a Action) hows() []How {
	switch {
	case a == AddContainer:
		return []How{AnyReference, NewContainerReference, AsAccount}
	case a.NamesSecrets():
		return []How{AnyReference, AsAccount}
	}
	return []How{AsAccount}
}

// Target is what a request is meant to get at.
type Target struct {
	// How is the way in which the request's pod gets it.
	How How
	// Name is that of a Secret or a ServiceAccount. It is empty for a name that no policy mentions.
	Name string
}

// How tells the sorts of Target apart.
type How uint8

// The sorts.
const (
	// AsAccount is a pod that runs as a ServiceAccount, or a token of one.
	AsAccount How = iota
	// AnyReference is a pod that names a Secret in any field that can.
	AnyReference
	// NewContainerReference is an ephemeral container that names a Secret.
	NewContainerReference
	// asDefaultAccount is a template that names no ServiceAccount.
	asDefaultAccount
)

// secretFields are the fields of a pod's spec that name a Secret, with [] for each item of a list.
var secretFields = slices.Concat(
	[]string{
		"volumes[].secret.secretName",
		"volumes[].projected.sources[].secret.name",
		"volumes[].csi.nodePublishSecretRef.name",
		"volumes[].azureFile.secretName",
		"volumes[].cephfs.secretRef.name",
		"volumes[].cinder.secretRef.name",
		"volumes[].flexVolume.secretRef.name",
		"volumes[].iscsi.secretRef.name",
		"volumes[].rbd.secretRef.name",
		"volumes[].scaleIO.secretRef.name",
		"volumes[].storageos.secretRef.name",
		"imagePullSecrets[].name",
	},
	variablesOf("containers"),
	variablesOf("initContainers"),
)

func variablesOf(containers string) []string {
	return []string{containers + "[].env[].valueFrom.secretKeyRef.name", containers + "[].envFrom[].secretRef.name"}
}

// shape is one sort of request: all those of an action that name their target in one field.
type shape struct {
	Action
	// field is a path in a pod's spec. It is empty where the request has no pod, or names its target by leaving a field out.
	field string
}

type shapesKey struct {
	Action
	How
}

// shapesOf lists the sorts of request by which an action gets at a target. Admission closes it only if it refuses them all.
func shapesOf(action Action, how How) []shape {
	return cache.Once(&remembered, shapesKey{action, how}, func() []shape {
		fields := []string{""}
		switch isPodMade := action.Operation == server.Create || !strings.HasPrefix(action.Resource, "pods"); {
		case !action.row().HasPods(), how == asDefaultAccount:
		case how == AsAccount:
			fields = []string{"serviceAccountName"}
		case how == NewContainerReference:
			fields = variablesOf("ephemeralContainers")
		case isPodMade:
			fields = secretFields
		default:
			fields = slices.Concat(secretFields, variablesOf("ephemeralContainers"))
		}
		return lists.Map(fields, func(field string) shape { return shape{action, field} })
	})
}

func (a Action) row() *kinds.Row {
	resource, _, _ := strings.Cut(a.Resource, "/")
	return kinds.ByResource(a.Group, resource)
}

var requestKinds = sync.OnceValue(func() map[Action]schema.GroupKind {
	return map[Action]schema.GroupKind{
		Exec:           {Kind: "PodExecOptions"},
		Attach:         {Kind: "PodAttachOptions"},
		RequestToken:   {Group: "authentication.k8s.io", Kind: "TokenRequest"},
		createRevision: {Group: "apps", Kind: "ControllerRevision"},
	}
})

// attributes describe the action as the server's matcher takes it. All these resources have the one version v1.
func (a Action) attributes() server.Attributes {
	resource, subresource, _ := strings.Cut(a.Resource, "/")
	kind, isOther := requestKinds()[a]
	if !isOther {
		kind = schema.GroupKind{Group: a.Group, Kind: a.row().Kind}
	}
	const someNamespace = "namespace"
	return server.NewAttributesRecord(
		nil, nil, kind.WithVersion("v1"), someNamespace, "",
		schema.GroupVersionResource{Group: a.Group, Version: "v1", Resource: resource}, subresource, a.Operation, nil, false, nil,
	)
}

// inputCount is the number of variables that a server gives a policy, of those that can be known.
const inputCount = 5

// inputs is what every request of a shape looks like to a policy. pod is the pod that exists and is entered, or nil.
func (s shape) inputs(q *Question) (scope []binding, pod value) {
	attributes := s.attributes()
	kind, resource := attributes.GetKind(), attributes.GetResource()
	namespace, target := name{namespacePart, q.Namespace}, name{targetPart, q.Target.Name}
	var requestName, made value
	var old value = types.NullValue
	whole := func(path string, at value) *object {
		o, _ := holding(path, at).(*object)
		if o.fields["metadata"] == nil {
			o.fields["metadata"] = openObject(map[string]value{})
		}
		metadata, _ := o.fields["metadata"].(*object)
		metadata.fields["namespace"] = namespace
		if requestName != nil {
			metadata.fields["name"] = requestName
		}
		o.fields["kind"] = types.String(s.row().Kind)
		return o
	}
	switch template := s.row().PodTemplate; {
	case s.Action == RequestToken:
		requestName, made = target, openObject(nil)
	case s.Action == createRevision:
		made = openObject(nil)
	case s.Resource == "secrets":
		if q.Written != "" {
			requestName = name{writtenPart, q.Written}
		}
		secret := whole("metadata.annotations", openObject(map[string]value{"kubernetes.io/service-account.name": target}))
		secret.fields["type"] = types.String(kinds.AccountTokenType)
		made = secret
		if s.Operation == server.Update {
			old = whole("type", secret.fields["type"])
		}
	case template != "":
		made = whole(template+".spec", s.podSpec(target, 2))
		if s.Operation == server.Update {
			old = whole(template+".spec", &object{open: true, revision: 1})
		}
	case s.Action == createPod:
		made = whole("spec", s.podSpec(target, 0))
	default:
		requestName = podName{}
		before := s.podSpec(target, 1)
		if q.Target.How == NewContainerReference {
			before = &object{open: true, revision: 1}
		}
		pod = whole("spec", before)
		made, old = whole("spec", s.podSpec(target, 2)), pod
		if s.Operation == server.Connect {
			made, old = openObject(nil), types.NullValue
		}
	}

	texts := func(fields map[string]string) value {
		o := &object{fields: map[string]value{}}
		for key, text := range fields {
			o.fields[key] = types.String(text)
		}
		return o
	}
	request := map[string]value{
		"operation": types.String(s.Operation),
		"namespace": namespace,
		"dryRun":    types.False,
		"kind":      texts(map[string]string{"group": kind.Group, "version": kind.Version, "kind": kind.Kind}),
		"resource":  texts(map[string]string{"group": resource.Group, "version": resource.Version, "resource": resource.Resource}),
		"userInfo":  q.Caller.userInfo(),
	}
	request["subResource"] = absent{}
	if subresource := attributes.GetSubresource(); subresource != "" {
		request["subResource"] = types.String(subresource)
	}
	if requestName != nil {
		request["name"] = requestName
	}
	maps.Copy(request, map[string]value{"requestKind": request["kind"], "requestResource": request["resource"], "requestSubResource": request["subResource"]})
	return []binding{
		{"object", made},
		{"oldObject", old},
		{"request", openObject(request)},
		{"namespaceObject", holding("metadata.name", namespace)},
	}, pod
}

func (s shape) podSpec(target value, revision int) *object {
	spec := openObject(map[string]value{"serviceAccountName": absent{}, "serviceAccount": absent{}})
	if s.field != "" {
		spec, _ = holding(s.field, target).(*object)
	}
	spec.revision = revision
	return spec
}

// holding is any object that has a value at a path.
func holding(path string, at value) value {
	if path == "" {
		return at
	}
	step, rest, _ := strings.Cut(path, ".")
	key, isList := strings.CutSuffix(step, "[]")
	inner := holding(rest, at)
	if volume, isObject := inner.(*object); isObject && key == "volumes" {
		// A volume has a name and one source.
		volume.open = false
		volume.fields["name"] = nil
	}
	if isList {
		inner = &list{items: []value{inner}, open: true}
	}
	return openObject(map[string]value{key: inner})
}

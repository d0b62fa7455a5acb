package inventory

import (
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/host"
	"secret-audit/internal/model/kinds"
)

// Workload is a controller with a pod template, or pods. The pods of one owner
// that are alike are one Workload, which has the ID of the first.
type Workload struct {
	Entry `json:",embed"`
	Owner ident.Object `json:"owner,omitzero"`
	Spec  *Spec        `json:"spec"`
	// Finished is set for pods and Jobs that have ended.
	Finished bool `json:"finished,omitzero"`
	// Mirror is set for the API's copy of a static pod.
	Mirror bool `json:"mirror,omitzero"`
	// Reloader holds its Reloader annotations over those of its template, and OwnReloader its own alone.
	Reloader    map[string]string `json:"reloader,omitempty"`
	OwnReloader map[string]string `json:"ownReloader,omitempty"`
	// Checksums names the annotations of its template that hold a checksum.
	Checksums []string `json:"checksums,omitempty"`
	// Node is the node that a template names.
	Node string `json:"node,omitempty"`
	// Claims names the PersistentVolumeClaims of a template.
	Claims []string `json:"claims,omitempty"`
	Pods   []Pod    `json:"pods,omitempty"`
}

// Account is the ServiceAccount that the workload runs as.
func (w *Workload) Account() ident.Subject { return ident.Account(w.ID.Namespace, w.Spec.Account) }

// Pod is one pod of a Workload.
type Pod struct {
	Name    string   `json:"name"`
	Node    string   `json:"node,omitempty"`
	Running []Start  `json:"running,omitempty"`
	Claims  []string `json:"claims,omitempty"`
}

// Start says since when a container has run, in Unix seconds.
type Start struct {
	Container string `json:"container"`
	At        int64  `json:"at"`
}

// Token says whether a pod holds a token of its account that the API server accepts.
type Token string

// The answers. With the empty one, the account decides.
const (
	TokenMounted Token = "mounted"
	TokenAbsent  Token = "absent"
	// TokenUnmounted is a token that the kubelet fetches, and that no running container has.
	TokenUnmounted Token = "unmounted"
)

// Spec is what a pod's spec says about Secrets. Workloads share them: never change one.
type Spec struct {
	Account string `json:"account"`
	Token   Token  `json:"token,omitempty"`
	// ControlPlane is set for the pods of the cluster's own etcd and API server.
	ControlPlane bool `json:"controlPlane,omitzero"`
	// Host is set when a running container reaches its node, and HostBy says by what. An earlier snapshot has no HostBy,
	// and its Host leaves out capabilities and Windows host processes.
	Host   bool       `json:"host,omitzero"`
	HostBy host.Means `json:"hostBy,omitempty"`
	// WritesClaim is set when a running container may write to one of the pod's claims.
	WritesClaim bool           `json:"writesClaim,omitzero"`
	Uses        []PodReference `json:"uses,omitempty"`
}

// PodReference is one mention of a Secret or ConfigMap in a pod's spec.
type PodReference struct {
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	How       string `json:"how"`
	Container string `json:"container,omitempty"`
	// Init is set when the container ends before the others start, and was not seen running.
	Init     bool `json:"init,omitzero"`
	Optional bool `json:"optional,omitzero"`
	// Mode holds every permission bit that some file of a volume has.
	Mode     int            `json:"mode,omitzero"`
	Location ident.Location `json:"location,omitzero"`
}

// InContainer reports whether a process in the pod can read what is used.
func (u PodReference) InContainer() bool { return u.Container != "" }

// Held reports whether a container that keeps running has it.
func (u PodReference) Held() bool { return u.InContainer() && !u.Init }

// OwnerOf is a workload's controller, which may be none. It is false for what is no workload of the input.
// The inventory must be sorted.
func (inv *Inventory) OwnerOf(id ident.Object) (ident.Object, bool) {
	if id.Kind == "" {
		return ident.Object{}, false
	}
	forms := Find(inv.Workloads, id)
	if len(forms) == 0 {
		return ident.Object{}, false
	}
	return forms[len(forms)-1].Owner, true
}

// TopOwner follows controllers up from w, for as long as they are workloads of the input.
func (inv *Inventory) TopOwner(w *Workload) ident.Object { return inv.topOwner(w.ID, w.Owner) }

// topOwner is TopOwner for an object with that controller.
func (inv *Inventory) topOwner(id, owner ident.Object) ident.Object {
	const deepest = 8 // Ends a cycle of owners.
	for range deepest {
		next, held := inv.OwnerOf(owner)
		if !held {
			break
		}
		id = owner
		owner = next
	}
	return id
}

// Editable is the object that a person would edit to change a workload.
func (inv *Inventory) Editable(id, owner ident.Object) ident.Object {
	top := inv.topOwner(id, owner)
	if top.Kind == kinds.Pod && owner.Name != "" && owner.Kind != kinds.Node {
		return owner // Its name outlasts the pod's, even though the input does not hold it.
	}
	return top
}

// PodsOf lists what a workload or a pod runs as: its pods that the input holds, and its own template.
// An old ReplicaSet with no pods is left out, unless it is the one that is asked for.
func (inv *Inventory) PodsOf(id ident.Object) []*Workload {
	var found []*Workload
	for i := range inv.Workloads {
		w := &inv.Workloads[i]
		if w.ID.Namespace != id.Namespace {
			continue
		}
		named := id.Kind == kinds.Pod && slices.ContainsFunc(w.Pods, func(pod Pod) bool { return pod.Name == id.Name })
		if w.ID == id || named || len(w.Pods) > 0 && (w.Owner == id || inv.TopOwner(w) == id) {
			found = append(found, w)
		}
	}
	return found
}

// HeldSecrets lists the Secrets that its pods are given.
func (w *Workload) HeldSecrets() []ident.Scope {
	var held []ident.Scope
	for _, use := range w.Spec.Uses {
		if use.Kind == kinds.Secret && use.Held() {
			held = append(held, ident.Scope{Namespace: w.ID.Namespace, Name: use.Name})
		}
	}
	return held
}

package graph

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/slab"
)

// podSet is pods that are alike, or a template that stands for them.
type podSet struct {
	*inventory.Workload
	// detail names the workload at the top. It has a condition where the cluster shows that no such pod runs.
	detail *detail
	nodes  []string
	// accountForms has each definition that the input has of the pods' ServiceAccount.
	accountForms []inventory.Account
	entered      [entries]*vertex
}

// entry is what someone who gets at a pod can do with it.
type entry uint8

const (
	// asProcess reads what the pod's containers can.
	asProcess entry = iota
	// asDebugger adds a container, which may name any Secret.
	asDebugger
	// asKubelet fetches whatever the pod names.
	asKubelet
	entries
)

var podHubs = [entries]string{asProcess: "pods", asDebugger: "pods to debug", asKubelet: "pods to host"}

type workloads struct {
	in     map[string][]*podSet
	onNode map[string][]*podSet
	// controlPlane holds the nodes on which etcd or the API server runs.
	controlPlane map[string]bool
	// controllers holds, by kind and namespace, the first of the controllers that can be edited.
	controllers map[kindIn]*inventory.Workload
	volumes     volumes
	details     slab.Slab[detail]
}

type kindIn struct{ kind, namespace string }

func indexWorkloads(inv *inventory.Inventory) workloads {
	index := workloads{in: map[string][]*podSet{}, onNode: map[string][]*podSet{}, controllers: map[kindIn]*inventory.Workload{}}
	index.controlPlane = controlPlaneNodes(inv)
	index.volumes = indexVolumes(inv)
	for namespace, all := range inventory.ByNamespace(inv.Workloads) {
		index.addNamespace(inv, namespace, all)
	}
	return index
}

// addNamespace looks up owners and accounts among the few of one namespace.
func (index *workloads) addNamespace(inv *inventory.Inventory, namespace string, all []inventory.Workload) {
	local, accounts := &inventory.Inventory{Workloads: all}, inventory.InNamespace(inv.Accounts, namespace)
	running := map[ident.Object]bool{}
	for i := range all {
		if w := &all[i]; len(w.Pods) > 0 && !w.Finished {
			running[local.TopOwner(w)] = true
		}
	}
	listsPods, listsReplicaSets := inv.Listed(kinds.Pod, namespace), inv.Listed(kinds.ReplicaSet, namespace)
	var sets []*podSet
	for i := range all {
		w := &all[i]
		top := local.TopOwner(w)
		if len(w.Pods) == 0 {
			index.addController(w.ID.Kind, w)
			if w.ID.Kind == kinds.Deployment && !listsReplicaSets {
				index.addController(kinds.ReplicaSet, w)
			}
			if w.Finished || top != w.ID || w.Observed && running[w.ID] {
				continue
			}
		}
		set := &podSet{Workload: w, detail: index.details.Add(*entering(top)), nodes: nodesOf(w), accountForms: inventory.Find(accounts, w.Account().Object())}
		if len(w.Pods) == 0 && w.Observed && listsPods {
			set.detail.condition = &condition{"{object} has a pod running", w.ID}
		}
		sets = append(sets, set)
		for _, node := range set.nodes {
			index.onNode[node] = append(index.onNode[node], set)
		}
	}
	if len(sets) > 0 {
		index.in[namespace] = sets
	}
}

// nodesOf lists, in order, where a workload's pods run or where those of its template would.
func nodesOf(w *inventory.Workload) []string {
	if len(w.Pods) == 0 {
		return []string{cmp.Or(w.Node, ident.AnyNode.Name)}
	}
	nodes := make([]string, len(w.Pods))
	for i, pod := range w.Pods {
		nodes[i] = cmp.Or(pod.Node, ident.AnyNode.Name)
	}
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

func controlPlaneNodes(inv *inventory.Inventory) map[string]bool {
	nodes := map[string]bool{}
	for _, node := range inv.Nodes {
		if node.ControlPlane {
			nodes[node.ID.Name] = true
		}
	}
	for i := range inv.Workloads {
		for _, pod := range inv.Workloads[i].Pods {
			if inv.Workloads[i].Spec.ControlPlane && pod.Node != "" {
				nodes[pod.Node] = true
			}
		}
	}
	return nodes
}

func (index *workloads) addController(kind string, w *inventory.Workload) {
	if key := (kindIn{kind, w.ID.Namespace}); index.controllers[key] == nil {
		index.controllers[key] = w
	}
}

// named reports whether one of the set's pods has that name. A StatefulSet's are known before they exist.
func (p *podSet) named(name string) bool {
	if ordinal, ok := strings.CutPrefix(name, p.ID.Name+"-"); ok && p.ID.Kind == kinds.StatefulSet {
		_, err := strconv.ParseUint(ordinal, 10, 32)
		return err == nil
	}
	return slices.ContainsFunc(p.Pods, func(pod inventory.Pod) bool { return pod.Name == name })
}

// pods leads into the pods of a namespace and a name, either of which may be empty for all.
func (b *builder) pods(namespace, name string, how entry) *vertex {
	return b.hub(hubKey{podHubs[how], namespace, name}, func(v *vertex) {
		held := false
		for _, set := range b.workloads.in[namespace] {
			if name != "" && !set.named(name) {
				continue
			}
			held = held || name != "" || !set.Finished && set.detail.condition == nil
			if !set.Finished && (how != asDebugger || !set.Mirror) {
				v.link(b.enter(set, how), set.detail)
			}
		}
		if namespace == "" {
			for _, ns := range b.namespaces {
				v.link(b.pods(ns, name, how), nil)
			}
			held = len(b.workloads.in) > 0
		}
		if !held {
			v.link(b.contents(namespace), whenAbout("a pod {name} runs there, and holds it", ident.Object{Kind: kinds.Pod, Name: name}))
		}
	})
}

func (b *builder) enter(set *podSet, how entry) *vertex {
	if set.entered[how] != nil {
		return set.entered[how]
	}
	if how == asKubelet && b.givesKubeletNoMore(set) {
		set.entered[how] = b.enter(set, asProcess)
		return set.entered[how]
	}
	v := b.newVertex()
	set.entered[how] = v
	b.pack.fill(v, func() { b.linkInside(v, set, how) })
	return v
}

// givesKubeletNoMore reports whether a kubelet gets just what a process does. That holds for most pods, and one vertex then serves both.
func (b *builder) givesKubeletNoMore(set *podSet) bool {
	return b.escapeFrom(set, asProcess) == nil && !set.Spec.ControlPlane &&
		b.givesToken(set, asKubelet) == b.givesToken(set, asProcess) && slices.Equal(set.secretNames(asKubelet), set.secretNames(asProcess))
}

func (b *builder) linkInside(v *vertex, set *podSet, how entry) {
	if how == asDebugger {
		v.link(b.secrets(set.ID.Namespace, ""), nil)
	}
	for _, name := range set.secretNames(how) {
		v.link(b.secrets(set.ID.Namespace, name), nil)
	}
	if b.givesToken(set, how) {
		b.linkAccount(v, b.identity(set.Account()))
	} else if cloudToken := b.cloudTokens[set.Account()]; cloudToken != nil {
		v.link(cloudToken, nil) // A cloud gives the pod a token of its own.
	}
	if set.Spec.ControlPlane && how != asKubelet {
		v.link(b.secrets("", ""), controlPlaneEntered)
	}
	if escape := b.escapeFrom(set, how); escape != nil {
		b.linkHost(v, set, escape)
	}
}

// givesToken reports whether a way into some pods yields their account's token.
func (b *builder) givesToken(set *podSet, how entry) bool {
	if how == asKubelet && b.minor < nodeTokensRestricted {
		return true
	}
	switch set.Spec.Token {
	case inventory.TokenMounted:
		return true
	case inventory.TokenUnmounted: // A new container can mount any volume of the pod.
		return how != asProcess
	case inventory.TokenAbsent:
		return false
	}
	return len(set.accountForms) == 0 || slices.ContainsFunc(set.accountForms, func(a inventory.Account) bool { return !a.NoAutomount })
}

func (p *podSet) secretNames(how entry) []string {
	var names []string
	pulls := false
	for _, u := range p.Spec.Uses {
		pulls = pulls || u.How == inventory.HowPull
		if u.Kind == kinds.Secret && u.Name != ident.Any && (how == asKubelet || how == asProcess && u.Held()) {
			names = append(names, u.Name)
		}
	}
	// Admission gives a pod that names no pull secret those of its account.
	if how == asKubelet && !pulls && (len(p.Pods) == 0 || !p.Observed) {
		for _, account := range p.accountForms {
			names = append(names, account.PullSecrets...)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

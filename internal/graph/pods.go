package graph

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// podSet is pods that are alike, or a template that stands for them.
type podSet struct {
	*inventory.Workload
	// detail names the workload at the top. It has a condition where the cluster shows that no such pod runs.
	detail  *detail
	nodes   []string
	entered [entries]*vertex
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

type workloads struct {
	in     map[string][]*podSet
	onNode map[string][]*podSet
	// controlPlane holds the nodes on which etcd or the API server runs.
	controlPlane map[string]bool
	// controllers holds, by kind and namespace, the first of the controllers that can be edited.
	controllers map[string]map[string]ident.Object
	volumes     volumes
}

func indexWorkloads(inv *inventory.Inventory) workloads {
	index := workloads{in: map[string][]*podSet{}, onNode: map[string][]*podSet{}, controllers: map[string]map[string]ident.Object{}}
	index.controlPlane = controlPlaneNodes(inv)
	index.volumes = indexVolumes(inv)
	running := map[ident.Object]bool{}
	for i := range inv.Workloads {
		if w := &inv.Workloads[i]; len(w.Pods) > 0 && !w.Finished {
			running[inv.TopOwner(w)] = true
		}
	}
	for i := range inv.Workloads {
		w := &inv.Workloads[i]
		top := inv.TopOwner(w)
		if len(w.Pods) == 0 {
			index.addController(w.ID.Kind, w.ID)
			if w.ID.Kind == kinds.Deployment && !inv.Listed(kinds.ReplicaSet, w.ID.Namespace) {
				index.addController(kinds.ReplicaSet, w.ID)
			}
			if w.Finished || top != w.ID || w.Observed && running[w.ID] {
				continue
			}
		}
		set := &podSet{Workload: w, detail: entering(top), nodes: nodesOf(w)}
		if len(w.Pods) == 0 && w.Observed && inv.Listed(kinds.Pod, w.ID.Namespace) {
			set.detail.condition = &condition{"{object} has a pod running", w.ID}
		}
		index.in[w.ID.Namespace] = append(index.in[w.ID.Namespace], set)
		for _, node := range set.nodes {
			index.onNode[node] = append(index.onNode[node], set)
		}
	}
	return index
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

func (w workloads) addController(kind string, id ident.Object) {
	if w.controllers[kind] == nil {
		w.controllers[kind] = map[string]ident.Object{}
	}
	if _, ok := w.controllers[kind][id.Namespace]; !ok {
		w.controllers[kind][id.Namespace] = id
	}
}

func (p *podSet) account() ident.Subject { return ident.Account(p.ID.Namespace, p.Spec.Account) }

// accountForms lists each definition that the input has of the pods' ServiceAccount.
func (b *builder) accountForms(set *podSet) []inventory.Account {
	return inventory.Find(b.inv.Accounts, ident.Object{Kind: kinds.ServiceAccount, Namespace: set.ID.Namespace, Name: set.Spec.Account})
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
	return b.hub(hubKey{"pods " + strconv.Itoa(int(how)), namespace, name}, func(v *vertex) {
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
	forms := b.accountForms(set)
	names := set.secretNames(how, forms)
	token := b.givesToken(set, how, forms)
	// For most pods a kubelet gets just what a process does, and one vertex serves both.
	plain := b.escapeFrom(set, asProcess) == nil && !set.Spec.ControlPlane
	if how == asKubelet && plain && token == b.givesToken(set, asProcess, forms) && slices.Equal(names, set.secretNames(asProcess, forms)) {
		set.entered[how] = b.enter(set, asProcess)
		return set.entered[how]
	}
	v := b.newVertex()
	set.entered[how] = v
	v.edges = make([]edge, 0, len(names)+1)
	if how == asDebugger {
		v.link(b.secrets(set.ID.Namespace, ""), nil)
	}
	for _, name := range names {
		v.link(b.secrets(set.ID.Namespace, name), nil)
	}
	if token {
		b.linkAccount(v, set.account())
	} else if cloudToken := b.cloudTokens[set.account()]; cloudToken != nil {
		v.link(cloudToken, nil) // A cloud gives the pod a token of its own.
	}
	if set.Spec.ControlPlane && how != asKubelet {
		v.link(b.secrets("", ""), controlPlaneEntered)
	}
	if escape := b.escapeFrom(set, how); escape != nil {
		b.linkHost(v, set, escape)
	}
	b.pack.vertex(v)
	return v
}

// givesToken reports whether a way into some pods yields their account's token.
func (b *builder) givesToken(set *podSet, how entry, accounts []inventory.Account) bool {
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
	return len(accounts) == 0 || slices.ContainsFunc(accounts, func(a inventory.Account) bool { return !a.NoAutomount })
}

func (p *podSet) secretNames(how entry, accounts []inventory.Account) []string {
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
		for _, account := range accounts {
			names = append(names, account.PullSecrets...)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

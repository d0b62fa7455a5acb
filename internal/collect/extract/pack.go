package extract

import (
	"secret-audit/internal/chunks"
	"secret-audit/internal/inventory"
)

// pack moves the names and short lists of the most numerous objects out of the garbage that decoding has left.
// It changes no slice that the builder has. See BenchmarkPack.
func pack(inv *inventory.Inventory) {
	var p packer
	for i := range inv.Accounts {
		p.entry(&inv.Accounts[i].Entry)
	}
	for i := range inv.Secrets {
		p.entry(&inv.Secrets[i].Entry)
	}
	for i := range inv.ConfigMaps {
		p.entry(&inv.ConfigMaps[i].Entry)
	}
	for i := range inv.Roles {
		p.role(&inv.Roles[i])
	}
	for i := range inv.Bindings {
		p.binding(&inv.Bindings[i])
	}
	for i := range inv.Workloads {
		p.workload(&inv.Workloads[i])
	}
}

type packer struct {
	texts    chunks.Texts
	lists    chunks.Slab[string]
	rules    chunks.Slab[inventory.Rule]
	subjects chunks.Slab[inventory.Subject]
	pods     chunks.Slab[inventory.Pod]
	starts   chunks.Slab[inventory.Start]
	// namespace is that of the entry before, which the next one mostly has too.
	namespace string
}

func (p *packer) entry(e *inventory.Entry) {
	if e.ID.Namespace != p.namespace {
		p.namespace = e.ID.Namespace
		p.texts.Move(&p.namespace)
	}
	e.ID.Namespace = p.namespace
	p.texts.Move(&e.ID.Name)
}

func (p *packer) role(r *inventory.Role) {
	p.entry(&r.Entry)
	r.Rules = p.rules.AddAll(r.Rules)
	for i := range r.Rules {
		rule := &r.Rules[i]
		for _, list := range []*[]string{&rule.APIGroups, &rule.Resources, &rule.ResourceNames, &rule.Verbs} {
			*list = p.lists.AddAll(*list)
		}
	}
}

func (p *packer) binding(b *inventory.Binding) {
	p.entry(&b.Entry)
	p.texts.Move(&b.Role.Namespace, &b.Role.Name)
	b.Subjects = p.subjects.AddAll(b.Subjects)
	for i := range b.Subjects {
		p.texts.Move(&b.Subjects[i].Namespace, &b.Subjects[i].Name)
	}
}

func (p *packer) workload(w *inventory.Workload) {
	p.entry(&w.Entry)
	p.texts.Move(&w.Owner.Namespace, &w.Owner.Name)
	w.Pods = p.pods.AddAll(w.Pods)
	for i := range w.Pods {
		pod := &w.Pods[i]
		p.texts.Move(&pod.Name, &pod.Node)
		pod.Running = p.starts.AddAll(pod.Running)
	}
}

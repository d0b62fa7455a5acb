package audit

import (
	"context"
	"slices"

	"secret-audit/internal/ident"
	"secret-audit/internal/inventory"
	"secret-audit/internal/kinds"
	"secret-audit/internal/rules"
)

// WorkloadFacts is the input of a rule on workloads. A Deployment stands for its ReplicaSets and pods.
type WorkloadFacts struct {
	About
	Account string `json:"account"`
	// Reloader holds its annotations under reloader.stakater.com.
	Reloader map[string]string `json:"reloader"`
	// Checksums names the annotations of its template that hold a checksum.
	Checksums []string `json:"checksums"`
	// Sources has an entry for each Secret or ConfigMap that it names.
	Sources []Source `json:"sources"`
}

// Source is a Secret or ConfigMap as a workload uses it.
type Source struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Ways holds some of env, envFrom, volume, subPath, unmounted, pull and driver.
	Ways []string `json:"ways"`
	// Required is set when a pod cannot start without it.
	Required bool `json:"required"`
	// Missing is set when it is known not to exist.
	Missing   bool `json:"missing"`
	Immutable bool `json:"immutable"`
	// Hashed is set when its name ends in a Kustomize generator's hash.
	Hashed bool `json:"hashed"`
	// Mode holds every permission bit that one of its mounted files has.
	Mode int `json:"mode"`
	// Reloader holds its own annotations under reloader.stakater.com.
	Reloader map[string]string `json:"reloader"`
	// StalePods counts the pods with a container that took it by env, envFrom or subPath before it last changed.
	StalePods int            `json:"stalePods"`
	Location  ident.Location `json:"location"`
}

func (s *side) judgeWorkloads(ctx context.Context) error {
	owners, produced := s.inv.Owners(), s.produced()
	running := map[ident.Object][]*inventory.Workload{}
	for i := range s.inv.Workloads {
		if w := &s.inv.Workloads[i]; len(w.Pods) > 0 && !w.Finished {
			top := owners.Editable(w.ID, w.Owner)
			running[top] = append(running[top], w)
		}
	}
	return judgeObjects(ctx, s, rules.Workload, func(yield func(*WorkloadFacts) bool) {
		for i := range s.inv.Workloads {
			w := &s.inv.Workloads[i]
			if w.Finished || w.Mirror || !s.within(w.ID.Namespace) || owners.Top(w) != w.ID {
				continue
			}
			top := owners.Editable(w.ID, w.Owner)
			if top != w.ID && running[top][0] != w {
				continue
			}
			f := &WorkloadFacts{About: About{top, w.Location}, Account: w.Spec.Account, Reloader: w.Reloader, Checksums: w.Checksums}
			f.Sources = s.sources(w, running[top], produced)
			if (len(f.Sources) > 0 || s.Engine.HasCustom(rules.Workload)) && !yield(f) {
				return
			}
		}
	})
}

func (s *side) produced() map[ident.Object]bool {
	produced := map[ident.Object]bool{}
	for _, link := range s.inv.Links {
		if link.How == inventory.HowProduces {
			produced[secretID(link.Secret)] = true
		}
	}
	return produced
}

func secretID(scope ident.Scope) ident.Object {
	return ident.Object{Kind: kinds.Secret, Namespace: scope.Namespace, Name: scope.Name}
}

func (s *side) sources(w *inventory.Workload, pods []*inventory.Workload, produced map[ident.Object]bool) []Source {
	var sources []Source
	index := map[ident.Object]int{}
	for _, use := range w.Spec.Uses {
		id := ident.Object{Kind: use.Kind, Namespace: w.ID.Namespace, Name: use.Name}
		if _, seen := index[id]; !seen {
			index[id] = len(sources)
			source := s.source(id, pods)
			source.Location = use.Location
			source.Missing = source.Missing && !produced[id]
			sources = append(sources, source)
		}
		source := &sources[index[id]]
		if !slices.Contains(source.Ways, use.How) {
			source.Ways = append(source.Ways, use.How)
		}
		if use.InContainer() {
			source.Mode |= use.Mode
		}
		source.Required = source.Required || !use.Optional && use.How != inventory.HowPull && use.How != inventory.HowUnmounted
	}
	return sources
}

func (s *side) source(id ident.Object, pods []*inventory.Workload) Source {
	source := Source{Kind: id.Kind, Name: id.Name, Hashed: ident.StableName(id.Name) != id.Name}
	stores := s.inv.Secrets
	if id.Kind == kinds.ConfigMap {
		stores = s.inv.ConfigMaps
	}
	forms := inventory.Find(stores, id)
	if len(forms) == 0 {
		source.Missing = s.inv.Listed(id.Kind, id.Namespace)
		return source
	}
	source.Immutable = forms[0].Immutable
	source.Reloader = forms[0].Reloader
	for _, set := range pods {
		var fixedIn []string
		for _, use := range set.Spec.Uses {
			if use.Kind == id.Kind && use.Name == id.Name && slices.Contains(fixedAtStart, use.How) {
				fixedIn = append(fixedIn, use.Container)
			}
		}
		for _, pod := range set.Pods {
			if slices.ContainsFunc(pod.Running, func(c inventory.Start) bool { return c.At < forms[0].Changed && slices.Contains(fixedIn, c.Container) }) {
				source.StalePods++
			}
		}
	}
	return source
}

var fixedAtStart = []string{inventory.HowEnv, inventory.HowEnvFrom, inventory.HowSubPath}

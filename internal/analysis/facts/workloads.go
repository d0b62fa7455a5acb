package facts

import (
	"iter"
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/lists"
)

// Workload is the input of a rule on workloads. A Deployment stands for its ReplicaSets and pods.
type Workload struct {
	About
	Account string `json:"account"`
	// Reloader holds the annotations that configure Stakater's Reloader, its own over those of its pod template.
	Reloader map[string]string `json:"reloader"`
	// OwnReloader holds its own alone.
	OwnReloader map[string]string `json:"ownReloader"`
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

// Workloads yields the facts of each workload that has not finished.
func (c Cluster) Workloads() iter.Seq[*Workload] {
	return func(yield func(*Workload) bool) {
		all, producers := c.Inventory.Workloads, c.Producers()
		running := map[ident.Object][]*inventory.Workload{}
		for i := range all {
			if w := &all[i]; len(w.Pods) > 0 && !w.Finished {
				top := c.Editable(w.ID, w.Owner)
				running[top] = append(running[top], w)
			}
		}
		for i := range all {
			w := &all[i]
			if w.Finished || w.Mirror || !c.Within(w.ID.Namespace) || c.TopOwner(w) != w.ID {
				continue
			}
			// The first pods of an owner that the input does not hold stand for all of them.
			top := c.Editable(w.ID, w.Owner)
			if top != w.ID && running[top][0] != w {
				continue
			}
			f := &Workload{
				About:       c.about(top, w.Location),
				Account:     w.Spec.Account,
				Reloader:    w.Reloader,
				OwnReloader: w.OwnReloader,
				Checksums:   w.Checksums,
				Sources:     c.sources(w, running[top], producers),
			}
			if !yield(f) {
				return
			}
		}
	}
}

func (c Cluster) sources(w *inventory.Workload, pods []*inventory.Workload, producers inventory.Producers) []Source {
	var sources []Source
	index := map[ident.Object]int{}
	for _, use := range w.Spec.Uses {
		id := ident.Object{Kind: use.Kind, Namespace: w.ID.Namespace, Name: use.Name}
		if _, seen := index[id]; !seen {
			index[id] = len(sources)
			source := c.source(id, pods)
			source.Location = use.Location
			source.Missing = source.Missing && !c.mayBeProduced(id, producers)
			sources = append(sources, source)
		}
		source := &sources[index[id]]
		source.Ways = lists.AppendNew(source.Ways, use.How)
		if use.InContainer() {
			source.Mode |= use.Mode
		}
		source.Required = source.Required || !use.Optional && use.How != inventory.HowPull && use.How != inventory.HowUnmounted
	}
	return sources
}

func (c Cluster) source(id ident.Object, pods []*inventory.Workload) Source {
	source := Source{Kind: id.Kind, Name: id.Name, Hashed: ident.StableName(id.Name) != id.Name}
	objects := c.Inventory.Secrets
	if id.Kind == kinds.ConfigMap {
		objects = c.ConfigMaps
	}
	forms := inventory.Find(objects, id)
	if len(forms) == 0 {
		source.Missing = c.Listed(id.Kind, id.Namespace)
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
			if slices.ContainsFunc(pod.Running, func(s inventory.Start) bool { return s.At < forms[0].Changed && slices.Contains(fixedIn, s.Container) }) {
				source.StalePods++
			}
		}
	}
	return source
}

var fixedAtStart = []string{inventory.HowEnv, inventory.HowEnvFrom, inventory.HowSubPath}

// mayBeProduced reports whether a controller is, or may be, about to write a Secret.
func (c Cluster) mayBeProduced(id ident.Object, producers inventory.Producers) bool {
	produced := producers.Of(ident.Scope{Namespace: id.Namespace, Name: id.Name}) != ident.Object{}
	return id.Kind == kinds.Secret && (produced || c.LacksCustom(id.Namespace))
}

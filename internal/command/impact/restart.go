package impact

import (
	"maps"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// uptake is how a consumer comes to use a new value. Of several, the greatest decides.
type uptake uint8

const (
	byController uptake = iota
	byKubelet
	byFile
	byNextRun
	byNewName
	byReloader
	byRestart
)

var uptakeWords = map[uptake]string{
	byController: "A controller reads the Secret, and most pick up a change.",
	byKubelet:    "The kubelet takes the new value when it next pulls an image or mounts a volume.",
	byFile:       "Mounted files are updated within a minute or two. A program that reads them only when it starts needs a restart too.",
	byNextRun:    "The next run takes the new value.",
	byNewName:    "Kustomize gives the new value a new name, and deploying that replaces the pods.",
	byReloader:   "Reloader replaces the pods.",
	byRestart:    "Its pods keep the old value until they restart.",
}

func (a *assessment) addConsumers() {
	uptakes, secrets := map[ident.Object]uptake{}, map[ident.Object][]ident.Scope{}
	// The annotations do nothing without it. Files need not hold it.
	reloader := a.Graph.Addons().Runs("reloader") || !a.inv.Listed(kinds.Deployment, "")
	for scope, use := range a.inv.Consumers() {
		if _, exposed := a.exposed[scope]; !exposed || use.How == inventory.HowProduces {
			continue
		}
		e := a.secret(scope)
		isNew := !slices.Contains(e.Consumers, use.Object)
		if isNew {
			e.Consumers = append(e.Consumers, use.Object)
		}
		if !a.givesWork(e) {
			continue
		}
		if isNew {
			secrets[use.Object] = append(secrets[use.Object], scope)
		}
		how := a.uptakeOf(scope, use)
		if how >= byFile && how != byNextRun && reloader && slices.Contains(a.Reloaded[use.Object], scope.Name) {
			how = byReloader
		}
		uptakes[use.Object] = max(uptakes[use.Object], how)
	}
	for i := range a.Secrets {
		slices.SortFunc(a.Secrets[i].Consumers, ident.Object.Compare)
	}
	for _, id := range slices.SortedFunc(maps.Keys(uptakes), ident.Object.Compare) {
		r := api.Restart{Task: api.Task{Object: id, Text: uptakeWords[uptakes[id]]}, Restart: uptakes[id] == byRestart}
		r.Secrets = slices.SortedFunc(slices.Values(secrets[id]), ident.Scope.Compare)
		if r.Restart {
			r.Commands = a.restart(id)
		}
		a.Consumers = append(a.Consumers, r)
	}
	slices.SortStableFunc(a.Consumers, func(x, y api.Restart) int { return int(uptakes[y.Object]) - int(uptakes[x.Object]) })
}

func (a *assessment) uptakeOf(secret ident.Scope, use inventory.Consumer) uptake {
	switch {
	case use.How == inventory.HowPull, use.How == inventory.HowDriver, use.How == inventory.HowUnmounted:
		return byKubelet
	case !use.InPod:
		return byController
	case use.Object.Kind == kinds.Job, use.Object.Kind == kinds.CronJob:
		return byNextRun
	case ident.StableName(secret.Name) != secret.Name:
		return byNewName
	// A kubelet stops watching a Secret that is immutable, and so misses the one that takes its name.
	case use.How == inventory.HowVolume && !a.store(secret).Immutable:
		return byFile
	}
	return byRestart
}

// restart has no command for a pod that nothing would make again, or for a controller that kubectl cannot restart.
func (a *assessment) restart(id ident.Object) []string {
	if id.Group != "" || !slices.Contains([]string{kinds.Deployment, kinds.StatefulSet, kinds.DaemonSet}, id.Kind) {
		return nil
	}
	return []string{a.kubectl("rollout", "restart", strings.ToLower(id.Kind)+"/"+id.Name, "-n", id.Namespace)}
}

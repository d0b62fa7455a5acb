package impact

import (
	"context"
	"maps"
	"slices"
	"strings"

	"secret-audit/internal/analysis/facts"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/rules"
)

// reload is how a consumer comes to use a new value. Of several, the greatest decides.
type reload uint8

const (
	byController reload = iota
	byKubelet
	byFile
	byNextRun
	byNewName
	byReloader
	byRestart
)

var reloadTexts = map[reload]string{
	byController: "A controller reads the Secret, and most pick up a change.",
	byKubelet:    "The kubelet takes the new value when it next pulls an image or mounts a volume.",
	byFile:       "Mounted files are updated within a minute or two. A program that reads them only when it starts needs a restart too.",
	byNextRun:    "The next run takes the new value.",
	byNewName:    "Kustomize gives the new value a new name, and deploying that replaces the pods.",
	byReloader:   "Reloader replaces the pods.",
	byRestart:    "Its pods keep the old value until they restart.",
}

func (a *assessment) addConsumers() {
	reloads, secrets := map[ident.Object]reload{}, map[ident.Object][]ident.Scope{}
	// The annotations do nothing without it. Files need not hold it.
	reloader := a.graph.Addons().Runs("reloader") || !a.inv.Listed(kinds.Deployment, "")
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
		how := a.reloadOf(scope, use)
		if how >= byFile && how != byNextRun && reloader && slices.Contains(a.reloaded[use.Object], scope.Name) {
			how = byReloader
		}
		reloads[use.Object] = max(reloads[use.Object], how)
	}
	for i := range a.Secrets {
		slices.SortFunc(a.Secrets[i].Consumers, ident.Object.Compare)
	}
	for _, id := range slices.SortedFunc(maps.Keys(reloads), ident.Object.Compare) {
		r := api.Restart{Task: api.Task{Object: id, Text: reloadTexts[reloads[id]]}, Restart: reloads[id] == byRestart}
		r.Secrets = slices.SortedFunc(slices.Values(secrets[id]), ident.Scope.Compare)
		if r.Restart {
			r.Commands = a.restart(id)
		}
		a.Consumers = append(a.Consumers, r)
	}
	slices.SortStableFunc(a.Consumers, func(x, y api.Restart) int { return int(reloads[y.Object]) - int(reloads[x.Object]) })
}

func (a *assessment) reloadOf(secret ident.Scope, use inventory.Consumer) reload {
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
	case use.How == inventory.HowVolume && !a.storedSecret(secret).Immutable:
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

// reloadedSecrets gives the Secrets for which each workload asks Reloader to restart it.
func reloadedSecrets(ctx context.Context, engine *rules.Engine, m *model.Model) (map[ident.Object][]string, error) {
	reloaded := map[ident.Object][]string{}
	for w := range (facts.Cluster{Inventory: m.Inventory}).Workloads() {
		if len(w.Reloader) == 0 {
			continue
		}
		names, err := engine.ReloadedSecrets(ctx, w)
		if err != nil {
			return nil, err
		}
		reloaded[w.Object] = names
	}
	return reloaded, nil
}

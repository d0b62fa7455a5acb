package impact

import (
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// attribute sorts the logs' requests that succeeded into those that the target made and those that it may have made.
//
// It may have made those of a token that it could have kept: one in a Secret that it read, that of a pod which it entered
// or made, or one that it requested where the log does not trace tokens, as before Kubernetes 1.32. What such a token
// gave counts in turn.
func (a *assessment) attribute() (sure, maybe []*auditlog.RequestGroup) {
	own := a.exposure.Identities()
	taken := a.newStolenTokens()
	var others []*auditlog.RequestGroup
	for i := range a.Log.Uses {
		u := &a.Log.Uses[i]
		switch {
		case u.Action == nil || u.Outcome != auditlog.Succeeded:
		case a.madeByTarget(u, own):
			sure = append(sure, u)
			a.take(taken, u)
		default:
			others = append(others, u)
		}
	}
	for {
		var rest []*auditlog.RequestGroup
		for _, u := range others {
			onNode := u.Node != "" && a.Incident.Target.Subject == ident.Node(u.Node)
			if onNode || taken.mayHaveMade(u) {
				maybe = append(maybe, u)
				a.take(taken, u)
			} else {
				rest = append(rest, u)
			}
		}
		if len(rest) == len(others) {
			return sure, maybe
		}
		others = rest
	}
}

// madeByTarget takes the identities that the target is, or holds a token of.
func (a *assessment) madeByTarget(u *auditlog.RequestGroup, own []ident.Subject) bool {
	target := a.Incident.Target
	// The chain ends with whoever holds the credential that started it.
	chain := append([]api.Link{{Subject: u.Subject}}, u.Behind...)
	switch first := chain[len(chain)-1].Subject; {
	case target.Subject.Kind == ident.KindGroup:
		_, member := slices.BinarySearch(a.Graph.Members(target.Subject), first.Username())
		return member || slices.Contains(u.Groups, target.Subject.Name) || slices.Contains(a.Log.Members[target.Subject.Name], first.Username())
	case target.Subject.Name != "":
		return slices.ContainsFunc(chain, func(l api.Link) bool { return auditlog.Is(a.Graph, a.Log, l.Subject, target.Subject) })
	case !slices.Contains(own, first):
		return false
	case u.Pod.Name == "":
		return true // The log does not say which of the account's tokens it was.
	}
	return target.IsWorkload() && a.isPodOf(u.Pod, target.Object)
}

// isPodOf goes by the name too, since the pod may be gone.
func (a *assessment) isPodOf(pod, workload ident.Object) bool {
	if sets := a.inv.PodsOf(pod); len(sets) > 0 && workload.Kind != kinds.Pod {
		return slices.Contains(a.inv.PodsOf(workload), sets[0])
	}
	return pod == workload || workload.Kind != kinds.Pod && namedFor(pod, workload)
}

func namedFor(pod, workload ident.Object) bool {
	return pod.Namespace == workload.Namespace && strings.HasPrefix(pod.Name, workload.Name+"-")
}

func podOf(u *auditlog.RequestGroup) ident.Object {
	return ident.Object{Kind: kinds.Pod, Namespace: u.Request.Namespace, Name: u.Object}
}

// specsOf gives a pod's spec or, where the input lacks the pod, those of the workloads that it seems to be named for.
func (a *assessment) specsOf(pod ident.Object) []*inventory.Workload {
	sets := a.inv.PodsOf(pod)
	if len(sets) > 0 {
		return sets
	}
	for i := range a.inv.Workloads {
		if w := &a.inv.Workloads[i]; w.ID.Kind != kinds.Pod && namedFor(pod, w.ID) {
			sets = append(sets, w)
		}
	}
	return sets
}

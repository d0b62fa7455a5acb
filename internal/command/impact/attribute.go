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
	for i := range a.log.Uses {
		u := &a.log.Uses[i]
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
			onNode := u.Node != "" && a.target.Subject == ident.Node(u.Node)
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

// madeByTarget reports whether the target surely made a request. own lists the identities that it is, or holds a token of.
func (a *assessment) madeByTarget(u *auditlog.RequestGroup, own []ident.Subject) bool {
	target := a.target
	// The chain ends with whoever holds the credential that started it.
	chain := append([]api.Link{{Subject: u.Subject}}, u.Behind...)
	switch first := chain[len(chain)-1].Subject; {
	case target.Subject.Kind == ident.KindGroup:
		_, member := slices.BinarySearch(a.graph.Members(target.Subject), first.Username())
		return member || slices.Contains(u.Groups, target.Subject.Name) || slices.Contains(a.log.Members[target.Subject.Name], first.Username())
	case target.Subject.Name != "":
		return slices.ContainsFunc(chain, func(l api.Link) bool { return auditlog.Is(a.graph, a.log, l.Subject, target.Subject) })
	case !slices.Contains(own, first):
		return false
	case u.Pod.Name == "":
		return true // The log does not say which of the account's tokens it was.
	}
	return target.isWorkload() && a.isPodOf(u.Pod, target.Object)
}

// isPodOf reports whether a pod is a workload's. It goes by the name where the input lacks the pod, which may be gone.
func (a *assessment) isPodOf(pod, workload ident.Object) bool {
	if specs := a.inv.PodsOf(pod); len(specs) > 0 && workload.Kind != kinds.Pod {
		return slices.Contains(a.inv.PodsOf(workload), specs[0])
	}
	return pod == workload || workload.Kind != kinds.Pod && namedFor(pod, workload)
}

func namedFor(pod, workload ident.Object) bool {
	return pod.Namespace == workload.Namespace && strings.HasPrefix(pod.Name, workload.Name+"-")
}

// specsOf gives a pod's spec or, where the input lacks the pod, those of the workloads that it seems to be named for.
func (a *assessment) specsOf(pod ident.Object) []*inventory.Workload {
	specs := a.inv.PodsOf(pod)
	if len(specs) > 0 {
		return specs
	}
	for i := range a.inv.Workloads {
		if w := &a.inv.Workloads[i]; w.ID.Kind != kinds.Pod && namedFor(pod, w.ID) {
			specs = append(specs, w)
		}
	}
	return specs
}

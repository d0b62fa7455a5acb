package api

import "iter"

// Route names a way of reaching Secrets or another identity. docs/routes.md has a section for each.
type Route string

// The routes that other packages name. Package graph declares each route in full.
const (
	Read               Route = "read"
	WriteResponse      Route = "write-response"
	PodCreate          Route = "pod-create"
	WorkloadEdit       Route = "workload-edit"
	PodExec            Route = "pod-exec"
	PodEdit            Route = "pod-edit"
	EphemeralContainer Route = "ephemeral-container"
	TokenRequest       Route = "token-request"
	TokenSecret        Route = "token-secret"
	Impersonate        Route = "impersonate"
	Bind               Route = "bind"
	Escalate           Route = "escalate"
	Certificate        Route = "certificate"
	NodeProxy          Route = "node-proxy"
	Node               Route = "node"
	PodAttach          Route = "pod-attach"
	HostAccess         Route = "host-access"
	Admission          Route = "admission"
	Operator           Route = "operator"
	// Compromise is the first step of a chain of impact, from a workload, a Secret or a machine. It needs no right.
	Compromise Route = "compromise"
)

// Chains yields every chain of a document.
func Chains(doc Document) iter.Seq[[]Step] {
	var findings []*Finding
	var lists [][]Access
	switch d := doc.(type) {
	case *Report:
		findings = d.Findings
		lists = [][]Access{d.Gained, d.Lost}
	case *AccessList:
		lists = [][]Access{d.Access, d.Conditional}
	case *Explanation:
		lists = [][]Access{d.Access}
	case *Draft:
		for i := range d.Undecided {
			findings = append(findings, &d.Undecided[i].Finding)
		}
	case *Review:
		lists = [][]Access{d.Access, d.Gained, d.Lost}
	case *Impact:
		lists = [][]Access{d.chains()}
	case *Plan:
		lists = [][]Access{d.Remaining}
	}
	return func(yield func([]Step) bool) {
		for i := range findings {
			if !yield(findings[i].Path) {
				return
			}
		}
		for _, entries := range lists {
			for i := range entries {
				if !yield(entries[i].Path) {
					return
				}
			}
		}
	}
}

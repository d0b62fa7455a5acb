package graph

import (
	"secret-audit/internal/api"
	"secret-audit/internal/model/admission"
	"secret-audit/internal/model/kinds"
)

// A new pod can mount every Secret of its namespace, and run as every ServiceAccount there, at any Pod Security level. A right
// with `resourceNames` creates a workload only beside `patch`.
//
// To close it, move the Secrets and the powerful ServiceAccounts to a namespace of their own, or use `guard`.
var podCreate = &Route{
	Name:        api.PodCreate,
	Level:       indirect,
	Request:     func(r right) admission.Action { return admission.Create(r.permission.group, r.permission.resource) },
	Permissions: createPods,
	Phrases:     Phrases{Action: "{request}", Reads: "mounts", Becomes: "runs as"},
	// A workload that is created counts as the action of workloadEdit.
	Log:        &LogAction{Name: "pod-create", Requests: []*permission{permissionTo("create", "", "pods")}, Gives: GivesNewPod},
	LoggedWith: LoggedPods,
	LeadsTo: func(b *builder, r right) *vertex {
		if r.name != "" {
			return nil // A request to create has no name. See applyNamedPods.
		}
		return b.newPods(r.namespace)
	},
	IdentityEdges: applyNamedPods,
}

// podWriters holds a writer for each built-in kind whose objects are or become pods. Its edit is nil where the pod's
// spec cannot be changed later. createPods and editWorkloads list the same permissions by their use.
var podWriters, createPods, editWorkloads = func() (writers []writer, creates, edits []*permission) {
	for row := range kinds.Rows() {
		if !row.HasPods() || !row.Builtin() {
			continue
		}
		w := writing(permissionTo("create", row.Group, row.Resource))
		creates = append(creates, w.create)
		if row.FixedTemplate {
			w.edit = nil
		} else {
			edits = append(edits, w.edit)
		}
		writers = append(writers, w)
	}
	return writers, creates, edits
}()

// newPods leads to what a pod of one's own design gives in a namespace.
func (b *builder) newPods(namespace string) *vertex {
	return b.hub(hubKey{"new pods", namespace, ""}, func(v *vertex) {
		v.link(b.contents(namespace), nil)
		if !b.EnforcesPodSecurity(namespace) {
			v.link(b.allHosts(), privilegedPod)
		} else if volume := b.workloads.volumes.hostVolumeFor(namespace); volume != nil {
			v.link(b.allHosts(), mountingHostVolume(volume))
		}
		if driver := b.workloads.volumes.inlineDriver; driver != nil && namespace != "" {
			v.link(b.secrets("", ""), driver)
		}
	})
}

// applyNamedPods adds the edges of rights to create certain names, which work only by server-side apply.
func applyNamedPods(b *builder, route *Route, who *principal) {
	if !who.mayHaveNamedRight() {
		return
	}
	for _, w := range podWriters {
		for _, r := range who.creates(w) {
			if r.name != "" {
				who.addTogether(route, []right{r}, b.newPods(r.namespace), nil)
			}
		}
	}
}

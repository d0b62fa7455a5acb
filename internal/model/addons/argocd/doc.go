// Package argocd answers the two questions about Argo CD that are too intricate for its data file: what its own policy
// lets a subject do, and where a project may deploy. It reads the objects into inventory.ArgoCD, and judges from that.
//
// # Argo CD's own login
//
// The subjects of Argo CD's policy appear as `group:argocd:NAME`, and everyone who can sign in as `group:argocd:signed-in`. The audit
// follows every `policy.csv`, `policy.default`, and the roles and global projects of projects, with their `deny` rules. A project's
// limits on repositories and on namespaced kinds are not read, so it may allow less than is reported.
//
// A destination is this cluster where it matches `https://kubernetes.default.svc`, `in-cluster`, or the name that a cluster Secret in
// the files gives that address. Any other destination is conditional, because a cluster can be registered under any name.
package argocd

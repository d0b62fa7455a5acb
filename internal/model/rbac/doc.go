// Package rbac decides what roles allow, as an API server does: the one matcher, aggregation and the bootstrap policy.
//
// # How RBAC is matched
//
//   - `*/exec` is a wildcard, and `pods/*` and `resourceNames: ["*"]` are not. `resourceNames: [""]` with `list` opens every Secret.
//   - A RoleBinding grants nothing on users, groups, nodes or CSRs. It does grant `bind` on a ClusterRole, and rights on its own Namespace.
//   - Aggregation replaces a ClusterRole's own rules, is transitive, and reaches `view`, `edit` and `admin`.
//   - Rights that a route needs together may come from different bindings and groups.
//   - In files, a ServiceAccount that a binding or a workload names is taken to exist, and a template stands for its pods.
package rbac

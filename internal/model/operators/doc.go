// Package operators judges the operators that have no data file, from their kinds' schemas and their own roles.
//
//	schema ─Judge─▶ what the kind's writer chooses ─┐
//	                                                ├─Infer─▶ the description that a data file would give
//	roles ─▶ who reconciles the kind, and may do what ─┘
//
// # Any other operator
//
// A kind's schema comes from its CustomResourceDefinition or the server's OpenAPI documents, or else from the fields of its objects.
// Its reconciler is a ServiceAccount that a workload runs as, that may watch the kind by a rule which names its API group, and that
// may write the status or finalizers of some kind in that group. The reconciler's rights bound the route.
//
// A writer who chooses a pod's containers, variables, volumes or ServiceAccount gets the namespace's Secrets or ServiceAccounts. That
// route is indirect if the reconciler may create workloads there. The route is conditional where the writer chooses only one of these:
//
//   - an open pod template, or an image and a Secret
//   - a Secret and an address, or a Secret with its namespace
//   - a ServiceAccount to log in with
//   - manifests, a repository or a chart
//
// It is conditional too for a kind that is cluster-scoped or has no schema, and where the input lacks the reconciler. Reports put an
// operator's own ServiceAccounts after the medium findings. Anyone who writes roles can imitate one, so their severity stays.
package operators

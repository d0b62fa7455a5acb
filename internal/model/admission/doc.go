// Package admission says which steps of routes the ValidatingAdmissionPolicies of a cluster refuse.
//
// A step is refused only where every request that would take it is. So a policy is not tried on a sample: it is worked
// out for all such requests at once, with whatever the caller may choose left unknown. An unknown result refuses nothing.
// The syntax, the functions and the matching of rules are the API server's own.
//
// # When admission closes a route
//
// A policy closes a step only with a `Deny` binding. Parameters other than the pod that is entered count as unknown, and so do checks
// of the `authorizer` and a policy that seems to hold a credential. A workload's route is closed if the workload is refused, or if
// its controller's pods are. These routes stay open, whatever the policies say:
//
//   - every route, before Kubernetes 1.30, or if the audit may not list policies and their bindings
//   - those of a namespace whose objects the input defines more often than the binding, as when only one of two overlays has it
//   - a right to create pods in every namespace
//   - steps to the host, and steps that an operator takes for someone
package admission

// Package installed lays the add-ons' descriptions over one cluster: which are there, and which of their routes are open.
//
// # How an add-on is recognised
//
// A controller is recognised by the end of its image's repository, so a mirror makes no difference. In files, an add-on's own
// ConfigMap, or a resource that configures it, also shows that it is installed. An add-on of which the input shows no sign has no
// routes, because every wildcard would otherwise match them all.
//
// What is not understood never counts as closed. That holds for a pattern that does not compile, a tag that is no version, a variable
// from a source that was not read, and a name that might be a credential. Only the labels that a namespace has now are matched
// against a selector. A Prometheus' selectors for a monitor's labels are not read, because the monitor's writer sets those.
// Where a search or a selector chooses the original of a copy, each candidate is a conditional original.
//
// # Stock installs
//
// Anyone can copy a name, so an add-on's ServiceAccount is folded only if all of this holds:
//
//   - It has a stock name, a controller with the add-on's image runs in its namespace, and no other workload runs as it.
//   - Each binding that leads it to Secrets has a stock name, and a role with a stock name.
//   - Those roles start no route that reaches further than the stock roles do, and hold in no further namespace.
//
// The identities of EKS, GKE, AKS, k3s, RKE2, kubeadm and OpenShift run no workload that could be seen, so their subject, binding and
// role must fit together. Identities that stand for your own people, such as `kubeadm:cluster-admins`, are not folded.
package installed

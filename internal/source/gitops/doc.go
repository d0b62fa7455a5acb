// Package gitops follows the objects of deployers, such as Flux and Argo CD, to what they would deploy. It is a work
// queue over the renderers, and knows no deployer itself: each sub-package declares one as a Deployer.
//
//	files ─▶ objects ─▶ syncs ─▶ more objects ─▶ … ─▶ releases ─▶ charts
//
// Everything is held until the queue is empty, since a release may come before the source or the values that it names.
//
// # Sources of deployers
//
// A deployer's source is this repository when its address matches a git remote or one of `gitops.addresses` in the settings,
// whatever its scheme, user or port. If it follows a tag, a commit, or a branch other than `main`, `master` or `trunk`, and that
// is not fetched, the files here are read in its place, and that is a gap. Where the source is not defined, or the repository
// has no remote, a path that exists here is taken to be meant, and a note says so.
//
// A dump of a cluster is not followed, and neither is standard input. The values of Secrets are never put into a template,
// because a name made from one would be printed. So values that a release takes from a Secret are a gap, unless their
// `targetPath` is that of a login. The values of a release that is not rendered are still searched for credentials, and whole
// objects among them are judged. The deployers of k3s, Crossplane, Sveltos, Cluster API and kapp-controller are gaps.
//
// # Clusters
//
// Two folders that deploy a Kustomization or an Application of the same name are two clusters, each named by its folder. An
// Application with another destination, and a Flux object with a `kubeConfig`, deploy to a cluster named by that destination.
// `--target` takes one cluster. Without it, a command that answers for one cluster reads them all as one, and says so.
//
// Nothing says which plain overlays make up a cluster, so they are audited together. A gate then compares each changed overlay
// again without its rivals. Rivals are the folders that share a file or an object with it, or that lie in another subfolder of
// `overlays`, `clusters`, `envs`, `environments` or `stages`. After 16 such clusters, each further overlay is compared alone.
//
// What nothing deploys may lie idle. So where a change hands a role, a binding or an unrendered part to a deployer, a gate
// judges it as new. Past two layers of deployers, a move is no change.
package gitops

// Package argocd renders Argo CD's Applications and ApplicationSets as its repo server and its controllers would.
//
// # Argo CD
//
// An Application is rendered with Helm, with Kustomize or as a directory, from one source or several, with any
// `.argocd-source.yaml`. Applications in the output are followed in turn. Jsonnet, a plugin and `sourceHydrator` are gaps.
//
// An ApplicationSet is expanded with the generators `list`, `git`, `matrix` and `merge`, with plain or Go templates and
// `templatePatch`. The generator `clusters` needs `gitops.clusters` in the settings. Any other generator is a gap.
package argocd

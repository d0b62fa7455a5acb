// Package flux renders Flux's Kustomizations and HelmReleases as its controllers would.
//
// # Flux
//
// A Kustomization is built with its `path`, `targetNamespace`, affixes, `patches`, `components`, `commonMetadata` and
// `postBuild`. A folder with no kustomization gets one, without the files that `.sourceignore` or the source's `ignore` names.
// A variable that only a Secret sets stays as `${NAME}`, or takes its default.
//
// A HelmRelease is rendered with its `valuesFiles`, `valuesFrom`, `values`, name, namespace, `commonMetadata` and `postRenderers`.
// A ResourceSet is a gap, and so is an artifact that mixes, moves or filters folders.
//
// A Kustomization or HelmRelease that loses its `serviceAccountName` is a gain of access, because whoever can change its source
// then acts as Flux. A gate reports those people as `group:flux:authors-of:KIND/NAMESPACE/NAME`. Except that finding if Flux runs
// with `--default-service-account` and its controllers are not in the repository.
package flux

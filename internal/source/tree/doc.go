// Package tree reads a repository as its deployers would: it builds the kustomizations that no other
// includes, renders the charts, and reads the files that remain. Each file is read, or is plainly unrelated, or is a gap.
//
// # Folders
//
// A walk reads `.yaml`, `.yml` and `.json` files, and visits each folder once, however it is linked. It leaves out
// `node_modules`, `.terraform`, `.vscode` and `.devcontainer` only where git ignores them. No link or path leads out of the
// repository. What cannot be read in a `testdata` folder is a note and no gap, unless something names that part.
//
// A patch, a template or a values file is never judged as an object, and a template that is named alone leads to its chart.
// A kustomization may name files anywhere in the repository, as Flux allows. One that fails to build, and a Component that
// nothing includes, still have their resources and generators read. An object that is defined twice is audited in both forms.
//
// Kustomize does not get the schemas of CustomResourceDefinitions unless a patch names `openAPIV3Schema`, so a fault within a
// schema may make no gap.
//
// # Charts that nothing deploys
//
// Such a chart is rendered in the namespace `chart-NAME` with its defaults, and again with each values file in its folder or
// in `ci/`. The values files are judged together as the target `other values`. Where the templates ask whether this is an
// upgrade, or whether an API is served, the chart is rendered both ways. A chart is rendered only once with `--chart`, in a
// target, or when you give it values or a namespace. A chart's random functions do not make findings new.
//
// No commit holds what `helm dependency build` leaves in `charts/`. A gate uses that copy for both sides if the base names the
// same version and repository. If the base names another, the dependency is a changed gap.
//
// # What is a gap
//
// Each of these is a gap. A gate takes it as changed when one of its inputs changes.
//
//   - A remote base, an exec plugin, or a chart or dependency that is neither vendored nor fetched. Its inputs are its entry,
//     the files that it names, and the values, patches and namespace that are laid over it.
//   - A template, chart or kustomization that fails or passes a limit. Its inputs are the files that it reads.
//   - Jsonnet, CUE, KCL, Pkl, Dhall, Nickel, Nix, ytt, Pulumi, a CDK, a helmfile, or the settings of a tool such as Skaffold or
//     Fleet. Its inputs are its files, and those that they name.
//   - Terraform or Ansible that deploys to Kubernetes. Its inputs are the blocks that do so, with their variables and files.
//   - A script, Makefile or workflow that runs `kubectl apply`, `helm upgrade` or the like. Its inputs are those commands, with
//     their variables and files. Outside a gate, this gap is tolerated.
//   - Helm values that nothing here deploys. Its inputs are the keys that may bear on rights. Outside a gate, it is tolerated.
//   - A template of a manifest or of values, such as a `.j2` file. Its inputs are its text and its variables.
//   - A broken document, a Git LFS pointer, a link out of the repository, or a submodule that is not checked out.
//
// A variable in a path stands for any text. Comments, line endings, images' tags and digests, and fields such as `interval`
// or `syncPolicy` are not inputs.
package tree

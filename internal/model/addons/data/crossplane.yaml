name: crossplane
title: Crossplane
docs: https://docs.crossplane.io/latest/packages/providers/
# Providers then get only the roles that you bind to them. Crossplane's own account keeps its right to read all Secrets.
narrow: rbacManager.deploy=false
controllers:
  - {name: rbac-manager, images: &images [crossplane/crossplane, upbound/crossplane], command: rbac}
  - {name: core, images: *images}
routes:
  # A provider is an image of the writer's choice, whose role covers every Secret.
  - &any {controller: core, group: pkg.crossplane.io, kinds: [Provider, Configuration], clusterScoped: true, gives: cluster}
  - {<<: *any, kinds: [DeploymentRuntimeConfig], if: a provider uses it}
  - {<<: *any, group: apiextensions.crossplane.io, kinds: [Composition], if: a composite resource uses it}
  - {<<: *any, group: ops.crossplane.io, kinds: [Operation, CronOperation, WatchOperation]}
stock:
  - accounts: [crossplane]
    bindings: {crossplane: crossplane}
    routes: [pod-create, admission, impersonate]
  - accounts: [rbac-manager]
    bindings: {crossplane-rbac-manager: crossplane-rbac-manager}
    routes: ["*"]
  - subjects: ["group:crossplane:masters"]
    bindings: {crossplane-admin: crossplane-admin}
    routes: [read, token-secret]
secrets:
  names: [crossplane-root-ca, crossplane-tls-server, crossplane-tls-client]
  rotations:
    - {names: [crossplane-root-ca, crossplane-tls-server, crossplane-tls-client], says: "Delete all three, and restart Crossplane, which makes them again."}

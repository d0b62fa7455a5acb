- name: stock
  runs:
    - &kustomize {name: flux-system/kustomize-controller, image: mirror.example.com/fluxcd/kustomize-controller:v1.6.0}
    - &helm {name: flux-system/helm-controller, image: fluxcd/helm-controller:v1.3.0}
  binds: &admins
    - sa:flux-system/kustomize-controller kustomize cluster-admin
    - sa:flux-system/helm-controller helm cluster-admin
  may:
    - user:kustomizer create kustomizations.kustomize.toolkit.fluxcd.io dev
    - user:releaser patch helmreleases.helm.toolkit.fluxcd.io dev
    - user:viewer get,list,delete kustomizations.kustomize.toolkit.fluxcd.io dev
  want:
    - user:kustomizer indirect */* operator/flux,read
    - user:releaser indirect */* operator/flux,read

- name: locked down
  runs:
    - &locked {<<: *kustomize, args: [--default-service-account=default]}
    - {<<: *helm, args: [--default-service-account, default]}
  binds: *admins
  may:
    - user:kustomizer create kustomizations.kustomize.toolkit.fluxcd.io dev
    - user:releaser create helmreleases.helm.toolkit.fluxcd.io dev
    - user:at-home create kustomizations.kustomize.toolkit.fluxcd.io flux-system
    - sa:dev/deployer get secrets prod db
  want:
    - user:kustomizer conditional dev/* operator/flux
    - user:kustomizer indirect prod/db operator/flux,read
    - user:releaser conditional dev/* operator/flux
    - user:releaser indirect prod/db operator/flux,read
    - user:at-home indirect */* operator/flux,read

- name: one controller locked down
  runs: [*locked, *helm]
  binds: *admins
  may:
    - user:kustomizer create kustomizations.kustomize.toolkit.fluxcd.io dev
    - user:releaser create helmreleases.helm.toolkit.fluxcd.io dev
  want:
    - user:kustomizer conditional dev/* operator/flux
    - user:releaser indirect */* operator/flux,read

- name: unwatched
  runs: [{<<: *kustomize, args: [--watch-all-namespaces=false]}]
  binds: *admins
  may:
    - user:kustomizer create kustomizations.kustomize.toolkit.fluxcd.io dev
    - user:at-home create kustomizations.kustomize.toolkit.fluxcd.io flux-system
    - user:anywhere create kustomizations.kustomize.toolkit.fluxcd.io
  want:
    - user:at-home indirect */* operator/flux,read
    - user:anywhere indirect */* operator/flux,read

- name: the controller's own rights decide
  runs: [*kustomize]
  may:
    - sa:flux-system/kustomize-controller get secrets prod
    - user:kustomizer create kustomizations.kustomize.toolkit.fluxcd.io dev
  want:
    - user:kustomizer indirect prod/* operator/flux,read
    - user:kustomizer conditional dev/* operator/flux

- name: a source that is followed
  runs:
    - *locked
    - {name: flux-system/source-controller, image: fluxcd/source-controller:v1.6.0}
  may:
    - sa:prod/deployer get secrets prod
    - user:followed patch gitrepositories.source.toolkit.fluxcd.io dev app
    - user:other-name patch gitrepositories.source.toolkit.fluxcd.io dev docs
    - user:other-kind patch ocirepositories.source.toolkit.fluxcd.io dev app
    - user:other-namespace patch gitrepositories.source.toolkit.fluxcd.io test app
    - user:other-cluster patch gitrepositories.source.toolkit.fluxcd.io dev edge
  objects:
    - &consumer
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: app, namespace: prod}
      spec: {serviceAccountName: deployer, sourceRef: {kind: GitRepository, name: app, namespace: dev}}
    - <<: *consumer
      metadata: {name: edge, namespace: prod}
      spec:
        serviceAccountName: deployer
        kubeConfig: {secretRef: {name: edge}}
        sourceRef: {kind: GitRepository, name: edge, namespace: dev}
  want:
    - user:followed indirect prod/* operator/flux,read
    - user:followed conditional dev/* operator/flux
    - user:other-name conditional dev/* operator/flux
    - user:other-kind conditional dev/* operator/flux
    - user:other-namespace conditional test/* operator/flux
    - user:other-cluster conditional dev/* operator/flux

- name: a source whose consumer names no account
  runs: [*kustomize]
  binds: *admins
  may: [user:followed update gitrepositories.source.toolkit.fluxcd.io dev]
  objects:
    - {<<: *consumer, metadata: {name: app, namespace: dev}, spec: {sourceRef: {kind: GitRepository, name: app}}}
  want: ["user:followed indirect */* operator/flux,read"]

- name: a flag whose value is given elsewhere
  runs: [{<<: *kustomize, args: ["--default-service-account=${ACCOUNT}"]}]
  binds: *admins
  may: [user:kustomizer create kustomizations.kustomize.toolkit.fluxcd.io dev]
  want: ["user:kustomizer conditional */* operator/flux,read"]

- name: no controller in the input
  may: [user:kustomizer create kustomizations.kustomize.toolkit.fluxcd.io dev]
  want: [user:kustomizer conditional */* operator/flux]

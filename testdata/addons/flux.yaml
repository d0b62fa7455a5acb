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

- name: an ArtifactGenerator makes the source
  runs: [*kustomize]
  binds: *admins
  may:
    - user:generator create artifactgenerators.source.extensions.fluxcd.io dev
    - user:elsewhere create artifactgenerators.source.extensions.fluxcd.io prod
    - user:upstream patch gitrepositories.source.toolkit.fluxcd.io dev mono
  objects:
    - {<<: *consumer, metadata: {name: app, namespace: dev}, spec: {sourceRef: {kind: ExternalArtifact, name: app}}}
  want:
    - user:generator indirect */* operator/flux,read
    - user:upstream conditional */* operator/flux,read

- name: values from ConfigMaps and Secrets
  runs: [*kustomize]
  binds: *admins
  may:
    - user:first patch configmaps dev first
    - user:second update configmaps dev second
    - user:secret update secrets dev third
    - user:other-kind patch configmaps dev third
    - user:elsewhere patch configmaps prod
  objects:
    - <<: *consumer
      metadata: {name: app, namespace: dev}
      spec:
        postBuild:
          substituteFrom: [{kind: ConfigMap, name: first}, {kind: ConfigMap, name: second}, {kind: Secret, name: third}]
  want:
    - user:first conditional */* operator/flux,read
    - user:second conditional */* operator/flux,read
    - user:secret conditional */* operator/flux,read

- name: a FluxInstance stands for the controllers
  may: &tenants
    - user:kustomizer create kustomizations.kustomize.toolkit.fluxcd.io dev
    - user:releaser create helmreleases.helm.toolkit.fluxcd.io dev
  objects:
    - &instance {apiVersion: fluxcd.controlplane.io/v1, kind: FluxInstance, metadata: {name: flux, namespace: flux-system}, spec: {}}
  want:
    - user:kustomizer indirect */* operator/flux
    - user:releaser indirect */* operator/flux

- name: a FluxInstance locks them down
  may:
    - user:kustomizer create kustomizations.kustomize.toolkit.fluxcd.io dev
    - user:at-home create kustomizations.kustomize.toolkit.fluxcd.io flux-system
  objects: [{<<: *instance, spec: {cluster: {multitenant: true}}}]
  want:
    - user:kustomizer conditional dev/* operator/flux
    - user:at-home indirect */* operator/flux

- name: a FluxInstance's patch locks one controller down
  may: *tenants
  objects:
    - <<: *instance
      spec:
        kustomize:
          patches:
            - target: {kind: Deployment, name: kustomize-controller}
              patch: "[{op: add, path: /spec/template/spec/containers/0/args/-, value: --default-service-account=tenant}]"
  want:
    - user:kustomizer conditional dev/* operator/flux
    - user:releaser indirect */* operator/flux

- name: a FluxInstance's patch may undo the lock-down
  may: *tenants
  objects:
    - <<: *instance
      spec:
        cluster: {multitenant: true}
        kustomize:
          patches:
            - target: {kind: Deployment, name: "(helm|source)-controller"}
              patch: "[{op: remove, path: /spec/template/spec/containers/0/args/6}]"
            - target: {kind: Deployment}
              patch: "[{op: add, path: /spec/template/spec/nodeSelector, value: {pool: system}}]"
  want:
    - user:kustomizer conditional dev/* operator/flux
    - user:releaser conditional */* operator/flux

- name: a variable decides a FluxInstance's lock-down
  may: *tenants
  objects: [{<<: *instance, spec: {components: [kustomize-controller, helm-controller], cluster: {multitenant: "${TENANTS}"}}}]
  want:
    - user:kustomizer conditional */* operator/flux
    - user:releaser conditional */* operator/flux

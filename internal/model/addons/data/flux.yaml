name: flux
title: Flux
docs: https://fluxcd.io/flux/installation/configuration/multitenancy/
# That takes away cluster-admin. Every controller keeps its right to read all Secrets.
narrow: multitenancy.enabled=true with multitenancy.privileged=false
reader: flux
controllers:
  - {name: kustomize-controller, images: [fluxcd/kustomize-controller], workload: kustomize-controller}
  - {name: helm-controller, images: [fluxcd/helm-controller]}
  - {name: source-controller, images: [fluxcd/source-controller]}
  - {name: notification-controller, images: [fluxcd/notification-controller]}
  - name: other
    images: [fluxcd/image-automation-controller, fluxcd/image-reflector-controller, fluxcd/source-watcher]
settings:
  default-account: {flag: --default-service-account, as: names}
  watch-all: {flag: --watch-all-namespaces, is: "(?i)true|t|1", default: "true"}
  runs-as:
    of: &consumers [kustomize.toolkit.fluxcd.io/Kustomization, helm.toolkit.fluxcd.io/HelmRelease]
    fields: [spec.serviceAccountName]
    otherwise: default-account
    as: names
  other-cluster: {of: *consumers, fields: [spec.kubeConfig], is: .+}
  source-kind: {of: *consumers, fields: [spec.sourceRef.kind, spec.chartRef.kind, spec.chart.spec.sourceRef.kind], as: names}
  source-name: {of: *consumers, fields: [spec.sourceRef.name, spec.chartRef.name, spec.chart.spec.sourceRef.name], as: names}
  source-namespace:
    of: *consumers
    fields: [spec.sourceRef.namespace, spec.chartRef.namespace, spec.chart.spec.sourceRef.namespace]
    default: "{namespace}"
  built-source: {of: *consumers, fields: [spec.sourceRef.kind, spec.chartRef.kind], is: ExternalArtifact|HelmChart}
  generated-source: {of: *consumers, fields: [spec.sourceRef.kind, spec.chartRef.kind], is: ExternalArtifact}
  values-maps:
    of: *consumers
    fields: &values ["spec.valuesFrom[].name", "spec.postBuild.substituteFrom[].name"]
    where: {kind: ConfigMap}
    as: names
  values-secrets: {of: *consumers, fields: *values, where: {kind: Secret}, as: names}
routes:
  - &open
    controller: kustomize-controller
    group: kustomize.toolkit.fluxcd.io
    kinds: [Kustomization]
    when: ["!default-account", watch-all | home]
    gives: controller
    opens: kustomize-controller runs without --default-service-account
    fix: &lock-down >-
      Lock Flux down: start kustomize-controller and helm-controller with --default-service-account=default
      (chart value multitenancy.enabled=true), and give each Kustomization and HelmRelease a serviceAccountName.
  - <<: *open
    controller: helm-controller
    group: helm.toolkit.fluxcd.io
    kinds: [HelmRelease]
    opens: helm-controller runs without --default-service-account
  # Locked down or not, the writer may name any account of the namespace.
  - &kustomization
    controller: kustomize-controller
    group: kustomize.toolkit.fluxcd.io
    kinds: [Kustomization]
    when: [watch-all | home]
    gives: accounts
  - &release
    <<: *kustomization
    controller: helm-controller
    group: helm.toolkit.fluxcd.io
    kinds: [HelmRelease]
  # The controller reads substituteFrom and valuesFrom as itself.
  - <<: *kustomization
    gives: secrets
    if: the writer can see what is applied, or an error that quotes it
  - {<<: *release, gives: secrets, if: "the writer can see what is applied, or an error that quotes it"}
  # Whoever points a source elsewhere decides what its consumers apply.
  - &source
    controller: kustomize-controller
    each: kustomize.toolkit.fluxcd.io/Kustomization
    group: source.toolkit.fluxcd.io
    kinds: [GitRepository, OCIRepository, Bucket, HelmRepository, HelmChart]
    verbs: [update, patch]
    only: {kind: source-kind, name: source-name}
    when: [source-namespace, "!other-cluster", runs-as]
    gives: account
    account: runs-as
    opens: "{object} applies what that source holds"
  - {<<: *source, controller: helm-controller, each: helm.toolkit.fluxcd.io/HelmRelease}
  # With no account named, that is done as the controller, which the lock-down ends too.
  - &source-unconfined
    <<: *source
    when: [source-namespace, "!other-cluster", "!runs-as"]
    fix: *lock-down
  - {<<: *source-unconfined, controller: helm-controller, each: helm.toolkit.fluxcd.io/HelmRelease}
  # An ArtifactGenerator makes the ExternalArtifacts that it names, from sources that it chooses.
  - &generator
    controller: kustomize-controller
    each: kustomize.toolkit.fluxcd.io/Kustomization
    group: source.extensions.fluxcd.io
    kinds: [ArtifactGenerator]
    when: [generated-source, source-namespace, "!other-cluster"]
    gives: account
    account: runs-as
    opens: "{object} applies an ExternalArtifact of that namespace"
  - {<<: *generator, controller: helm-controller, each: helm.toolkit.fluxcd.io/HelmRelease}
  - &upstream
    <<: *generator
    group: source.toolkit.fluxcd.io
    kinds: [GitRepository, OCIRepository, Bucket, HelmRepository]
    verbs: [update, patch]
    when: [built-source, source-namespace, "!other-cluster"]
    opens: "{object} applies an artifact that is built from other sources"
    if: that source is one of them
  - {<<: *upstream, controller: helm-controller, each: helm.toolkit.fluxcd.io/HelmRelease}
  - &variables
    controller: kustomize-controller
    each: kustomize.toolkit.fluxcd.io/Kustomization
    kinds: [ConfigMap]
    verbs: [update, patch]
    only: {name: values-maps}
    when: [values-maps, beside, "!other-cluster"]
    gives: account
    account: runs-as
    opens: "{object} takes values from it"
    if: those values can add a manifest to what is applied, or choose an image that runs with such access
  - {<<: *variables, controller: helm-controller, each: helm.toolkit.fluxcd.io/HelmRelease}
  - &secret-variables
    <<: *variables
    kinds: [Secret]
    only: {name: values-secrets}
    when: [values-secrets, beside, "!other-cluster"]
  - {<<: *secret-variables, controller: helm-controller, each: helm.toolkit.fluxcd.io/HelmRelease}
  - &sent
    controller: source-controller
    group: source.toolkit.fluxcd.io
    kinds: [GitRepository, OCIRepository, Bucket, HelmRepository]
    when: [watch-all | home]
    gives: secrets
    if: the Secret has a key that Flux sends as a login, such as password or token
  - {<<: *sent, controller: notification-controller, group: notification.toolkit.fluxcd.io, kinds: [Provider]}
  # Where one team runs the whole cluster, nothing names an account. So only the loss of one is reported.
  - &unconfined
    controller: kustomize-controller
    each: kustomize.toolkit.fluxcd.io/Kustomization
    when: ["!runs-as", "!other-cluster"]
    onChange: true
    who: group:flux:authors-of:{object}
    does: changes the source of {object}
    gives: controller
    opens: "{object} no longer names a serviceAccountName, so Flux applies it as itself"
    fix: Give {object} its serviceAccountName back, or start Flux with --default-service-account.
  - {<<: *unconfined, controller: helm-controller, each: helm.toolkit.fluxcd.io/HelmRelease}
stock:
  - accounts: [kustomize-controller, helm-controller]
    bindings: {cluster-reconciler*: cluster-admin, cluster-reconciler-impersonator*: cluster-reconciler-impersonator*, crd-controller*: crd-controller*}
    routes: ["*"]
  - accounts: [source-controller, source-watcher*, notification-controller, image-automation-controller, image-reflector-controller]
    bindings: {crd-controller*: crd-controller*}
    routes: [read, token-request]

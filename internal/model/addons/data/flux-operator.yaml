name: flux-operator
title: the Flux Operator
docs: https://fluxoperator.dev/docs/crd/resourceset/
controllers:
  - {name: operator, images: [controlplaneio-fluxcd/flux-operator], workload: flux-operator}
settings:
  default-account: {flag: --default-service-account, env: DEFAULT_SERVICE_ACCOUNT, as: names}
  instance: {default: flux, as: names}
  runs-as:
    of: &sets [fluxcd.controlplane.io/ResourceSet]
    fields: [spec.serviceAccountName]
    otherwise: default-account
    as: names
  takes-inputs: {of: *sets, fields: ["spec.inputsFrom[]"], is: .+}
routes:
  - group: fluxcd.controlplane.io
    kinds: [ResourceSet]
    when: ["!default-account"]
    gives: controller
    opens: the Flux Operator runs without --default-service-account
    fix: >-
      Start the Flux Operator with --default-service-account (chart value multitenancy.enabled=true),
      and give each ResourceSet a serviceAccountName.
  # Locked down or not, the writer may name any account of the namespace.
  - group: fluxcd.controlplane.io
    kinds: [ResourceSet]
    gives: accounts
  # Its patches and its sync source are applied as the operator. No other instance counts.
  - group: fluxcd.controlplane.io
    kinds: [FluxInstance]
    only: {name: instance}
    when: [home]
    gives: controller
  - group: fluxcd.controlplane.io
    kinds: [ResourceSetInputProvider]
    gives: secrets
    if: the Secret has a key that the provider sends as a login, such as password
  # A ResourceSet takes its providers by name or by label, so a new one may count too.
  - each: fluxcd.controlplane.io/ResourceSet
    group: fluxcd.controlplane.io
    kinds: [ResourceSetInputProvider]
    when: [takes-inputs, beside]
    gives: account
    account: runs-as
    opens: "{object} takes inputs from the providers of its namespace"
    if: its templates let an input choose a source, an image or a manifest
stock:
  - accounts: [flux-operator]
    bindings: {flux-operator*: cluster-admin}
    routes: ["*"]

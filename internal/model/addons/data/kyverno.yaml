name: kyverno
title: Kyverno
docs: https://kyverno.io/docs/guides/security/
controllers:
  - {name: admission-controller, images: [kyverno/kyverno]}
  - {name: background-controller, images: [kyverno/background-controller]}
  - {name: other, images: [kyverno/cleanup-controller, kyverno/reports-controller]}
settings:
  # Until then, a Policy's calls were not confined to its namespace, or carried the controller's token.
  unconfined: {before: [1.16.4, 1.17.2]}
  # GHSA-79gf-7frw-68m9
  generates-anywhere: {versions: ">=1.17.0 <1.18.2"}
  # From 1.11 a clone's labels have its original's uid in place of the name, so the policy tells that. A cloneList keeps names.
  source-name: {of: [Secret], label: generate.kyverno.io/source-name, otherwise: cloned, as: names}
  cloned: {of: [kyverno.io/ClusterPolicy], fields: ["spec.rules[].generate.clone.name"], default: "{name}", as: names}
  policy: {of: [Secret], label: generate.kyverno.io/policy-name, as: names}
  source-namespace: {of: [Secret], label: generate.kyverno.io/source-namespace, as: names}
routes:
  - &cluster {controller: admission-controller, group: kyverno.io, kinds: [ClusterPolicy], clusterScoped: true, gives: controller}
  - {<<: *cluster, controller: background-controller}
  # A mutation rewrites the pods that others create.
  - {<<: *cluster, gives: pods, if: a pod is created there afterwards}
  - &current {<<: *cluster, group: policies.kyverno.io, kinds: [MutatingPolicy, GeneratingPolicy, ValidatingPolicy]}
  - {<<: *current, controller: background-controller}
  - &local {controller: admission-controller, group: kyverno.io, kinds: [Policy], gives: pods, if: a pod is created there afterwards}
  - {<<: *local, group: policies.kyverno.io, kinds: [NamespacedMutatingPolicy]}
  - controller: admission-controller
    group: kyverno.io
    kinds: [Policy]
    when: [unconfined]
    gives: controller
    opens: this version of Kyverno lets a Policy call the API with the controller's token
    fix: &upgrade Upgrade Kyverno to 1.18.2 or later.
  # A controller that may create RoleBindings can pass on every right that it has.
  - controller: background-controller
    group: policies.kyverno.io
    kinds: [NamespacedGeneratingPolicy, NamespacedMutatingPolicy]
    when: [generates-anywhere]
    gives: controller
    opens: this version of Kyverno lets a namespace's policy create objects in any other
    fix: *upgrade
copies:
  - controller: background-controller
    each: Secret
    join: {kind: kyverno.io/ClusterPolicy, name: policy}
    when: [source-namespace]
    from: source-name
    fromIn: source-namespace
    opens: "{object} was cloned from it"
stock:
  # Since 1.13, its controllers get a right to other namespaces' Secrets only from a role that the user adds.
  - accounts: ["*kyverno-*-controller"]
    bindings: {"*kyverno*:*-controller": "*kyverno*:*-controller", "*kyverno*:*-controller:view": view}
    routes: [admission, operator]
    localRoutes: [workload-edit]
secrets:
  names: ["*.svc.kyverno-tls-ca", "*.svc.kyverno-tls-pair"]
  marks: [generate.kyverno.io/policy-name]
  rotate: Rotate the original that its policy clones. The copy follows where the policy has synchronize.
  rotations: [{of: [kyverno.io/ClusterPolicy, kyverno.io/Policy]}]

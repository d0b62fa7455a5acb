name: sealed-secrets
title: Sealed Secrets
docs: https://github.com/bitnami-labs/sealed-secrets
narrow: rbac.clusterRole=false with rbac.namespacedRoles=true
controllers:
  - {name: controller, images: [sealed-secrets-controller]}
settings:
  everywhere: {flag: --all-namespaces, is: "(?i)true|t|1", default: "true"}
  # Where this is set, it counts in place of the switch above.
  additional: {flag: --additional-namespaces}
  # CVE-2026-22728
  widens: {versions: "<0.36.0"}
  cluster-wide: {of: &sealed [bitnami.com/SealedSecret], annotation: sealedsecrets.bitnami.com/cluster-wide, is: "true"}
  namespace-wide: {of: *sealed, annotation: sealedsecrets.bitnami.com/namespace-wide, is: "true"}
routes:
  - &reopened
    each: bitnami.com/SealedSecret
    group: bitnami.com
    kinds: [SealedSecret]
    when: [cluster-wide, &watched home | additional | everywhere, &listed home | additional | empty]
    collects: true
    gives: object
    if: the writer has its ciphertext, as from a repository
    metBy: [{group: bitnami.com, kinds: [SealedSecret], verbs: [get, list, watch], in: beside}]
    opens: "{object} can be opened in any namespace"
    fix: Rotate the value of {object}, and seal it with the strict scope. The old ciphertext stays valid.
    observed: 0.39.0
  - <<: *reopened
    when: [namespace-wide, beside, *watched, *listed]
    opens: "{object} can be opened under any name in its namespace"
  # A stock install lets everyone who is signed in call /v1/rotate, through services/proxy.
  - each: bitnami.com/SealedSecret
    group: bitnami.com
    kinds: [SealedSecret]
    when: [widens, "!cluster-wide", *watched, *listed]
    collects: true
    gives: object
    if: the writer has its ciphertext, and can reach the controller
    opens: this version of Sealed Secrets seals any ciphertext again as cluster-wide
    fix: Upgrade Sealed Secrets to 0.36.0 or later.
stock:
  - accounts: ["*sealed-secrets*"]
    bindings: {"*sealed-secrets*": "*secrets-unsealer", "*sealed-secrets*-key-admin": "*-key-admin", sealed-secrets-controller: sealed-secrets-key-admin}
    routes: [read, token-secret]
secrets:
  marks: [sealedsecrets.bitnami.com/sealed-secrets-key]
  rotate: This key opens every SealedSecret that was sealed with it, those in git history too. Start the controller with --key-cutoff-time for a new key, and then rotate and seal each value again.
  rotations:
    - {names: [sealed-secrets-key*], opensMore: true}
    - {of: [bitnami.com/SealedSecret], says: "Seal a new value with kubeseal, and commit it. Renewing the sealing key changes no value."}

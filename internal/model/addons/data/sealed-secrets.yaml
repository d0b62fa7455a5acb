name: sealed-secrets
title: Sealed Secrets
docs: https://github.com/bitnami-labs/sealed-secrets
narrow: rbac.clusterRole=false with rbac.namespacedRoles=true
controllers:
  - {name: controller, images: [sealed-secrets-controller]}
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

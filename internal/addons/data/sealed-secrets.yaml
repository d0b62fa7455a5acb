name: sealed-secrets
title: Sealed Secrets
docs: https://github.com/bitnami-labs/sealed-secrets
narrow: rbac.clusterRole=false with rbac.namespacedRoles=true
controllers:
  - {name: controller, images: [sealed-secrets-controller]}
stock:
  - accounts: ["*sealed-secrets*"]
    bindings: {"*sealed-secrets*": "*secrets-unsealer", "*sealed-secrets*-key-admin": "*-key-admin", sealed-secrets-controller: sealed-secrets-key-admin}
secrets:
  marks: [sealedsecrets.bitnami.com/sealed-secrets-key]
  rotate: Seal a new value. Renewing the sealing key changes none.

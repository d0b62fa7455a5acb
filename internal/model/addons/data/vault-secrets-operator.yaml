name: vault-secrets-operator
title: the Vault Secrets Operator
docs: https://developer.hashicorp.com/vault/docs/platform/k8s/vso
controllers:
  - {name: operator, images: [hashicorp/vault-secrets-operator]}
routes:
  - group: secrets.hashicorp.com
    kinds: [VaultAuth]
    gives: accounts
    needs: create serviceaccounts/token
    if: the writer also has a VaultConnection send the token to an address of its own
stock:
  - accounts: ["*controller-manager"]
    bindings: {"*vault-secrets-operator*": "*vault-secrets-operator*"}
    routes: [workload-edit]
secrets:
  names: [vso-cc-storage-hmac-key]
  marks: [secrets.hashicorp.com/vso-ownerRefUID]
  rotate: Change the value in Vault, and refreshAfter picks it up.
  rotations:
    - {of: [secrets.hashicorp.com/VaultStaticSecret]}
    - {of: [secrets.hashicorp.com/VaultDynamicSecret, secrets.hashicorp.com/VaultPKISecret], says: "Revoke its lease or certificate in Vault, and have the operator request another."}

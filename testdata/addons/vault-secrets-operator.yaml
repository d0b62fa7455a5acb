- name: stock
  runs: &stock [{name: vso/operator, image: hashicorp/vault-secrets-operator:1.0.0}]
  may:
    - sa:vso/operator create serviceaccounts/token
    - &deployer sa:dev/deployer get secrets prod db
    - &logins user:dev create vaultauths.secrets.hashicorp.com dev
  want: ["user:dev conditional prod/db operator/vault-secrets-operator,read"]

- name: the operator may request no token
  runs: *stock
  may: [sa:vso/operator get secrets, *deployer, *logins]

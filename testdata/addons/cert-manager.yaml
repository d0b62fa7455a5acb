- name: stock
  runs:
    - &controller
      name: cert-manager/cert-manager
      image: quay.io/jetstack/cert-manager-controller:v1.18.0
      args: [--cluster-resource-namespace=$(POD_NAMESPACE)]
  may: &writers
    - user:dev create issuers.cert-manager.io dev
    - user:prod create issuers.cert-manager.io prod
    - user:cluster create clusterissuers.cert-manager.io
    - user:certificates create certificates.cert-manager.io dev
  want:
    - user:dev indirect dev/* operator/cert-manager
    - user:prod indirect prod/* operator/cert-manager
    - user:cluster indirect cert-manager/* operator/cert-manager

- name: one namespace
  runs: [{<<: *controller, args: [--namespace=prod]}]
  may: *writers
  want: [user:prod indirect prod/* operator/cert-manager]

- name: no controller in the input
  may: [user:dev create issuers.cert-manager.io dev]
  want: [user:dev conditional dev/* operator/cert-manager]

- name: a token that the controller may request by name
  runs: [&current {name: certs/cert-manager, image: "jetstack/cert-manager-controller:v1.20.0", args: [--cluster-resource-namespace=certs]}]
  may: &tokens
    - sa:certs/cert-manager create serviceaccounts/token certs cert-manager
    - sa:certs/cert-manager get secrets prod db
    - sa:certs/another get secrets prod other
    - user:cluster create clusterissuers.cert-manager.io
    - user:local create issuers.cert-manager.io dev
  want:
    - &own user:cluster indirect certs/* operator/cert-manager
    - user:cluster indirect prod/db operator/cert-manager,read
    - &local user:local indirect dev/* operator/cert-manager

- name: a release whose tokens are for Vault alone
  runs: [{<<: *current, image: "jetstack/cert-manager-controller:v1.14.7"}]
  may: *tokens
  want: [*own, *local]

- name: a Challenge
  runs: [*current]
  may: [user:dev create challenges.acme.cert-manager.io dev]
  objects:
    - apiVersion: cert-manager.io/v1
      kind: ClusterIssuer
      metadata: {name: acme}
      spec: {acme: {solvers: [{dns01: {acmeDNS: {accountSecretRef: {name: dns, key: account}}}}]}}
  want:
    - user:dev indirect certs/dns operator/cert-manager
    - user:dev conditional certs/* operator/cert-manager
    - user:dev conditional dev/* operator/cert-manager

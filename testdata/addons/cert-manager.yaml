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

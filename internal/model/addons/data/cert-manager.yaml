name: cert-manager
title: cert-manager
docs: https://cert-manager.io/docs/installation/best-practice/
controllers:
  - {name: controller, images: [cert-manager-controller]}
  - {name: other, images: [cert-manager-cainjector, cert-manager-webhook]}
settings:
  watched: {flag: --namespace, default: "*"}
  cluster-namespace: {flag: --cluster-resource-namespace, default: kube-system}
routes:
  # A Vault issuer takes both the server's address and the Secret of its token from the writer.
  - {controller: controller, group: cert-manager.io, kinds: [Issuer], when: [watched], gives: secrets}
  - controller: controller
    group: cert-manager.io
    kinds: [ClusterIssuer]
    clusterScoped: true
    when: [watched]
    gives: secrets
    at: cluster-namespace
stock:
  - accounts: ["*cert-manager"]
    bindings: &bindings {"*cert-manager*": "*cert-manager*"}
    routes: [pod-create]
  - accounts: ["*cert-manager-cainjector"]
    bindings: *bindings
    routes: [read, admission, operator]
  - accounts: ["*cert-manager-webhook"]
    bindings: *bindings
    local: true
    routes: [read, token-secret]
secrets:
  names: ["*cert-manager-webhook-ca"]
  marks: [cert-manager.io/certificate-name, cert-manager.io/allow-direct-injection]
  rotate: Renew its Certificate, and have the issuer revoke the old one. The key changes only with privateKey.rotationPolicy Always, the default from 1.18.
  rotations:
    - {of: [cert-manager.io/Certificate], command: [cmctl, renew, "{name}", -n, "{namespace}"]}
    - of: [cert-manager.io/Issuer, cert-manager.io/ClusterIssuer]
      says: This is the key of an ACME account. Deactivate the account, and delete the Secret so that cert-manager registers a new one.
    - {names: ["*cert-manager-webhook-ca"], says: "Delete it, and the webhook makes a new authority."}

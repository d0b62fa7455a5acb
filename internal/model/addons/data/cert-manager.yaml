name: cert-manager
title: cert-manager
docs: https://cert-manager.io/docs/installation/best-practice/
controllers:
  - {name: controller, images: [cert-manager-controller]}
  - {name: other, images: [cert-manager-cainjector, cert-manager-webhook]}
settings:
  watched: {flag: --namespace, default: "*"}
  cluster-namespace: {flag: --cluster-resource-namespace, default: kube-system}
  # Until then, a token was valid for Vault alone.
  fixed-audience: {before: [1.15.0]}
  dns-logins: {of: [cert-manager.io/ClusterIssuer], fields: ["spec.acme.solvers[].dns01.acmeDNS.accountSecretRef.name"], as: names}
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
  # Its serviceAccountRef sends a token there too, with audiences of the writer's choice.
  - &tokens
    controller: controller
    group: cert-manager.io
    kinds: [Issuer]
    when: [watched, "!fixed-audience"]
    gives: accounts
    needs: create serviceaccounts/token
    opens: cert-manager may request any ServiceAccount's token
    fix: Grant cert-manager only the tokens that issuers need, by their names.
  - {<<: *tokens, kinds: [ClusterIssuer], clusterScoped: true, at: cluster-namespace}
  # A Challenge holds its own solver, whose Secrets are read beside the issuer that it names (GHSA-8rvj-mm4h-c258).
  - &challenge
    controller: controller
    group: acme.cert-manager.io
    kinds: [Challenge]
    when: [watched]
    gives: secrets
    if: the Secret is a login that a DNS solver sends to its host
  - {<<: *challenge, at: cluster-namespace}
  - <<: *challenge
    each: cert-manager.io/ClusterIssuer
    at: cluster-namespace
    secret: dns-logins
    if: ""
    opens: "a Challenge may send the DNS login of {object} to any host"
    fix: Let nobody but cert-manager write Challenges. From 1.19.6 and 1.20.3, its chart takes that right from the role edit.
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

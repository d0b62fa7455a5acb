name: external-secrets
title: External Secrets
docs: https://external-secrets.io/latest/guides/security-best-practices/
narrow: scopedNamespace with scopedRBAC=true and webhook.certManager.enabled=true
controllers:
  - {name: webhook, images: &images [external-secrets/external-secrets], command: webhook}
  - {name: cert-controller, images: *images, command: certcontroller}
  - {name: controller, images: *images}
settings:
  watched: {flag: --namespace, default: "*"}
  stores: {flag: --enable-secret-store-reconciler, is: &on "(?i)true|t|1", default: "true"}
  cluster-stores: {flag: --enable-cluster-store-reconciler, is: *on, default: "true"}
  pushes: {flag: --enable-push-secret-reconciler, is: *on, default: "true"}
  cluster-pulls: {flag: --enable-cluster-external-secret-reconciler, is: *on, default: "true"}
  cluster-pushes: {flag: --enable-cluster-push-secret-reconciler, is: *on, default: "true"}
  # CVE-2026-22822, GHSA-fcxq-v2r3-cc8h and CVE-2026-42876
  templates-read: {versions: ">=0.20.2 <1.2.0"}
  selects-anywhere: {versions: ">=0.15.0 <0.19.2"}
  makes-tokens: {versions: "<2.4.1"}

  kubernetes:
    of: &stores [external-secrets.io/ClusterSecretStore, external-secrets.io/SecretStore]
    fields: [spec.provider.kubernetes]
    is: .+
  this-cluster:
    of: *stores
    fields: [spec.provider.kubernetes.server.url]
    is: (https://)?kubernetes\.default(\.svc(\.cluster\.local)?)?(:443)?/?
    default: kubernetes.default
  kubeconfig: {of: *stores, fields: [spec.provider.kubernetes.authRef], is: .+}
  remote-namespace: {of: *stores, fields: [spec.provider.kubernetes.remoteNamespace], default: default}
  account: {of: *stores, fields: [spec.provider.kubernetes.auth.serviceAccount.name], as: names}
  account-namespace: {of: [external-secrets.io/ClusterSecretStore], fields: [spec.provider.kubernetes.auth.serviceAccount.namespace], as: names}
  namespaces: {of: *stores, fields: ["spec.conditions[].namespaces[]"]}
  regexes: {of: *stores, fields: ["spec.conditions[].namespaceRegexes[]"], as: regexes}
  selectors: {of: *stores, fields: ["spec.conditions[].namespaceSelector"], as: selectors}

  store: {of: &pull [external-secrets.io/ExternalSecret], fields: [spec.secretStoreRef.name], as: names}
  cluster-store: {of: *pull, fields: [spec.secretStoreRef.kind], is: ClusterSecretStore}
  target: {of: *pull, fields: [spec.target.name], as: names}
  keys: {of: *pull, fields: ["spec.data[].remoteRef.key", "spec.dataFrom[].extract.key"], part: property, as: keys}
routes:
  - &shared
    controller: controller
    each: external-secrets.io/ClusterSecretStore
    group: external-secrets.io
    kinds: [ExternalSecret]
    when: [kubernetes, this-cluster, "!kubeconfig", cluster-stores, watched, &admitted namespaces | regexes | selectors | empty]
    collects: true
    gives: secrets
    at: remote-namespace
    account: account
    accountIn: account-namespace
    opens: "{object} serves the Secrets of this cluster to that namespace"
    fix: Give {object} conditions that list the namespaces which may use it, or a ServiceAccount that may get only the Secrets to be shared.
  - <<: *shared
    each: external-secrets.io/SecretStore
    when: [kubernetes, this-cluster, "!kubeconfig", stores, watched, beside]
    fix: Give {object} a ServiceAccount that may get only the Secrets to be shared.
  # templateFrom takes any Secret of the namespace.
  - {controller: controller, group: external-secrets.io, kinds: [ExternalSecret], when: [watched], collects: true, gives: secrets}
  # A store's login names any Secret, key or account of the namespace, and the writer names the address.
  - &store {controller: controller, group: external-secrets.io, kinds: [SecretStore], when: [stores, watched], gives: secrets}
  - <<: *store
    gives: accounts
    needs: create serviceaccounts/token
    opens: External Secrets may request any ServiceAccount's token
    fix: Set the chart value rbac.serviceAccountTokenCreate=false, and grant the tokens that stores need one by one.
  - <<: *store
    kinds: [PushSecret]
    when: [pushes, watched]
    if: the writer can read a store that the namespace may push to
  - &cluster
    controller: controller
    group: external-secrets.io
    kinds: [ClusterSecretStore]
    clusterScoped: true
    when: [cluster-stores, watched]
    gives: cluster
  - {<<: *cluster, kinds: [ClusterExternalSecret], when: [cluster-pulls, watched], if: the writer can read a Secret that it makes}
  - {<<: *cluster, kinds: [ClusterPushSecret], when: [cluster-pushes, watched], if: the writer can read a store that it may push to}
  - &flaw
    controller: controller
    group: external-secrets.io
    kinds: [ExternalSecret]
    when: [templates-read, watched]
    collects: true
    gives: cluster
    needs: get secrets
    opens: this version of External Secrets lets a template read the Secrets of any namespace
    fix: Upgrade External Secrets to 2.4.1 or later.
  - <<: *flaw
    when: [makes-tokens, watched]
    gives: accounts
    needs: create secrets
    opens: this version of External Secrets lets a template make a token Secret
  - <<: *flaw
    kinds: [PushSecret]
    when: [selects-anywhere, pushes, watched]
    collects: false
    needs: list secrets
    opens: this version of External Secrets lets a PushSecret select the Secrets of any namespace
    if: the writer can read a store that the namespace may push to
copies:
  - &entry
    controller: controller
    each: external-secrets.io/ExternalSecret
    join: {kind: external-secrets.io/ClusterSecretStore, name: store}
    when: [cluster-store, "!kubernetes | !this-cluster", *admitted]
    secret: target
    keys: keys
    opens: "{object} pulls the same key from the same store"
    fix: Give {object} a key of its own in the store, or remove it.
  - {<<: *entry, join: {kind: external-secrets.io/SecretStore, name: store}, when: ["!cluster-store", "!kubernetes | !this-cluster"]}
  - &pulled
    controller: controller
    each: external-secrets.io/ExternalSecret
    join: {kind: external-secrets.io/ClusterSecretStore, name: store}
    when: [cluster-store, kubernetes, this-cluster, "!kubeconfig", *admitted]
    secret: target
    from: keys
    fromIn: remote-namespace
    opens: "{object} pulls it"
    fix: Remove {object}, or give its namespace a Secret of its own.
  - {<<: *pulled, join: {kind: external-secrets.io/SecretStore, name: store}, when: ["!cluster-store", kubernetes, this-cluster, "!kubeconfig"]}
stock:
  - accounts: ["*external-secrets"]
    bindings: &bindings {"*external-secrets-*": "*external-secrets-*"}
    routes: [read, token-request]
  - accounts: ["*external-secrets-cert-controller"]
    bindings: *bindings
    routes: [read, token-secret, admission]
  - accounts: ["*external-secrets-webhook"]
    bindings: *bindings
    localRoutes: [read]
secrets:
  names: ["*external-secrets-webhook"]
  marks: [reconcile.external-secrets.io/managed, reconcile.external-secrets.io/data-hash]
  rotate: Change the value in the outside store, and then have the ExternalSecret fetch it.
  rotations:
    - of: [external-secrets.io/ExternalSecret]
      command: [kubectl, annotate, "externalsecret/{name}", -n, "{namespace}", "force-sync={now}", --overwrite]
    - {of: [external-secrets.io/ClusterExternalSecret]}
    - {names: ["*external-secrets-webhook"], says: "Empty its data, and the certificate controller writes new keys."}

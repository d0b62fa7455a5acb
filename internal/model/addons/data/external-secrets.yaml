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

  store: {of: &pull [external-secrets.io/ExternalSecret], fields: [spec.secretStoreRef.name], otherwise: spread-store, as: names}
  cluster-store: {of: *pull, fields: [spec.secretStoreRef.kind], otherwise: spread-cluster-store, is: ClusterSecretStore}
  target: {of: *pull, fields: [spec.target.name], otherwise: spread-target, as: names}
  keys:
    of: *pull
    fields: ["spec.data[].remoteRef.key", "spec.dataFrom[].extract.key"]
    otherwise: spread-keys
    <<: &entries {part: property, store: sourceRef.storeRef, as: keys}

  # A ClusterExternalSecret holds the same, for each namespace that it selects.
  spread-store: {of: &spread [external-secrets.io/ClusterExternalSecret], fields: [spec.externalSecretSpec.secretStoreRef.name], as: names}
  spread-cluster-store: {of: *spread, fields: [spec.externalSecretSpec.secretStoreRef.kind], is: ClusterSecretStore}
  spread-target: {of: *spread, fields: [spec.externalSecretSpec.target.name, spec.externalSecretName], as: names}
  spread-keys:
    of: *spread
    fields: ["spec.externalSecretSpec.data[].remoteRef.key", "spec.externalSecretSpec.dataFrom[].extract.key"]
    <<: *entries
  spread-to: {of: *spread, fields: ["spec.namespaces[]"]}
  spread-by:
    of: [external-secrets.io/ClusterExternalSecret, external-secrets.io/ClusterPushSecret]
    fields: [spec.namespaceSelector, "spec.namespaceSelectors[]"]
    as: selectors
  finds:
    of: [external-secrets.io/ExternalSecret, external-secrets.io/ClusterExternalSecret]
    fields: ["spec.dataFrom[].find", "spec.externalSecretSpec.dataFrom[].find"]
    is: .+
  any: {default: "*", as: names}

  sends:
    of: &push [external-secrets.io/PushSecret, external-secrets.io/ClusterPushSecret]
    fields: [spec.selector.secret, spec.pushSecretSpec.selector.secret]
    is: .+
  # Where labels select the Secret, or dataTo derives the keys, no name is shown.
  sent: {of: *push, fields: [spec.selector.secret.name, spec.pushSecretSpec.selector.secret.name], default: "?", as: names}
  sent-keys:
    of: *push
    fields:
      - spec.data[].match.remoteRef.remoteKey
      - spec.dataTo[].remoteKey
      - spec.pushSecretSpec.data[].match.remoteRef.remoteKey
      - spec.pushSecretSpec.dataTo[].remoteKey
    part: property
    default: "?"
    as: keys
  sent-to:
    of: *push
    fields: ["spec.data[].metadata.spec.remoteNamespace", "spec.pushSecretSpec.data[].metadata.spec.remoteNamespace"]
    otherwise: remote-namespace
    as: names
  sent-through: {of: *push, fields: ["spec.secretStoreRefs[].name", "spec.pushSecretSpec.secretStoreRefs[].name"], part: kind, as: keys}
  selects-stores: {of: *push, fields: ["spec.secretStoreRefs[].labelSelector", "spec.pushSecretSpec.secretStoreRefs[].labelSelector"], is: .+}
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
  - &local
    <<: *shared
    each: external-secrets.io/SecretStore
    when: [kubernetes, this-cluster, "!kubeconfig", stores, watched, beside]
    fix: Give {object} a ServiceAccount that may get only the Secrets to be shared.
  # An address or a kubeconfig may be this cluster's under another name. A ServiceAccount's token always is this cluster's.
  - <<: *shared
    when: [kubernetes, &unmatched "!this-cluster | kubeconfig", cluster-stores, watched, *admitted]
    opens: "{object} serves a cluster's Secrets to that namespace"
    if: its server is this cluster
  - <<: *local
    when: [kubernetes, *unmatched, stores, watched, beside]
    opens: "{object} serves a cluster's Secrets to that namespace"
    if: its server is this cluster
  # A reference with no namespace is resolved in the ExternalSecret's, so each namespace may have a login of its own.
  - controller: controller
    each: external-secrets.io/ClusterSecretStore
    group: external-secrets.io
    kinds: [ExternalSecret]
    when: [*admitted, cluster-stores, watched]
    collects: true
    gives: stored
    if: the store's login for that namespace may read the same key, and no admission policy limits the keys
    opens: "{object} serves its keys to that namespace"
    fix: Give {object} conditions that list the namespaces which may use it, and give each team a store with a login of its own.
  # templateFrom takes any Secret of the namespace.
  - {controller: controller, group: external-secrets.io, kinds: [ExternalSecret], when: [watched], collects: true, gives: secrets}
  # A store's login names any Secret, key or account of the namespace, and the writer names the address.
  - &store {controller: controller, group: external-secrets.io, kinds: [SecretStore], when: [stores, watched], gives: secrets}
  - &tokens
    <<: *store
    gives: accounts
    needs: create serviceaccounts/token
    opens: External Secrets may request any ServiceAccount's token
    fix: Set the chart value rbac.serviceAccountTokenCreate=false, and grant the tokens that stores need one by one.
  # Some generators have the same logins.
  - <<: [&generator {group: generators.external-secrets.io, when: [watched], if: an ExternalSecret or a PushSecret uses the generator}, *store]
    kinds: [VaultDynamicSecret, Grafana, GitlabDeployToken]
    metBy: &used [{group: external-secrets.io, kinds: [ExternalSecret, PushSecret]}]
  - {<<: [*generator, *tokens], kinds: [VaultDynamicSecret, QuayAccessToken, CloudsmithAccessToken], metBy: *used}
  - {<<: [*generator, *store], kinds: [ClusterGenerator], clusterScoped: true}
  - {<<: [*generator, *store], kinds: [Webhook], if: "the Secret has the label external-secrets.io/type=webhook"}
  - &pushes
    <<: *store
    kinds: [PushSecret]
    when: [pushes, watched]
    if: the writer can read a store that the namespace may push to
  - &pushes-here
    <<: *pushes
    each: external-secrets.io/SecretStore
    when: [kubernetes, this-cluster, "!kubeconfig", stores, pushes, watched, beside]
    metBy:
      - {kinds: [Secret], verbs: [get, list, watch], in: remote-namespace}
      - {kinds: [Secret], verbs: [create], in: remote-namespace, account: account, accountIn: account-namespace}
    opens: "{object} writes Secrets to another namespace"
    fix: Take the right to create Secrets from the ServiceAccount of {object}, or let only those write PushSecrets who may read the Secrets beside them.
  - <<: *pushes-here
    each: external-secrets.io/ClusterSecretStore
    when: [kubernetes, this-cluster, "!kubeconfig", cluster-stores, pushes, watched, *admitted]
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
    each: external-secrets.io/ExternalSecret | external-secrets.io/ClusterExternalSecret
    join: {kind: external-secrets.io/SecretStore, name: store, cluster: cluster-store}
    when: [&outside "!kubernetes | !this-cluster | kubeconfig", *admitted, &placed beside | spread-to | spread-by]
    secret: target
    keys: keys
    opens: "{object} pulls the same key from the same store"
    fix: Give {object} a key of its own in the store, or remove it.
  - {<<: *entry, when: [finds, *outside, *admitted, *placed], keys: any, if: &found "the search of {object} finds it"}
  - &pulled
    <<: *entry
    when: [kubernetes, this-cluster, "!kubeconfig", *admitted, *placed]
    keys: ""
    from: keys
    fromIn: remote-namespace
    opens: "{object} pulls it"
    fix: Remove {object}, or give its namespace a Secret of its own.
  - {<<: *pulled, when: [kubernetes, *unmatched, *admitted, *placed], if: &here the store's server is this cluster}
  - {<<: *pulled, when: [finds, kubernetes, this-cluster, "!kubeconfig", *admitted, *placed], from: any, if: *found}
  - &sent-out
    controller: controller
    each: external-secrets.io/PushSecret | external-secrets.io/ClusterPushSecret
    join: {kind: external-secrets.io/SecretStore, name: sent-through}
    when: [sends, *outside, *admitted, *placed]
    secret: sent
    keys: sent-keys
    opens: "{object} pushes it to the same key of the same store"
    fix: Give {object} a key of its own in the store, or remove it.
  - {<<: *sent-out, join: &selected {kind: external-secrets.io/SecretStore, name: any}, when: [selects-stores, sends, *outside, *admitted, *placed]}
  - &sent
    <<: *sent-out
    when: [sends, kubernetes, this-cluster, "!kubeconfig", *admitted, *placed]
    keys: ""
    to: sent-keys
    toIn: sent-to
    opens: "{object} pushes it there"
    fix: Remove {object}, or give the other namespace a Secret of its own.
  - {<<: *sent, when: [sends, kubernetes, *unmatched, *admitted, *placed], if: *here}
  - {<<: *sent, join: *selected, when: [selects-stores, sends, kubernetes, *admitted, *placed]}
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

- name: a store of this cluster with no conditions
  runs: &stock [&controller {name: eso/external-secrets, image: external-secrets/external-secrets:v2.9.0}]
  may:
    - &reader sa:eso/reader get secrets prod
    - &pulls user:dev create externalsecrets.external-secrets.io dev
    - &collects user:dev get secrets dev
    - user:blind create externalsecrets.external-secrets.io test
  objects:
    - &store
      apiVersion: external-secrets.io/v1
      kind: ClusterSecretStore
      metadata: {name: shared}
      spec:
        provider: &kubernetes
          kubernetes: {remoteNamespace: prod, auth: &login {serviceAccount: {name: reader, namespace: eso}}}
  want:
    - user:dev indirect prod/* operator/external-secrets
    - user:blind conditional prod/* operator/external-secrets
    - user:blind conditional test/* operator/external-secrets

- name: conditions
  runs: *stock
  may:
    - *reader
    - user:named create externalsecrets.external-secrets.io dev
    - user:named get secrets dev
    - user:matched create externalsecrets.external-secrets.io eu-shop-2
    - user:matched get secrets eu-shop-2
    - user:selected create externalsecrets.external-secrets.io blue
    - user:selected get secrets blue
    - user:left-out create externalsecrets.external-secrets.io dev-2
    - user:left-out get secrets dev-2
  objects:
    - <<: *store
      spec:
        provider: *kubernetes
        conditions:
          - namespaces: [dev]
          - namespaceRegexes: [shop]
          - namespaceSelector: {matchLabels: {team: blue}}
  want:
    - user:named indirect prod/* operator/external-secrets
    - user:matched indirect prod/* operator/external-secrets
    - user:selected indirect prod/* operator/external-secrets

- name: the store's account decides
  runs: *stock
  may: [sa:eso/reader get secrets prod registry, sa:eso/reader get secrets test, *pulls, *collects]
  objects: [*store]
  want: [user:dev indirect prod/registry operator/external-secrets]

- name: a store at an address that may be this cluster's
  runs: *stock
  may: [*reader, *pulls, *collects]
  objects:
    - {<<: *store, spec: {provider: {kubernetes: {remoteNamespace: prod, auth: *login, server: {url: "https://edge.example.com"}}}}}
  want: [user:dev conditional prod/* operator/external-secrets]

- name: cluster stores are switched off
  runs: [{<<: *controller, args: [--enable-cluster-store-reconciler=false]}]
  may: [*reader, *pulls, *collects, user:stores create clustersecretstores.external-secrets.io]
  objects: [*store]

- name: unwatched
  runs: [{<<: *controller, args: [--namespace=prod]}]
  may: [*reader, *pulls, *collects, user:stores create secretstores.external-secrets.io dev]
  objects: [*store]

- name: a store of one namespace
  runs: *stock
  may:
    - sa:dev/reader get secrets prod
    - *pulls
    - *collects
    - user:test create externalsecrets.external-secrets.io test
    - user:test get secrets test
  objects:
    - <<: *store
      kind: SecretStore
      metadata: {name: local, namespace: dev}
      spec: {provider: {kubernetes: {remoteNamespace: prod, auth: {serviceAccount: {name: reader}}}}}
  want: [user:dev indirect prod/* operator/external-secrets]

- name: writing stores
  runs: *stock
  may:
    - sa:eso/external-secrets create serviceaccounts/token
    - &deployer sa:dev/deployer get secrets prod db
    - &stores user:stores create secretstores.external-secrets.io dev
    - user:cluster-stores create clustersecretstores.external-secrets.io
    - user:bound-locally create clustersecretstores.external-secrets.io dev
    - user:pusher create pushsecrets.external-secrets.io test
  want:
    - user:stores indirect dev/* operator/external-secrets
    - user:stores indirect prod/db operator/external-secrets,read
    - user:cluster-stores indirect */* operator/external-secrets
    - user:pusher conditional test/* operator/external-secrets

- name: the controller may request no token
  runs: *stock
  may: [sa:eso/external-secrets get secrets, *deployer, *stores]
  want: [user:stores indirect dev/* operator/external-secrets]

- name: copies of one key
  runs: *stock
  may:
    - user:whole get secrets whole
    - user:same-part get secrets same-part
    - user:other-key get secrets other-key
    - user:other-store get secrets other-store
  objects:
    - &vault {<<: *store, spec: {provider: {vault: {server: "https://vault.example.com"}}}}
    - &original
      apiVersion: external-secrets.io/v1
      kind: ExternalSecret
      metadata: {name: pull, namespace: prod}
      spec: &password
        secretStoreRef: &shared {kind: ClusterSecretStore, name: shared}
        target: {name: db}
        data: [{secretKey: value, remoteRef: {key: shop/db, property: password}}]
    - {<<: *original, metadata: {name: db, namespace: whole}, spec: {secretStoreRef: *shared, dataFrom: [{extract: {key: shop/db}}]}}
    - {<<: *original, metadata: {name: db, namespace: same-part}}
    - {<<: *original, metadata: {name: db, namespace: other-key}, spec: {secretStoreRef: *shared, dataFrom: [{extract: {key: shop/cache}}]}}
    - {<<: *original, metadata: {name: db, namespace: other-store}, spec: {<<: *password, secretStoreRef: {name: shared}}}
  want:
    - user:whole indirect prod/db read,operator/external-secrets
    - user:whole indirect same-part/db read,operator/external-secrets
    - user:same-part indirect prod/db read,operator/external-secrets
    - user:same-part indirect whole/db read,operator/external-secrets

- name: another property of the key
  runs: *stock
  may: [*collects]
  objects:
    - *vault
    - *original
    - {<<: *original, metadata: {name: db, namespace: dev}, spec: {<<: *password, data: [{secretKey: value, remoteRef: {key: shop/db, property: host}}]}}

- name: a copy that the store's conditions refuse
  runs: *stock
  may: [*collects]
  objects:
    - {<<: *store, spec: {provider: {vault: {}}, conditions: [{namespaces: [prod]}]}}
    - *original
    - &copy {<<: *original, metadata: {name: db, namespace: dev}}

- name: a copy from this cluster
  runs: *stock
  may: [*reader, *collects, user:other-secret get secrets dev cache]
  objects:
    - *store
    - {<<: *original, metadata: {name: copy, namespace: dev}, spec: {secretStoreRef: *shared, dataFrom: [{extract: {key: db}}]}}
  want: ["user:dev indirect prod/db read,operator/external-secrets"]

- name: protect follows a copy
  runs: *stock
  may: [*collects, user:other-secret get secrets dev cache]
  objects: [*vault, *original, *copy]
  settings: "protect: [{secrets: prod/db}]"
  findings: [user:dev protected-secret-access]

- name: a version whose templates read any Secret
  runs: &templates [{<<: *controller, image: "external-secrets/external-secrets:v1.1.1"}]
  may: [*pulls, *collects]
  want: ["user:dev indirect */* operator/external-secrets"]

- name: the same, where the controller may read one namespace alone
  runs: *templates
  may: [*pulls, *collects, sa:eso/external-secrets get secrets dev]

- name: a version that makes token Secrets
  runs: [{<<: *controller, image: "external-secrets/external-secrets:v2.4.0"}]
  may: [*pulls, *collects, sa:dev/deployer get secrets prod db]
  want: ["user:dev indirect prod/db operator/external-secrets,read"]

- name: a version that pushes any namespace's Secrets
  runs: [{<<: *controller, image: "external-secrets/external-secrets:v0.19.1"}]
  may: [user:dev create pushsecrets.external-secrets.io dev]
  want: ["user:dev conditional */* operator/external-secrets"]

- name: no controller in the input
  may: [*stores]
  want: [user:stores conditional dev/* operator/external-secrets]

- name: a token that is granted by name
  runs: *stock
  may:
    - sa:eso/external-secrets create serviceaccounts/token dev deployer
    - *deployer
    - sa:dev/another get secrets prod other
    - *stores
    - user:everywhere create secretstores.external-secrets.io
  want:
    - user:stores indirect dev/* operator/external-secrets
    - user:stores indirect prod/db operator/external-secrets,read
    - user:everywhere indirect */* operator/external-secrets

- name: generators
  runs: *stock
  may:
    - sa:eso/external-secrets create serviceaccounts/token dev
    - *deployer
    - user:dev create vaultdynamicsecrets.generators.external-secrets.io dev
    - user:dev create pushsecrets.external-secrets.io dev
    - user:unused create quayaccesstokens.generators.external-secrets.io dev
    - user:harmless create passwords.generators.external-secrets.io dev
  want:
    - user:dev indirect dev/* operator/external-secrets
    - user:dev indirect prod/db operator/external-secrets,read
    - user:unused conditional prod/db operator/external-secrets,read

- name: a shared store's keys
  runs: *stock
  may: [*pulls, *collects, user:reader get secrets dev]
  objects:
    - *vault
    - *original
    - {<<: *store, metadata: {name: own}, spec: {provider: {vault: {}}, conditions: [{namespaces: [prod]}]}}
    - {<<: *original, metadata: {name: own, namespace: prod}, spec: {secretStoreRef: {kind: ClusterSecretStore, name: own}, dataFrom: [{extract: {key: own}}]}}
  want: [user:dev conditional prod/db operator/external-secrets]

- name: an entry with a store of its own
  runs: *stock
  may: [*reader, *collects]
  objects:
    - *store
    - {<<: *vault, metadata: {name: vault}}
    - &from-vault
      <<: *original
      metadata: {name: cache, namespace: test}
      spec: {secretStoreRef: &vault-ref {kind: ClusterSecretStore, name: vault}, dataFrom: [{extract: {key: cache}}]}
    - {<<: *original, metadata: {name: same-key, namespace: test}, spec: {secretStoreRef: *vault-ref, dataFrom: [{extract: {key: db}}]}}
    - <<: *original
      metadata: {name: mixed, namespace: dev}
      spec:
        secretStoreRef: *vault-ref
        data:
          - {secretKey: a, remoteRef: {key: cache}}
          - {secretKey: b, remoteRef: {key: db, property: password}, sourceRef: {storeRef: *shared}}
  want:
    - user:dev indirect prod/db read,operator/external-secrets
    - user:dev indirect test/cache read,operator/external-secrets

- name: a search, and a key that is not shown
  runs: *stock
  may: [*reader, *collects, user:blue get secrets blue, user:test get secrets green]
  objects:
    - *store
    - {<<: *vault, metadata: {name: vault}}
    - *from-vault
    - {<<: *original, metadata: {name: all, namespace: dev}, spec: {secretStoreRef: *shared, dataFrom: [{find: {name: {regexp: db}}}]}}
    - {<<: *original, metadata: {name: one, namespace: blue}, spec: {secretStoreRef: *shared, dataFrom: [{extract: {key: "${KEY}"}}]}}
    - {<<: *original, metadata: {name: all, namespace: green}, spec: {secretStoreRef: *vault-ref, dataFrom: [{find: {path: shop}}]}}
  want:
    - user:dev conditional prod/* read,operator/external-secrets
    - user:blue conditional prod/* read,operator/external-secrets
    - user:test conditional test/cache read,operator/external-secrets

- name: a ClusterExternalSecret
  runs: *stock
  may: [*reader, *collects, user:blue get secrets blue copy, user:other-name get secrets blue db, user:test get secrets test]
  objects:
    - *store
    - apiVersion: external-secrets.io/v1
      kind: ClusterExternalSecret
      metadata: {name: db}
      spec:
        externalSecretName: copy
        namespaces: [dev]
        namespaceSelectors: [{matchLabels: {team: blue}}]
        externalSecretSpec: {secretStoreRef: *shared, dataFrom: [{extract: {key: db}}]}
  want:
    - user:dev indirect prod/db read,operator/external-secrets
    - user:blue indirect prod/db read,operator/external-secrets

- name: a PushSecret's copies
  runs: *stock
  may: [user:dev get secrets dev copy, user:other-name get secrets dev db, user:labelled get secrets dev labelled, user:test get secrets test]
  objects:
    - &to-dev
      <<: *store
      kind: SecretStore
      metadata: {name: to-dev, namespace: prod}
      spec: {provider: {kubernetes: {remoteNamespace: dev, auth: {serviceAccount: {name: pusher}}}}}
    - &push
      apiVersion: external-secrets.io/v1alpha1
      kind: PushSecret
      metadata: {name: push, namespace: prod}
      spec: {secretStoreRefs: [{name: to-dev}], selector: {secret: {name: db}}, data: [{match: {remoteRef: {remoteKey: copy}}}]}
    - <<: *push
      metadata: {name: labelled, namespace: prod}
      spec: {secretStoreRefs: [{name: to-dev}], selector: {secret: {selector: {matchLabels: {a: b}}}}, data: [{match: {remoteRef: {remoteKey: labelled}}}]}
    - {<<: *vault, metadata: {name: vault}}
    - *from-vault
    - <<: *push
      metadata: {name: out, namespace: prod}
      spec: {secretStoreRefs: [*vault-ref], selector: {secret: {name: sessions}}, data: [{match: {remoteRef: {remoteKey: cache}}}]}
  want:
    - user:dev indirect prod/db read,operator/external-secrets
    - user:labelled conditional prod/* read,operator/external-secrets
    - user:labelled conditional test/cache read,operator/external-secrets,operator/external-secrets
    - user:test indirect prod/sessions read,operator/external-secrets

- name: pushing to a namespace that one reads
  runs: *stock
  may:
    - sa:prod/pusher create secrets dev
    - &pushes user:dev create pushsecrets.external-secrets.io prod
    - *collects
    - user:blind create pushsecrets.external-secrets.io prod
  objects: [*to-dev]
  want:
    - user:dev indirect prod/* operator/external-secrets
    - user:blind conditional prod/* operator/external-secrets

- name: the store's account may not write there
  runs: *stock
  may: [sa:prod/pusher get secrets dev, *pushes, *collects]
  objects: [*to-dev]
  want: [user:dev conditional prod/* operator/external-secrets]

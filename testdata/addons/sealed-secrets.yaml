- name: a cluster-wide ciphertext
  runs: &stock [&controller {name: tools/sealed-secrets, image: bitnami/sealed-secrets-controller:0.39.0}]
  may: &writers
    - user:dev create sealedsecrets.bitnami.com dev
    - user:dev get secrets dev
    - user:dev get sealedsecrets.bitnami.com prod db
    - user:no-ciphertext create sealedsecrets.bitnami.com dev
    - user:no-ciphertext get secrets dev
    - user:no-ciphertext get sealedsecrets.bitnami.com prod another
    - user:looker list sealedsecrets.bitnami.com
    - user:looker get secrets dev
  objects:
    - &wide
      apiVersion: bitnami.com/v1alpha1
      kind: SealedSecret
      metadata: {name: db, namespace: prod, annotations: {sealedsecrets.bitnami.com/cluster-wide: "true"}}
  want: &opened
    - user:dev indirect prod/db operator/sealed-secrets
    - user:no-ciphertext conditional prod/db operator/sealed-secrets

- name: the strict scope
  runs: *stock
  may: *writers
  objects: [&strict {<<: *wide, metadata: {name: db, namespace: prod}}]

- name: a version that widens the strict scope
  runs: [{<<: *controller, image: "bitnami/sealed-secrets-controller:0.35.0"}]
  may: *writers
  objects: [*strict]
  want:
    - user:dev conditional prod/db operator/sealed-secrets
    - user:no-ciphertext conditional prod/db operator/sealed-secrets

- name: a namespace-wide ciphertext
  runs: *stock
  may: [user:dev create sealedsecrets.bitnami.com dev, user:neighbour create sealedsecrets.bitnami.com prod]
  objects: [{<<: *wide, metadata: {name: db, namespace: prod, annotations: {sealedsecrets.bitnami.com/namespace-wide: "true"}}}]
  want: [user:neighbour conditional prod/db operator/sealed-secrets]

- name: unwatched
  runs: [{<<: *controller, args: [--additional-namespaces=prod]}]
  may: *writers
  objects: [*wide]

- name: watched by name
  runs: [{<<: *controller, args: [--all-namespaces=false, "--additional-namespaces=prod,dev"]}]
  may: *writers
  objects: [*wide]
  want: *opened

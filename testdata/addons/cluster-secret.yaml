- name: stock
  runs: &stock [{name: tools/controller, image: quay.io/clustersecret/clustersecret:0.0.14}]
  may:
    - user:cluster create clustersecrets.clustersecret.io
    - user:bound-locally create clustersecrets.clustersecret.io dev
    - user:collects create clustersecrets.clustersecret.io
    - user:collects get secrets dev
  want:
    - user:cluster conditional */* operator/cluster-secret
    - user:collects indirect */* operator/cluster-secret

- name: patterns match at the start of a name
  runs: *stock
  may: &readers [user:dev get secrets dev, user:dev-2 get secrets dev-2, user:my-dev get secrets my-dev, user:other get secrets dev other]
  objects:
    - &copier
      apiVersion: clustersecret.io/v1
      kind: ClusterSecret
      metadata: {name: shared}
      matchNamespace: [dev]
      data: {valueFrom: {secretKeyRef: {name: db, namespace: prod}}}
  want:
    - &dev user:dev indirect prod/db read,operator/cluster-secret
    - user:dev-2 indirect prod/db read,operator/cluster-secret

- name: every namespace that is not avoided
  runs: *stock
  may: *readers
  objects: [{<<: *copier, matchNamespace: null, avoidNamespaces: [dev-]}]
  want: [*dev, "user:my-dev indirect prod/db read,operator/cluster-secret"]

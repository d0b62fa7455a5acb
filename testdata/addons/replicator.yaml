- name: pulling
  runs: &stock [&controller {name: tools/replicator, image: quay.io/mittwald/kubernetes-replicator:v2.12.0}]
  may: &writers ["user:dev create,get secrets dev", "user:dev-2 create,get secrets dev-2"]
  objects: &originals
    - &listed
      apiVersion: v1
      kind: Secret
      metadata:
        name: db
        namespace: prod
        annotations:
          replicator.v1.mittwald.de/replication-allowed: "true"
          replicator.v1.mittwald.de/replication-allowed-namespaces: "test,d.v"
    # Unlike Reflector, it takes a missing list for no namespace.
    - &unlisted
      <<: *listed
      metadata: {name: unlisted, namespace: prod, annotations: {replicator.v1.mittwald.de/replication-allowed: "true"}}
  want: [user:dev indirect prod/db operator/replicator]

- name: only the outer ends of alternatives are anchored
  runs: *stock
  may: *writers
  objects:
    - <<: *listed
      metadata:
        name: db
        namespace: prod
        annotations: {replicator.v1.mittwald.de/replication-allowed: "true", replicator.v1.mittwald.de/replication-allowed-namespaces: dev-|test}
  want: [user:dev-2 indirect prod/db operator/replicator]

- name: an empty selector pushes everywhere
  runs: *stock
  may: [user:dev get secrets dev]
  objects: [{<<: *listed, metadata: {name: db, namespace: prod, annotations: {replicator.v1.mittwald.de/replicate-to-matching: ""}}}]
  want: ["user:dev indirect prod/db read,operator/replicator"]

- name: excluding a namespace stops no pull
  runs: &excluding [{<<: *controller, args: [-exclude-namespaces=^de]}]
  may: *writers
  objects: *originals
  want: [user:dev indirect prod/db operator/replicator]

- name: everything is allowed
  runs: [{<<: *controller, args: [-allow-all]}]
  may: [user:dev create secrets dev, user:dev get secrets dev, user:reader get secrets dev]
  want: [user:dev indirect */* operator/replicator]

- name: Secrets are switched off
  runs: [{<<: *controller, args: [-allow-all, -replicate-secrets=false]}]
  may: *writers
  objects: *originals

- name: pushing
  runs: *stock
  may: &readers [user:dev get secrets dev, user:dev-2 get secrets dev-2, user:blue get secrets blue]
  objects: &pushed
    - {<<: *listed, metadata: {name: db, namespace: prod, annotations: {replicator.v1.mittwald.de/replicate-to: dev}}}
    - {<<: *listed, metadata: {name: cache, namespace: prod, annotations: {replicator.v1.mittwald.de/replicate-to-matching: team=blue}}}
  want:
    - user:dev indirect prod/db read,operator/replicator
    - user:blue indirect prod/cache read,operator/replicator

- name: excluding a namespace stops a push
  runs: *excluding
  may: *readers
  objects: *pushed
  want: ["user:blue indirect prod/cache read,operator/replicator"]

- name: copies that exist
  runs: *stock
  may:
    - user:allowed get secrets dev allowed
    - user:refused get secrets dev refused
    - user:filled get secrets dev filled
  objects:
    - *listed
    - *unlisted
    - {<<: *listed, metadata: {name: allowed, namespace: dev, annotations: {replicator.v1.mittwald.de/replicate-from: prod/db}}}
    - {<<: *listed, metadata: {name: refused, namespace: dev, annotations: {replicator.v1.mittwald.de/replicate-from: prod/unlisted}}}
    - <<: *listed
      metadata:
        name: filled
        namespace: dev
        annotations: {replicator.v1.mittwald.de/replicate-from: prod/unlisted, replicator.v1.mittwald.de/replicated-from-version: "41"}
  want:
    - user:allowed indirect prod/db read,operator/replicator
    - user:filled indirect prod/unlisted read,operator/replicator

- name: protect follows a copy
  runs: *stock
  may: *readers
  objects: *pushed
  settings: "protect: [{secrets: prod/db}]"
  findings: [user:dev protected-secret-access, user:blue indirect-secret-access]

- name: copies of Roles and bindings
  runs: *stock
  may: &binders
    - &holds sa:tools/replicator get secrets prod
    - sa:tools/replicator create,update rolebindings.rbac.authorization.k8s.io
    - sa:tools/replicator create,update roles.rbac.authorization.k8s.io
    - user:admin create rolebindings.rbac.authorization.k8s.io dev
    - user:admin create roles.rbac.authorization.k8s.io dev
    - user:admin get secrets dev
    - &binds user:binds create rolebindings.rbac.authorization.k8s.io dev
  want:
    - user:admin indirect prod/* operator/replicator,read
    - user:binds conditional prod/* operator/replicator,read

- name: Roles and bindings are switched off
  runs: [{<<: *controller, args: [-replicate-roles=false, -replicate-role-bindings=false]}]
  may: *binders

- name: it may create no binding
  runs: *stock
  may: [*holds, *binds]

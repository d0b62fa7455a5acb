- name: pulling
  runs: &stock [&controller {name: tools/reflector, image: emberstack/kubernetes-reflector:9.1.0}]
  may: &writers
    - user:dev create,get secrets dev
    - user:dev-2 create,get secrets dev-2
    - user:blue create,get secrets blue
    - user:reader get secrets dev
  objects:
    - &listed
      apiVersion: v1
      kind: Secret
      metadata:
        name: db
        namespace: prod
        annotations: &for-dev
          reflector.v1.k8s.emberstack.com/reflection-allowed: "true"
          reflector.v1.k8s.emberstack.com/reflection-allowed-namespaces: "test,d.v"
    - <<: *listed
      metadata:
        name: selected
        namespace: prod
        annotations:
          reflector.v1.k8s.emberstack.com/reflection-allowed: "true"
          reflector.v1.k8s.emberstack.com/reflection-allowed-namespaces-selector: team in (blue,green)
    - &refused
      <<: *listed
      metadata: {name: refused, namespace: prod, annotations: {reflector.v1.k8s.emberstack.com/reflection-allowed: "false"}}
  want:
    - user:dev indirect prod/db operator/reflector
    - user:blue indirect prod/selected operator/reflector

- name: no list means every namespace that is watched
  runs: [{<<: *controller, env: {ES_Reflector__Watcher__ExcludedNamespaces: "dev*"}}]
  may: *writers
  objects:
    - {<<: *listed, metadata: {name: db, namespace: prod, annotations: {reflector.v1.k8s.emberstack.com/reflection-allowed: "true"}}}
  want: [user:blue indirect prod/db operator/reflector]

- name: pushing
  runs: *stock
  may: &readers [user:dev get secrets dev, user:test get secrets test, user:blue get secrets blue]
  objects:
    - &pushed
      <<: *listed
      metadata:
        name: db
        namespace: prod
        annotations:
          <<: *for-dev
          reflector.v1.k8s.emberstack.com/reflection-auto-enabled: "true"
          reflector.v1.k8s.emberstack.com/reflection-auto-namespaces: dev,blue
  want: ["user:dev indirect prod/db read,operator/reflector"]

- name: copies that exist
  runs: *stock
  may:
    - user:allowed get secrets dev allowed
    - user:refused get secrets dev refused
    - user:filled get secrets dev filled
    - user:unseen get secrets dev unseen
  objects:
    - *listed
    - *refused
    - {<<: *listed, metadata: {name: allowed, namespace: dev, annotations: {reflector.v1.k8s.emberstack.com/reflects: prod/db}}}
    - {<<: *listed, metadata: {name: refused, namespace: dev, annotations: {reflector.v1.k8s.emberstack.com/reflects: prod/refused}}}
    - {<<: *listed, metadata: {name: unseen, namespace: dev, annotations: {reflector.v1.k8s.emberstack.com/reflects: prod/unseen}}}
    - <<: *listed
      metadata:
        name: filled
        namespace: dev
        annotations: {reflector.v1.k8s.emberstack.com/reflects: prod/refused, reflector.v1.k8s.emberstack.com/reflected-version: "41"}
  want:
    - user:allowed indirect prod/db read,operator/reflector
    - user:filled indirect prod/refused read,operator/reflector
    - user:unseen conditional prod/unseen read,operator/reflector

- name: protect follows a copy
  runs: *stock
  may: *readers
  objects: [*pushed]
  settings: "protect: [{secrets: prod/db}]"
  findings: [user:dev protected-secret-access]

- name: a lookahead, and a pattern that does not compile
  runs: *stock
  may: ["user:dev create,get secrets dev", "user:blue create,get secrets blue"]
  objects:
    - {<<: *listed, metadata: {name: db, namespace: prod, annotations: {<<: *for-dev, reflector.v1.k8s.emberstack.com/reflection-allowed-namespaces: "(?!blue).*"}}}
    - {<<: *listed, metadata: {name: odd, namespace: prod, annotations: {<<: *for-dev, reflector.v1.k8s.emberstack.com/reflection-allowed-namespaces: "dev,(blue"}}}
  want:
    - user:dev indirect prod/db operator/reflector
    - user:dev indirect prod/odd operator/reflector
    - user:blue conditional prod/odd operator/reflector

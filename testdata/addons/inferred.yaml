- name: the reconciler's rights bound a pod route
  runs: &operator [{name: ops/trainer, image: registry.example/trainer:1}]
  objects:
    - &pods
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: runs.ml.example.com}
      spec:
        group: ml.example.com
        scope: Namespaced
        names: {kind: Run, plural: runs}
        versions: &versions
          - name: v1
            schema:
              openAPIV3Schema:
                properties:
                  spec:
                    properties:
                      serviceAccountName: {type: string}
                      containers: {items: {properties: {image: {type: string}, args: {}}}}
  may:
    - sa:ops/trainer watch runs.ml.example.com
    - sa:ops/trainer update runs.ml.example.com/status
    - sa:ops/trainer create jobs.batch dev
    - sa:dev/exporter get secrets prod db
    - user:dev create runs.ml.example.com dev
    - user:prod create runs.ml.example.com prod
    - user:viewer get,list runs.ml.example.com
  want: [user:dev indirect dev/* operator/ml.example.com, "user:dev indirect prod/db operator/ml.example.com,read"]
- name: an account that only watches the kind closes nothing
  runs: *operator
  objects: [*pods]
  may:
    - sa:ops/trainer watch runs.ml.example.com
    - user:dev create runs.ml.example.com dev
  want: [user:dev conditional dev/* operator/ml.example.com]
- name: an account that nothing runs as is no reconciler
  objects: [*pods]
  may:
    - sa:ops/trainer watch runs.ml.example.com
    - sa:ops/trainer update runs.ml.example.com/status
    - sa:ops/trainer create pods
    - user:dev create runs.ml.example.com dev
  want: [user:dev conditional dev/* operator/ml.example.com]
- name: a reconciler that makes no pods and reads no Secrets
  runs: *operator
  objects: [*pods]
  may:
    - sa:ops/trainer watch runs.ml.example.com
    - sa:ops/trainer update runs.ml.example.com/status
    - user:dev create runs.ml.example.com dev
  want: []
- name: a kind with no schema is as open as its reconciler's rights
  runs: *operator
  may:
    - sa:ops/trainer watch runs.ml.example.com
    - sa:ops/trainer patch runs.ml.example.com/finalizers
    - sa:ops/trainer get secrets dev
    - user:dev create runs.ml.example.com dev
    - user:prod create runs.ml.example.com prod
  want: [user:dev conditional dev/* operator/ml.example.com]
- name: a reference with a namespace leads to what the reconciler may read
  runs: *operator
  objects:
    - apiVersion: ml.example.com/v1
      kind: Run
      metadata: {name: nightly, namespace: dev}
      spec: {tokenSecretRef: {name: token, namespace: dev}}
  may:
    - sa:ops/trainer watch runs.ml.example.com
    - sa:ops/trainer get secrets prod
    - user:dev create runs.ml.example.com dev
  want: [user:dev conditional dev/* operator/ml.example.com, user:dev conditional prod/* operator/ml.example.com]
- name: a data file wins
  runs: [{name: kafka/operator, image: quay.io/strimzi/operator:0.47.0, args: [cluster_operator_run.sh]}]
  objects:
    - apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: kafkaconnects.kafka.strimzi.io}
      spec: {group: kafka.strimzi.io, names: {kind: KafkaConnect, plural: kafkaconnects}, versions: *versions}
  may:
    - sa:kafka/operator watch kafkaconnects.kafka.strimzi.io
    - sa:kafka/operator update kafkaconnects.kafka.strimzi.io/status
    - sa:kafka/operator create pods
    - sa:dev/exporter get secrets prod db
    - user:dev create kafkaconnects.kafka.strimzi.io dev
  want: [user:dev indirect dev/* operator/strimzi]

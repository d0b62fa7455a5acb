- name: the writer picks volumes and no account
  runs:
    - &operator
      name: kafka/operator
      image: quay.io/strimzi/operator:0.47.0
      args: [/opt/strimzi/bin/cluster_operator_run.sh]
      env: {STRIMZI_NAMESPACE: "kafka,dev"}
  may:
    - sa:dev/deployer get secrets prod db
    - user:dev create kafkaconnects.kafka.strimzi.io dev
    - user:topics create kafkatopics.kafka.strimzi.io dev
    - user:unwatched create kafkaconnects.kafka.strimzi.io test
  want: [user:dev indirect dev/* operator/strimzi]

- name: an old version lets a Kafka watch where the operator does
  runs: [{<<: *operator, env: {STRIMZI_NAMESPACE: "dev,prod"}}]
  may: &kafkas [user:dev create kafkas.kafka.strimzi.io dev]
  want: &crossing [&own user:dev indirect dev/* operator/strimzi, user:dev indirect prod/* operator/strimzi]

- name: 1.0.1 does not
  runs: [&fixed {<<: *operator, image: "strimzi/operator:1.0.1", env: {STRIMZI_NAMESPACE: "dev,prod"}}]
  may: *kafkas
  want: [*own]

- name: unless it is told to
  runs: [{<<: *fixed, env: {STRIMZI_NAMESPACE: "dev,prod", STRIMZI_ENTITY_OPERATOR_WATCHED_NAMESPACE_ENABLED: "true"}}]
  may: *kafkas
  want: *crossing

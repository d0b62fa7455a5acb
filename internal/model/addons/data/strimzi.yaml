name: strimzi
title: Strimzi
docs: https://strimzi.io/docs/operators/latest/deploying
narrow: watchAnyNamespace=false with watchNamespaces
controllers:
  - {name: cluster-operator, images: [strimzi/operator], command: cluster_operator_run.sh}
settings:
  watched: {env: STRIMZI_NAMESPACE, default: "*"}
  # CVE-2026-55225
  crosses-always: {versions: "<1.0.1"}
  crosses: {env: STRIMZI_ENTITY_OPERATOR_WATCHED_NAMESPACE_ENABLED, is: "(?i)true"}
routes:
  # The writer picks the image and the volumes of the pods, and not their account.
  - group: kafka.strimzi.io
    kinds: [Kafka, KafkaNodePool, KafkaConnect, KafkaMirrorMaker2, KafkaBridge]
    when: [watched]
    gives: secrets
    byPod: true
  # The operator gives a Kafka's entity operator the Secrets of its watchedNamespace, wherever it has rights itself.
  - &crossing
    group: kafka.strimzi.io
    kinds: [Kafka]
    when: [crosses-always, watched]
    gives: secrets
    at: watched
    opens: this version of Strimzi lets a Kafka watch another namespace
    fix: Upgrade Strimzi to 1.0.1 or later.
  - <<: *crossing
    when: [crosses, watched]
    opens: Strimzi is set to let a Kafka watch another namespace
    fix: Start Strimzi without STRIMZI_ENTITY_OPERATOR_WATCHED_NAMESPACE_ENABLED.
stock:
  - accounts: [strimzi-cluster-operator]
    bindings: {strimzi-cluster-operator*: strimzi-*}
    routes: [pod-create]
secrets:
  marks: [strimzi.io/cluster]
  rotate: Annotate the Secret of a CA's key with strimzi.io/force-replace=true. The certificates that it signed are then issued again.
  rotations:
    - {of: [kafka.strimzi.io/Kafka]}
    - {of: [kafka.strimzi.io/KafkaUser], says: "Delete the Secret, and the operator makes new credentials. An old certificate holds until the clients CA is replaced."}

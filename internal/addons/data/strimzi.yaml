name: strimzi
title: Strimzi
docs: https://strimzi.io/docs/operators/latest/deploying
narrow: watchAnyNamespace=false with watchNamespaces
controllers:
  - {name: cluster-operator, images: [strimzi/operator], command: cluster_operator_run.sh}
settings:
  watched: {env: STRIMZI_NAMESPACE, default: "*"}
routes:
  # The writer picks the image and the volumes of the pods, and not their account.
  - group: kafka.strimzi.io
    kinds: [Kafka, KafkaNodePool, KafkaConnect, KafkaMirrorMaker2, KafkaBridge]
    when: [watched]
    gives: secrets
stock:
  - {accounts: [strimzi-cluster-operator], bindings: {strimzi-cluster-operator*: strimzi-*}}
secrets:
  marks: [strimzi.io/cluster]
  rotate: Annotate a certificate's Secret with strimzi.io/force-renew, or a CA key's with strimzi.io/force-replace.

- name: the writer picks volumes and no account
  runs:
    - name: kafka/operator
      image: quay.io/strimzi/operator:0.47.0
      args: [/opt/strimzi/bin/cluster_operator_run.sh]
      env: {STRIMZI_NAMESPACE: "kafka,dev"}
  may:
    - sa:dev/deployer get secrets prod db
    - user:dev create kafkaconnects.kafka.strimzi.io dev
    - user:topics create kafkatopics.kafka.strimzi.io dev
    - user:unwatched create kafkaconnects.kafka.strimzi.io test
  want: [user:dev indirect dev/* operator/strimzi]

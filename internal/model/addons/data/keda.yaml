name: keda
title: KEDA
docs: https://keda.sh/docs/latest/operate/cluster/#restrict-secret-access
narrow: permissions.operator.restrict.secret=true with rbac.enabledCustomScaledRefKinds=false, or watchNamespace
controllers:
  - {name: operator, images: [kedacore/keda]}
  - {name: other, images: [kedacore/keda-metrics-apiserver, kedacore/keda-admission-webhooks]}
settings:
  watched: {env: WATCH_NAMESPACE, default: "*"}
  restricted: {env: KEDA_RESTRICT_SECRET_ACCESS, is: "(?i)true"}
  cluster-namespace: {env: KEDA_CLUSTER_OBJECT_NAMESPACE, default: "{home}"}
routes:
  - {controller: operator, group: keda.sh, kinds: [ScaledJob], when: [watched], gives: pods}
  - &login
    controller: operator
    group: keda.sh
    kinds: [TriggerAuthentication]
    when: [watched, "!restricted"]
    gives: secrets
    if: a ScaledObject sends it to an address of the writer's
  - {<<: *login, when: [watched, restricted], at: cluster-namespace, opens: KEDA runs with KEDA_RESTRICT_SECRET_ACCESS}
  - {<<: *login, kinds: [ClusterTriggerAuthentication], clusterScoped: true, when: [], at: cluster-namespace}
stock:
  - accounts: [keda-operator, keda-metrics-server, keda-webhook]
    bindings: {keda-*: keda-*}
    routes: [pod-create, admission, node-proxy]
secrets:
  names: [kedaorg-certs]

name: datadog
title: Datadog
docs: https://github.com/DataDog/helm-charts/tree/main/charts/datadog
narrow: datadog.kubeStateMetricsCore.collectSecretMetrics=false
controllers:
  - {name: cluster-agent, images: ["*datadog*/cluster-agent"]}
  - {name: agent, images: ["*datadog*/agent"]}
stock:
  - accounts: ["*datadog", "*datadog-agent", "*datadog*-cluster-checks*"]
    bindings: &bindings {"*datadog*": "*datadog*"}
    routes: [read, node-proxy, operator]
  - accounts: ["*datadog*-cluster-agent"]
    bindings: *bindings
    routes: [workload-edit, admission]

name: prometheus-operator
title: the Prometheus operator
docs: https://prometheus-operator.dev/docs/platform/rbac/
controllers:
  - {name: operator, images: [prometheus-operator/prometheus-operator, "*-prometheus-operator"]}
settings:
  watched: {flag: --namespaces, addsUp: true, default: "*"}
  denied: {flag: --deny-namespaces, addsUp: true}
  # Where one of these is set, it counts in place of the two above.
  prometheuses: {flag: --prometheus-instance-namespaces, addsUp: true}
  alertmanagers: {flag: --alertmanager-instance-namespaces, addsUp: true}
  rulers: {flag: --thanos-ruler-instance-namespaces, addsUp: true}
  configs: {flag: --alertmanager-config-namespaces, addsUp: true}

  account: {of: &instance [monitoring.coreos.com/Prometheus, monitoring.coreos.com/PrometheusAgent], fields: [spec.serviceAccountName], default: default, as: names}
  denies-files: {of: *instance, fields: [spec.arbitraryFSAccessThroughSMs.deny], is: "true"}
  takes-service-monitors: {of: *instance, fields: [spec.serviceMonitorSelector], is: .+}
  takes-pod-monitors: {of: *instance, fields: [spec.podMonitorSelector], is: .+}
  takes-probes: {of: *instance, fields: [spec.probeSelector], is: .+}
  takes-scrape-configs: {of: *instance, fields: [spec.scrapeConfigSelector], is: .+}
  service-monitors: {of: *instance, fields: [spec.serviceMonitorNamespaceSelector], as: selectors}
  pod-monitors: {of: *instance, fields: [spec.podMonitorNamespaceSelector], as: selectors}
  probes: {of: *instance, fields: [spec.probeNamespaceSelector], as: selectors}
  scrape-configs: {of: *instance, fields: [spec.scrapeConfigNamespaceSelector], as: selectors}
routes:
  - &pods
    group: monitoring.coreos.com
    kinds: [Prometheus, PrometheusAgent]
    when: [prometheuses | empty, prometheuses | watched, "prometheuses | !denied"]
    gives: pods
  - {<<: *pods, kinds: [Alertmanager], when: [alertmanagers | empty, alertmanagers | watched, "alertmanagers | !denied"]}
  - {<<: *pods, kinds: [ThanosRuler], when: [rulers | empty, rulers | watched, "rulers | !denied"]}
  # A monitor names a Secret's key as its login, and the target to send it to. With no selector, an instance takes those beside it.
  - &monitor
    each: &instances monitoring.coreos.com/Prometheus | monitoring.coreos.com/PrometheusAgent
    group: monitoring.coreos.com
    kinds: [ServiceMonitor]
    when: [watched, "!denied", takes-service-monitors, service-monitors | empty, service-monitors | beside]
    gives: secrets
    opens: "{object} takes monitors from that namespace"
  - {<<: *monitor, kinds: [PodMonitor], when: [watched, "!denied", takes-pod-monitors, pod-monitors | empty, pod-monitors | beside]}
  - {<<: *monitor, kinds: [Probe], when: [watched, "!denied", takes-probes, probes | empty, probes | beside]}
  - {<<: *monitor, kinds: [ScrapeConfig], when: [watched, "!denied", takes-scrape-configs, scrape-configs | empty, scrape-configs | beside]}
  - <<: *monitor
    when: [watched, "!denied", takes-service-monitors, service-monitors | empty, service-monitors | beside, "!denies-files"]
    gives: account
    account: account
    opens: "{object} lets a ServiceMonitor send the files of its pod"
    fix: Set spec.arbitraryFSAccessThroughSMs.deny to true in {object}.
  - &unseen
    group: monitoring.coreos.com
    kinds: [ServiceMonitor, PodMonitor, Probe, ScrapeConfig]
    unless: {kind: *instances}
    when: [watched, "!denied"]
    gives: secrets
    if: an instance selects the resource
  - {<<: *unseen, kinds: [AlertmanagerConfig], unless: {}, when: [configs | empty, configs | watched, "configs | !denied"]}
stock:
  - accounts: ["*prometheus-operator", "*-operator"]
    bindings: {"*prom*-operator": "*prom*-operator"}
    routes: [pod-create]
  - accounts: ["*prom*-admission"]
    images: [kube-webhook-certgen]
    local: true
    bindings: {"*-admission": "*-admission"}
    routes: [read, token-secret, admission]
secrets:
  rotate: Rotate the Secrets that its resources name. Those that it generates hold copies, and follow.
  rotations: [{of: [monitoring.coreos.com/Prometheus, monitoring.coreos.com/PrometheusAgent, monitoring.coreos.com/Alertmanager, monitoring.coreos.com/ThanosRuler]}]

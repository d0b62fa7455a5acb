- name: instances are pods
  runs: &stock [&operator {name: monitoring/operator, image: quay.io/prometheus-operator/prometheus-operator:v0.85.0}]
  may: &instances
    - user:prometheus create prometheuses.monitoring.coreos.com dev
    - user:alertmanager create alertmanagers.monitoring.coreos.com dev
    - user:rules create prometheusrules.monitoring.coreos.com dev
  want:
    - user:prometheus indirect dev/* operator/prometheus-operator
    - user:alertmanager indirect dev/* operator/prometheus-operator

- name: instances of one kind are confined
  runs: [{<<: *operator, args: [--prometheus-instance-namespaces=monitoring]}]
  may: *instances
  want: [user:alertmanager indirect dev/* operator/prometheus-operator]

- name: a denied namespace
  runs: [{<<: *operator, args: ["--deny-namespaces=test,dev"]}]
  may: *instances

- name: a list for one kind wins over a denial
  runs: [{<<: *operator, args: [--deny-namespaces=dev, --prometheus-instance-namespaces=dev]}]
  may: *instances
  want: [user:prometheus indirect dev/* operator/prometheus-operator]

- name: repeated flags add up
  runs: [{<<: *operator, args: [--namespaces=dev, --namespaces=test, --alertmanager-config-namespaces=prod]}]
  may:
    - user:prometheus create prometheuses.monitoring.coreos.com dev
    - user:listed create alertmanagerconfigs.monitoring.coreos.com prod
    - user:unlisted create alertmanagerconfigs.monitoring.coreos.com dev
  want: [user:prometheus indirect dev/* operator/prometheus-operator, user:listed conditional prod/* operator/prometheus-operator]

- name: monitors of every namespace
  runs: *stock
  may: &monitors
    - sa:monitoring/prometheus get secrets prod db
    - user:dev create servicemonitors.monitoring.coreos.com dev
    - user:blue create servicemonitors.monitoring.coreos.com blue
    - user:pods create podmonitors.monitoring.coreos.com dev
    - user:beside create podmonitors.monitoring.coreos.com monitoring
    - user:probes create probes.monitoring.coreos.com monitoring
  objects:
    - &instance
      apiVersion: monitoring.coreos.com/v1
      kind: Prometheus
      metadata: {name: main, namespace: monitoring}
      spec: {serviceAccountName: prometheus, serviceMonitorSelector: {}, serviceMonitorNamespaceSelector: {}, podMonitorSelector: {}}
  want:
    - user:dev indirect dev/* operator/prometheus-operator
    - user:dev indirect prod/db operator/prometheus-operator,read
    - user:blue indirect blue/* operator/prometheus-operator
    - user:blue indirect prod/db operator/prometheus-operator,read
    - user:beside indirect monitoring/* operator/prometheus-operator

- name: selected namespaces and no files
  runs: *stock
  may: *monitors
  objects:
    - <<: *instance
      spec:
        serviceAccountName: prometheus
        arbitraryFSAccessThroughSMs: {deny: true}
        serviceMonitorSelector: {}
        serviceMonitorNamespaceSelector: {matchLabels: {team: blue}}
  want: [user:blue indirect blue/* operator/prometheus-operator]

- name: no instance in the input
  runs: *stock
  may: [user:dev create servicemonitors.monitoring.coreos.com dev]
  want: [user:dev conditional dev/* operator/prometheus-operator]

- name: an agent takes monitors beside a Prometheus that does not
  runs: [{name: monitoring/operator, image: "prometheus-operator/prometheus-operator:v0.93.0"}]
  may: [sa:monitoring/scraper get secrets prod db, user:dev create servicemonitors.monitoring.coreos.com dev]
  objects:
    - {apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {name: own, namespace: monitoring}, spec: {serviceMonitorSelector: {}}}
    - apiVersion: monitoring.coreos.com/v1alpha1
      kind: PrometheusAgent
      metadata: {name: agent, namespace: monitoring}
      spec: {serviceAccountName: scraper, serviceMonitorSelector: {}, serviceMonitorNamespaceSelector: {}}
  want:
    - user:dev indirect dev/* operator/prometheus-operator
    - user:dev indirect prod/db operator/prometheus-operator,read

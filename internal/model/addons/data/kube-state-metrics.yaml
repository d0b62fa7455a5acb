name: kube-state-metrics
title: kube-state-metrics
docs: https://github.com/kubernetes/kube-state-metrics
narrow: collectorsExclude=[secrets]
controllers:
  - {name: exporter, images: [kube-state-metrics]}
stock:
  - accounts: ["*kube-state-metrics"]
    bindings: {"*kube-state-metrics": "*kube-state-metrics"}
    routes: [read]

name: argo-rollouts
title: Argo Rollouts
docs: https://argo-rollouts.readthedocs.io/en/stable/installation/
narrow: clusterInstall=false
controllers:
  - {name: controller, images: [argoproj/argo-rollouts]}
settings:
  namespaced: {flag: --namespaced, is: "(?i)true|t|1"}
routes:
  - {group: argoproj.io, kinds: [Rollout, Experiment, AnalysisRun], when: ["!namespaced | home"], gives: pods}
stock:
  - accounts: ["*argo-rollouts"]
    bindings: {"*argo-rollouts": "*argo-rollouts"}
    routes: [pod-create]
secrets:
  names: [argo-rollouts-notification-secret]

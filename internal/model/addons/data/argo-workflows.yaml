name: argo-workflows
title: Argo Workflows
docs: https://argo-workflows.readthedocs.io/en/latest/security/
narrow: singleNamespace=true
controllers:
  - {name: controller, images: [argoproj/workflow-controller]}
  - {name: server, images: [argoproj/argocli]}
settings:
  namespaced: {flag: --namespaced, is: "(?i)true|t|1"}
  managed: {flag: --managed-namespace, default: "{home}"}
  config: {flag: --configmap, default: workflow-controller-configmap, as: names}
  restricted: {configMapFrom: config, key: workflowRestrictions, is: &restricts '.*templateReferencing:\s*"?(Strict|Secure).*'}
  # The chart writes all of the configuration under one key.
  restricted-in-chart: {configMapFrom: config, key: config, is: *restricts}
  # Until then, a workflow could override the account and the pods of the template that it named.
  overrides: {before: [3.7.14, 4.0.5]}
routes:
  - controller: controller
    group: argoproj.io
    kinds: [Workflow, CronWorkflow]
    when: ["!restricted", "!restricted-in-chart", "!namespaced | managed"]
    gives: pods
    opens: Argo Workflows runs workflows that name no approved template
    fix: Set workflowRestrictions.templateReferencing to Secure in the workflow controller's ConfigMap.
  - controller: controller
    group: argoproj.io
    kinds: [Workflow, CronWorkflow]
    when: ["!namespaced | managed", restricted | restricted-in-chart, overrides]
    gives: pods
    opens: this version of Argo Workflows lets a workflow override the template that it names
    fix: Upgrade Argo Workflows to 3.7.14, 4.0.5 or later.
  - controller: controller
    group: argoproj.io
    kinds: [WorkflowTemplate]
    verbs: [update, patch]
    when: ["!namespaced | managed"]
    gives: pods
    if: a workflow runs that template
stock:
  - accounts: [argo, "*workflow-controller"]
    bindings: &bindings {"*argo*": "*argo*"}
    routes: [pod-create]
  - accounts: [argo-server, "*argo-workflows-server"]
    bindings: *bindings
    routes: [read, token-secret]

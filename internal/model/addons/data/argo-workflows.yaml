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
  restricted: {configMapFrom: config, key: workflowRestrictions, path: templateReferencing, is: &restricts Strict|Secure}
  # The chart writes all of the configuration under one key.
  restricted-in-chart: {configMapFrom: config, key: config, path: workflowRestrictions.templateReferencing, is: *restricts}
  # Until then, a workflow could override the account and the pods of the template that it named, if only by artifactGC.
  overrides: {before: [3.7.15, 4.0.6]}
  allowed-overrides:
    env: WORKFLOW_USER_OVERRIDE_ALLOWLIST
    is: .*\b(podSpecPatch|volumes|serviceAccountName|executor|templates|templateDefaults|hooks)\b.*
routes:
  - &workflow
    controller: controller
    group: argoproj.io
    kinds: [Workflow, CronWorkflow]
    when: ["!restricted", "!restricted-in-chart", &watched "!namespaced | managed"]
    gives: pods
    opens: Argo Workflows runs workflows that name no approved template
    fix: Set workflowRestrictions.templateReferencing to Secure in the workflow controller's ConfigMap.
  - <<: *workflow
    when: [overrides, restricted | restricted-in-chart, *watched]
    opens: this version of Argo Workflows lets a workflow override the template that it names
    fix: Upgrade Argo Workflows to 3.7.15, 4.0.6 or later.
  - <<: *workflow
    when: [allowed-overrides, restricted | restricted-in-chart, *watched]
    opens: WORKFLOW_USER_OVERRIDE_ALLOWLIST lets a workflow override the pods of the template that it names
    fix: Take the fields that shape a pod, such as podSpecPatch and volumes, out of WORKFLOW_USER_OVERRIDE_ALLOWLIST.
  # The restriction demands some template, and anyone's will do.
  - &template
    controller: controller
    group: argoproj.io
    kinds: [WorkflowTemplate]
    when: [*watched]
    gives: pods
    if: a workflow runs that template
  - {<<: *template, kinds: [ClusterWorkflowTemplate], clusterScoped: true, when: ["!namespaced"]}
  - {<<: *template, kinds: [ClusterWorkflowTemplate], clusterScoped: true, when: [namespaced], at: managed}
  # The ConfigMap sets the executor's image and the defaults of every workflow.
  - controller: controller
    kinds: [ConfigMap]
    verbs: [update, patch]
    only: {name: config}
    when: [home]
    gives: controller
    if: a workflow runs afterwards
stock:
  - accounts: [argo, "*workflow-controller"]
    bindings: &bindings {"*argo*": "*argo*"}
    routes: [pod-create]
  - accounts: [argo-server, "*argo-workflows-server"]
    bindings: *bindings
    routes: [read, token-secret]

- name: stock
  runs: &stock [&controller {name: argo/controller, image: quay.io/argoproj/workflow-controller:v3.7.15}]
  may: &workflows [user:dev create workflows.argoproj.io dev]
  objects: [&empty {apiVersion: v1, kind: ConfigMap, metadata: {name: workflow-controller-configmap, namespace: argo}}]
  want: &open [user:dev indirect dev/* operator/argo-workflows]

- name: restricted to templates
  runs: *stock
  may: [user:dev create workflows.argoproj.io dev, user:templates update workflowtemplates.argoproj.io dev]
  objects: [&restricted {<<: *empty, data: {workflowRestrictions: "templateReferencing: Secure"}}]
  want: [user:templates conditional dev/* operator/argo-workflows]

- name: restricted as the chart writes it
  runs: [{<<: *controller, args: [--configmap, chart]}]
  may: *workflows
  objects: [{<<: *empty, metadata: {name: chart, namespace: argo}, data: {config: "workflowRestrictions:\n  templateReferencing: Strict\n"}}]

- name: a version that lets a workflow override its template
  runs: [{<<: *controller, image: "argoproj/workflow-controller:v4.0.5"}]
  may: *workflows
  objects: [*restricted]
  want: *open

- name: unwatched
  runs: [{<<: *controller, args: [--namespaced, --managed-namespace, prod]}]
  may: [user:dev create workflows.argoproj.io dev, user:prod create cronworkflows.argoproj.io prod]
  objects: [*empty]
  want: [user:prod indirect prod/* operator/argo-workflows]

- name: a comment restricts nothing
  runs: *stock
  may: *workflows
  objects: [{<<: *empty, data: {config: "parallelism: 3\n# workflowRestrictions: {templateReferencing: Secure}\n"}}]
  want: *open

- name: a configuration that does not parse
  runs: *stock
  may: *workflows
  objects: [{<<: *empty, data: {workflowRestrictions: "templateReferencing: [Secure"}}]
  want: [user:dev conditional dev/* operator/argo-workflows]

- name: a workflow may patch its pods again
  runs: [{<<: *controller, env: {WORKFLOW_USER_OVERRIDE_ALLOWLIST: "parallelism,podSpecPatch"}}]
  may: *workflows
  objects: [*restricted]
  want: *open

- name: a workflow may override a harmless field
  runs: [{<<: *controller, env: {WORKFLOW_USER_OVERRIDE_ALLOWLIST: parallelism}}]
  may: *workflows
  objects: [*restricted]

- name: templates and the configuration
  runs: [{<<: *controller, args: [--namespaced, --managed-namespace=prod]}]
  binds: [sa:argo/controller argo argo prod]
  may:
    - user:own create workflowtemplates.argoproj.io prod
    - user:shared patch clusterworkflowtemplates.argoproj.io
    - user:config patch configmaps argo workflow-controller-configmap
    - user:other-config patch configmaps argo other
  objects: [*restricted]
  want:
    - user:own conditional prod/* operator/argo-workflows
    - user:shared conditional prod/* operator/argo-workflows
    - user:config conditional prod/* operator/argo-workflows,read

- name: stock
  runs: &stock [&controller {name: argo/controller, image: quay.io/argoproj/workflow-controller:v3.7.14}]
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
  runs: [{<<: *controller, image: "argoproj/workflow-controller:v4.0.4"}]
  may: *workflows
  objects: [*restricted]
  want: *open

- name: unwatched
  runs: [{<<: *controller, args: [--namespaced, --managed-namespace, prod]}]
  may: [user:dev create workflows.argoproj.io dev, user:prod create cronworkflows.argoproj.io prod]
  objects: [*empty]
  want: [user:prod indirect prod/* operator/argo-workflows]

name: tekton
title: Tekton
docs: https://tekton.dev/docs/pipelines/auth/
controllers:
  - {name: controller, images: [tektoncd/pipeline/cmd/controller, tektoncd/pipeline/controller-*]}
  - {name: other, images: [tektoncd/pipeline/*]}
settings:
  watched: {flag: -namespace, default: "*"}
routes:
  - &run {controller: controller, group: tekton.dev, kinds: [TaskRun, PipelineRun], when: [watched], gives: pods}
  - {<<: *run, kinds: [Task, Pipeline], verbs: [update, patch], if: something runs it}
stock:
  - accounts: [tekton-pipelines-controller]
    bindings: &bindings {tekton-*: tekton-*}
    routes: [pod-create]
  - accounts: [tekton-pipelines-resolvers, tekton-events-controller]
    bindings: *bindings
    routes: [read, operator]
  - accounts: [tekton-pipelines-webhook]
    bindings: *bindings
    routes: [admission]
    localRoutes: [read, token-secret]
secrets:
  names: [webhook-certs]
  marks: [tekton.dev/git-0, tekton.dev/docker-0]

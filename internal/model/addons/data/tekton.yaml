name: tekton
title: Tekton
docs: https://tekton.dev/docs/pipelines/auth/
controllers:
  - {name: controller, images: [tektoncd/pipeline/cmd/controller, tektoncd/pipeline/controller-*]}
  - {name: resolvers, images: [tektoncd/pipeline/cmd/resolvers, tektoncd/pipeline/resolvers-*]}
  - {name: other, images: [tektoncd/pipeline/*]}
settings:
  watched: {flag: -namespace, default: "*"}
  # CVE-2026-40938
  injectable: {versions: ">=1.0.0 <1.0.2 || >=1.2.0 <1.3.4 || >=1.4.0 <1.6.2 || >=1.7.0 <1.9.3 || >=1.10.0 <1.11.1"}
routes:
  - &run {controller: controller, group: tekton.dev, kinds: [TaskRun, PipelineRun], when: [watched], gives: pods}
  - {<<: *run, kinds: [Task, Pipeline], verbs: [update, patch], if: something runs it}
  - &resolved
    <<: *run
    controller: resolvers
    when: [injectable]
    gives: controller
    opens: this version of Tekton lets a git revision run a command in its resolver
    if: the writer finds a clone's path in the resolver's pod
    fix: Upgrade Tekton Pipelines to 1.11.1 or later, or to the latest patch of a line with long-term support.
  - {<<: *resolved, group: resolution.tekton.dev, kinds: [ResolutionRequest]}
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

- name: stock
  runs: [&controller {name: tekton/controller, image: ghcr.io/tektoncd/pipeline/controller-0a1b2c:v1.3.0}]
  may: &writers [user:runs create taskruns.tekton.dev dev, user:tasks update tasks.tekton.dev dev]
  want:
    - user:runs indirect dev/* operator/tekton
    - user:tasks conditional dev/* operator/tekton

- name: unwatched
  runs: [{<<: *controller, args: [-namespace, prod]}]
  may: *writers

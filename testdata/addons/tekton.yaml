- name: stock
  runs: [&controller {name: tekton/controller, image: ghcr.io/tektoncd/pipeline/controller-0a1b2c:v1.3.0}]
  may: &writers [user:runs create taskruns.tekton.dev dev, user:tasks update tasks.tekton.dev dev]
  want:
    - user:runs indirect dev/* operator/tekton
    - user:tasks conditional dev/* operator/tekton

- name: unwatched
  runs: [{<<: *controller, args: [-namespace, prod]}]
  may: *writers

- name: a resolver that takes a revision for a flag
  runs: [{<<: *controller, args: [-namespace, prod]}, &resolvers {name: tekton/resolvers, image: ghcr.io/tektoncd/pipeline/resolvers-0a1b2c:v1.3.3}]
  binds: &reads [sa:tekton/resolvers resolvers resolvers]
  may: &requests [user:dev create resolutionrequests.resolution.tekton.dev dev]
  want: ["user:dev conditional */* operator/tekton,read"]

- name: one that has the fix
  runs: [*controller, {<<: *resolvers, image: ghcr.io/tektoncd/pipeline/resolvers-0a1b2c:v1.3.4}]
  binds: *reads
  may: *requests

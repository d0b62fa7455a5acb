- name: stock
  runs: [&controller {name: rollouts/controller, image: quay.io/argoproj/argo-rollouts:v1.8.0}]
  may: &writers
    - user:dev create rollouts.argoproj.io dev
    - sa:dev/deployer get secrets prod db
  want:
    - user:dev indirect dev/* operator/argo-rollouts
    - user:dev indirect prod/db operator/argo-rollouts,read

- name: unwatched
  runs: [{<<: *controller, args: [--namespaced]}]
  may: *writers

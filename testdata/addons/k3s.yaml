- name: the server does the work
  may:
    - &charts user:dev create helmcharts.helm.cattle.io dev
    - user:values create helmchartconfigs.helm.cattle.io dev
    - user:viewer get helmcharts.helm.cattle.io dev
  objects: [{apiVersion: helm.cattle.io/v1, kind: HelmChart, metadata: {name: traefik, namespace: kube-system}}]
  want:
    - user:dev indirect */* operator/k3s
    - user:values conditional */* operator/k3s

- name: a controller whose Jobs have another role
  runs: [&controller {name: helm/controller, image: rancher/helm-controller:v0.16.0, env: {JOB_CLUSTER_ROLE: view}}]
  may: [*charts]
  want: [user:dev indirect dev/* operator/k3s]

- name: unwatched
  runs: [{<<: *controller, env: {NAMESPACE: helm}}]
  may: [*charts]

- name: only a role names its API
  may: [*charts]
  want: [user:dev conditional */* operator/k3s]

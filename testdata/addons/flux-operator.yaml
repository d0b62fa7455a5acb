- name: stock
  runs: [&operator {name: flux-system/flux-operator, image: mirror.example.com/controlplaneio-fluxcd/flux-operator:v0.58.1}]
  binds: &admin [sa:flux-system/flux-operator flux-operator cluster-admin]
  may:
    - &sets user:sets create resourcesets.fluxcd.controlplane.io dev
    - &providers user:providers create resourcesetinputproviders.fluxcd.controlplane.io dev
    - user:instance patch fluxinstances.fluxcd.controlplane.io flux-system flux
    - user:other-instance patch fluxinstances.fluxcd.controlplane.io flux-system other
    - user:instance-elsewhere create fluxinstances.fluxcd.controlplane.io dev
  want:
    - user:sets indirect */* operator/flux-operator,read
    - user:instance indirect */* operator/flux-operator,read
    - user:providers conditional dev/* operator/flux-operator

- name: locked down
  runs: [{<<: *operator, env: {DEFAULT_SERVICE_ACCOUNT: default}}]
  binds: *admin
  may: [*sets, sa:dev/deployer get secrets prod db]
  want: ["user:sets indirect prod/db operator/flux-operator,read"]

- name: a ResourceSet takes inputs
  runs: [*operator]
  binds: *admin
  may: [*providers]
  objects:
    - apiVersion: fluxcd.controlplane.io/v1
      kind: ResourceSet
      metadata: {name: previews, namespace: dev}
      spec: {inputsFrom: [{selector: {matchLabels: {app: web}}}]}
  want: ["user:providers conditional */* operator/flux-operator,read"]

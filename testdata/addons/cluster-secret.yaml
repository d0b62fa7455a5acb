- name: stock
  runs: [{name: tools/controller, image: quay.io/clustersecret/clustersecret:0.0.14}]
  may:
    - user:cluster create clustersecrets.clustersecret.io
    - user:bound-locally create clustersecrets.clustersecret.io dev
  want: [user:cluster conditional */* operator/cluster-secret]

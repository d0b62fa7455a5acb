name: cluster-secret
title: ClusterSecret
docs: https://github.com/zakkg3/ClusterSecret
controllers:
  - {name: controller, images: [clustersecret/clustersecret]}
routes:
  - {group: clustersecret.io, kinds: [ClusterSecret], clusterScoped: true, gives: cluster, if: the writer can read the Secrets of some namespace}
stock:
  - accounts: ["*cluster*secret-account"]
    bindings: {"*cluster*secret-rolebinding-*": "*cluster*secret-role-*"}
    routes: [read, token-secret]
secrets:
  marks: [clustersecret.io/created-by]
  rotate: Change the value in the ClusterSecret or in its original, and the copies follow.
  rotations: [{of: [clustersecret.io/ClusterSecret]}]

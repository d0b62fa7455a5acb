name: cluster-secret
title: ClusterSecret
docs: https://github.com/zakkg3/ClusterSecret
controllers:
  - {name: controller, images: [clustersecret/clustersecret]}
settings:
  matched: {of: &copiers [clustersecret.io/ClusterSecret], fields: ["matchNamespace[]"], default: "*", as: prefix-regexes}
  avoided: {of: *copiers, fields: ["avoidNamespaces[]"], as: prefix-regexes}
  original: {of: *copiers, fields: [data.valueFrom.secretKeyRef.name], as: names}
  original-namespace: {of: *copiers, fields: [data.valueFrom.secretKeyRef.namespace], as: names}
routes:
  - {group: clustersecret.io, kinds: [ClusterSecret], clusterScoped: true, collects: true, gives: cluster}
copies:
  - each: clustersecret.io/ClusterSecret
    when: [matched, "!avoided"]
    from: original
    fromIn: original-namespace
    opens: "{object} copies it to that namespace"
    fix: List only the namespaces that need it in matchNamespace of {object}.
stock:
  - accounts: ["*cluster*secret-account"]
    bindings: {"*cluster*secret-rolebinding-*": "*cluster*secret-role-*"}
    routes: [read, token-secret]
secrets:
  marks: [clustersecret.io/created-by]
  rotate: Change the value in the ClusterSecret or in its original, and the copies follow.
  rotations: [{of: [clustersecret.io/ClusterSecret]}]

name: cloudnative-pg
title: CloudNativePG
docs: https://cloudnative-pg.io/documentation/current/security/
narrow: config.clusterWide=false
controllers:
  - {name: operator, images: [cloudnative-pg/cloudnative-pg], command: controller}
settings:
  watched: {env: WATCH_NAMESPACE, default: "*"}
routes:
  - {group: postgresql.cnpg.io, kinds: [Cluster, Pooler], when: [watched], gives: pods}
stock:
  - accounts: ["*cloudnative-pg", cnpg-manager]
    bindings: {"*cloudnative-pg": "*cloudnative-pg", cnpg-manager-rolebinding: cnpg-manager}
    routes: [pod-create, admission]
secrets:
  names: [cnpg-ca-secret, cnpg-webhook-cert, cnpg-controller-manager-config]
  marks: [cnpg.io/cluster]
  rotate: Change a managed role's password in its Secret, which applies at once with the label cnpg.io/reload. Delete a certificate's Secret, and the operator issues another.
  rotations: [{of: [postgresql.cnpg.io/Cluster]}]

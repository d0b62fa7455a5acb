name: velero
title: Velero
docs: https://velero.io/docs/main/rbac/
narrow: rbac.clusterAdministrator=false
controllers:
  - {name: node-agent, images: &images [velero/velero], command: node-agent}
  - {name: server, images: *images, command: server}
  - {name: other, images: *images}
routes:
  # Hooks run commands in any pod, and a restore maps any namespace to any other.
  - &own
    controller: server
    group: velero.io
    kinds: [Backup, Restore, Schedule]
    when: [home]
    gives: controller
  - {<<: *own, kinds: [DownloadRequest], gives: cluster, if: a backup holds the Secret}
stock:
  - accounts: ["*velero", "*velero-server"]
    bindings: {"*velero": cluster-admin, "*velero-server": cluster-admin, "*velero-server*": "*velero-server"}
    routes: ["*"]
secrets:
  names: [velero-repo-credentials]
  rotations:
    - {names: [velero-repo-credentials], says: "This password opens the volume backups, and an existing repository cannot take a new one. Start a new repository."}

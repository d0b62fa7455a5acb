- name: it watches its own namespace alone
  runs: [{name: backup/velero, image: velero/velero:v1.17.0, args: [server]}]
  binds: [sa:backup/velero velero cluster-admin]
  may:
    - user:restorer create restores.velero.io backup
    - user:downloader create downloadrequests.velero.io backup
    - &elsewhere user:elsewhere create restores.velero.io dev
  want:
    - user:restorer indirect */* operator/velero,read
    - user:downloader conditional */* operator/velero

- name: no controller in the input
  may: [*elsewhere]
  want: [user:elsewhere conditional */* operator/velero]

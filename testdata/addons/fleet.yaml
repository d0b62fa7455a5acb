- name: stock
  runs: &stock
    - {name: cattle-fleet-local-system/fleet-agent, image: rancher/fleet-agent:v0.14.0}
    - {name: cattle-fleet-system/gitjob, image: rancher/fleet:v0.14.0, args: [fleetcontroller, gitjob]}
  binds: &admin [sa:cattle-fleet-local-system/fleet-agent agent cluster-admin]
  may:
    - &repos user:repos create gitrepos.fleet.cattle.io fleet-local
    - &bundles user:bundles patch bundles.fleet.cattle.io fleet-local
    - &elsewhere user:elsewhere create gitrepos.fleet.cattle.io dev
    - user:bundles-elsewhere create bundles.fleet.cattle.io dev
  want:
    - user:repos indirect */* operator/fleet,read
    - user:bundles indirect */* operator/fleet,read
    - user:elsewhere conditional dev/* operator/fleet

- name: its own cluster is registered in another namespace
  runs: *stock
  binds: *admin
  may: [*bundles, *elsewhere, user:mapper create bundlenamespacemappings.fleet.cattle.io prod]
  objects: [&local {apiVersion: fleet.cattle.io/v1alpha1, kind: Cluster, metadata: {name: local, namespace: dev}}]
  want:
    - user:elsewhere indirect */* operator/fleet,read
    - user:mapper conditional */* operator/fleet,read

- name: a restriction binds GitRepos alone
  runs: *stock
  binds: *admin
  may: [*repos, *bundles]
  objects:
    - &restriction {<<: *local, kind: GitRepoRestriction, metadata: {name: teams, namespace: fleet-local}, allowedServiceAccounts: [narrow]}
  want:
    - user:repos conditional */* operator/fleet,read
    - user:bundles indirect */* operator/fleet,read

- name: a restriction of another namespace
  runs: *stock
  binds: *admin
  may: [*repos]
  objects: [{<<: *restriction, metadata: {name: teams, namespace: dev}}]
  want: ["user:repos indirect */* operator/fleet,read"]

- name: a mapping from another namespace
  runs: *stock
  binds: *admin
  may: [*elsewhere]
  objects: [{<<: *local, kind: BundleNamespaceMapping, namespaceSelector: {matchLabels: {team: platform}}}]
  want: ["user:elsewhere conditional */* operator/fleet,read"]

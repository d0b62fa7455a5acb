name: fleet
title: Rancher Fleet
docs: https://fleet.rancher.io/multi-user
controllers:
  - {name: agent, images: [rancher/fleet-agent], workload: fleet-agent}
  - {name: gitjob, images: &images [rancher/fleet], command: gitjob}
  - {name: other, images: *images}
settings:
  # Fleet registers the cluster that it runs in as the Cluster local. What is written beside that is deployed here.
  local: {of: [fleet.cattle.io/Cluster], fields: [metadata.name], is: local}
  stock-home: {default: fleet-local}
  deployments-home: {default: "cluster-*-local-*"}
  maps: {of: [fleet.cattle.io/BundleNamespaceMapping], fields: [namespaceSelector], is: .+}
  # A GitRepoRestriction binds GitRepos alone, and a Policy all three kinds.
  repo-accounts:
    of: [fleet.cattle.io/GitRepoRestriction, fleet.cattle.io/Policy]
    fields: ["allowedServiceAccounts[]"]
    as: names
  bundle-accounts: {of: [fleet.cattle.io/Policy], fields: ["allowedServiceAccounts[]"], as: names}
routes:
  - &repos
    controller: agent
    each: fleet.cattle.io/Cluster
    group: fleet.cattle.io
    kinds: [GitRepo]
    when: [local, beside]
    gives: controller
    if: a ServiceAccount that Fleet's restrictions allow there may do what the agent may
    ifSet: repo-accounts
    opens: Fleet's agent applies what that namespace deploys to this cluster
    fix: >-
      Keep the namespace of Fleet's own cluster (fleet-local) to the cluster's admins, or give it a Policy or a
      GitRepoRestriction whose allowedServiceAccounts lists only narrow ones.
  - &bundles
    <<: *repos
    kinds: [Bundle, HelmOp]
    ifSet: bundle-accounts
  # Fleet makes that Cluster itself, so a repository lacks it.
  - <<: *repos
    each: ""
    unless: &registered {kind: fleet.cattle.io/Cluster, name: local}
    when: [stock-home]
  - {<<: *bundles, each: "", unless: *registered, when: [stock-home]}
  - controller: agent
    each: fleet.cattle.io/BundleNamespaceMapping
    group: fleet.cattle.io
    kinds: [GitRepo, Bundle, HelmOp]
    when: [maps, beside]
    gives: controller
    opens: "{object} deploys that namespace's bundles to the clusters of other namespaces"
    if: it selects the namespace of this cluster
  - controller: agent
    each: fleet.cattle.io/Cluster
    group: fleet.cattle.io
    kinds: [BundleNamespaceMapping]
    when: [local]
    gives: controller
    if: the writer also has a GitRepo or a Bundle in that namespace
  - controller: agent
    group: fleet.cattle.io
    kinds: [BundleDeployment]
    when: [deployments-home]
    gives: controller
    if: the agent of this cluster takes its work from that namespace
  - controller: gitjob
    group: fleet.cattle.io
    kinds: [GitRepo, HelmOp]
    gives: secrets
    if: the Secret has a key that Fleet sends as a login, such as password
stock:
  - accounts: [fleet-agent]
    bindings: {"*fleet-agent-role-binding": "*fleet-agent-role"}
    routes: ["*"]
  - accounts: [fleet-controller, fleet-controller-bootstrap, gitjob, helmops]
    bindings: {fleet-controller*: fleet-controller*, gitjob*: gitjob, helmops*: helmops}
    routes: ["*"]

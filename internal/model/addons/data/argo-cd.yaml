name: argo-cd
title: Argo CD
docs: https://argo-cd.readthedocs.io/en/stable/operator-manual/security/
narrow: createClusterRoles=false
controllers:
  - name: application-controller
    images: &images [argoproj/argocd, argocd-rhel*]
    command: argocd-application-controller
    workload: argocd-application-controller
  - {name: applicationset-controller, images: *images, command: argocd-applicationset-controller}
  - {name: other, images: *images}
settings:
  app-namespaces:
    flag: --application-namespaces
    env: ARGOCD_APPLICATION_NAMESPACES
    configMap: argocd-cmd-params-cm
    key: application.namespaces
  set-namespaces:
    flag: --applicationset-namespaces
    env: ARGOCD_APPLICATIONSET_CONTROLLER_NAMESPACES
    configMap: argocd-cmd-params-cm
    key: applicationsetcontroller.namespaces
  default-admin: {configMap: argocd-rbac-cm, key: policy.default, is: "role:admin"}
  admins: {configMap: argocd-rbac-cm, key: policy.csv, capture: '(?m)^\s*g,\s*"?([^,"]+?)"?\s*,\s*role:admin\s*$', as: names}
  anonymous: {configMap: argocd-cm, key: users.anonymous.enabled, is: "true"}
  impersonates: {configMap: argocd-cm, key: application.sync.impersonation.enabled, is: "true"}
  rbac-map: {default: argocd-rbac-cm, as: names}
  main-map: {default: argocd-cm, as: names}
  source-namespaces: {of: &project [argoproj.io/AppProject], fields: ["spec.sourceNamespaces[]"]}
  destinations:
    of: *project
    fields: ["spec.destinations[].namespace"]
    where: {server: '\*|https://kubernetes\.default\.svc.*', name: '\*|in-cluster'}
  deploys-here:
    of: *project
    fields: ["spec.destinations[].server", "spec.destinations[].name"]
    is: '\*|https://kubernetes\.default\.svc.*|in-cluster'
  cluster-bindings:
    of: *project
    fields: ["spec.clusterResourceWhitelist[].kind"]
    where: {group: '\*|rbac\.authorization\.k8s\.io'}
    is: '\*|ClusterRoleBinding'
  own-project: {of: *project, fields: [metadata.name], is: default}
routes:
  # Argo CD makes the project default, which allows everything, unless someone has written another.
  - &default
    controller: application-controller
    group: argoproj.io
    kinds: [Application, ApplicationSet]
    unless: {kind: argoproj.io/AppProject, name: default}
    when: [home, "!impersonates"]
    gives: controller
    opens: an Application in Argo CD's namespace may use the project default, which allows everything
    fix: >-
      Keep Argo CD's own namespace to its admins. Let teams write Applications in namespaces of their own
      (application.namespaces), under projects that list their destinations, and empty the project default.
  - <<: *default
    unless: {}
    each: argoproj.io/AppProject
    when: [home, deploys-here, cluster-bindings | destinations@home, "!impersonates"]
    opens: an Application in Argo CD's namespace may use {object}, which can bind any role
  - &elsewhere
    controller: application-controller
    each: argoproj.io/AppProject
    group: argoproj.io
    kinds: [Application]
    when: [app-namespaces, source-namespaces, deploys-here, cluster-bindings | destinations@home, "!impersonates"]
    gives: controller
    opens: "{object} takes Applications from that namespace, and can bind any role"
    fix: In {object}, list the team's own namespaces as destinations, and empty clusterResourceWhitelist.
  - <<: *elsewhere
    kinds: [ApplicationSet]
    when: [set-namespaces, app-namespaces, source-namespaces, deploys-here, cluster-bindings | destinations@home, "!impersonates"]
  - &bounded
    <<: *elsewhere
    when: [home | app-namespaces, home | source-namespaces, "!impersonates"]
    gives: pods
    at: destinations
    opens: "{object} has that namespace as a destination"
    fix: ""
  - <<: *bounded
    kinds: [ApplicationSet]
    when: [home | set-namespaces, home | app-namespaces, home | source-namespaces, "!impersonates"]
  - controller: application-controller
    group: argoproj.io
    kinds: [Application, ApplicationSet]
    when: [home | app-namespaces, impersonates]
    gives: controller
    opens: Argo CD syncs that namespace's Applications by impersonation
    if: a ServiceAccount in the project's destinationServiceAccounts may do what the controller may
  - controller: application-controller
    group: argoproj.io
    kinds: [AppProject]
    when: [home]
    gives: controller
    if: the writer can also have an Application use that project, or gives itself a role in it
  # A generator sends the Secret that it names to the address that it names.
  - controller: applicationset-controller
    group: argoproj.io
    kinds: [ApplicationSet]
    when: [home | set-namespaces]
    gives: secrets
  - &maps
    controller: application-controller
    kinds: [ConfigMap]
    verbs: [update, patch]
    only: {name: rbac-map}
    when: [home]
    gives: controller
    if: the writer can sign in to Argo CD, or lets anonymous visitors in
  - {<<: *maps, only: {name: main-map}, if: the writer adds a login that Argo CD's policy makes an admin}
  - &login
    controller: application-controller
    who: user:system:anonymous
    does: opens Argo CD, as an admin
    when: [default-admin, anonymous]
    gives: controller
    opens: argocd-rbac-cm has policy.default role:admin, and argocd-cm lets anonymous visitors in
    fix: In argocd-rbac-cm, set policy.default to role:readonly or leave it out, and name the admins in policy.csv.
  - <<: *login
    who: group:argocd:signed-in
    does: signs in to Argo CD, as an admin
    when: [default-admin]
    opens: argocd-rbac-cm has policy.default role:admin
  - <<: *login
    who: group:argocd:{admins}
    does: signs in to Argo CD, as an admin
    when: [admins]
    opens: policy.csv in argocd-rbac-cm gives it role:admin
    fix: In policy.csv of argocd-rbac-cm, give role:admin only to those who run the cluster.
warnings:
  - controller: application-controller
    each: argoproj.io/AppProject
    when: ["!own-project", deploys-here, cluster-bindings | destinations@home]
    says: "{object} can bind any role, so whoever Argo CD lets deploy in that project can read every Secret."
stock:
  - accounts: ["*argocd-application-controller"]
    bindings: &bindings {"*argocd-*": "*argocd-*"}
    routes: ["*"]
  - accounts: ["*argocd-server"]
    bindings: *bindings
    routes: [pod-create, admission, node-proxy]
  - accounts: ["*argocd-applicationset-controller", "*argocd-notifications-controller"]
    bindings: *bindings
    routes: [read, operator]
  - accounts: ["*argocd-dex-server", "*argocd-redis*", "*argocd-repo-server"]
    bindings: *bindings
    images: [dexidp/dex, redis, haproxy]
    local: true
    routes: [read, token-secret]
secrets:
  names: [argocd-secret, argocd-initial-admin-secret, argocd-redis, argocd-notifications-secret, argocd-server-tls]
  marks: [argocd.argoproj.io/secret-type]
  rotate: Renew a repository's login at its host, or a cluster's token with `argocd cluster rotate-auth`.
  rotations:
    - names: [argocd-secret, argocd-initial-admin-secret]
      opensMore: true
      says: Change the admin's password. In argocd-secret, change server.secretkey, which signs every session, and the secrets of webhooks and single sign-on.

name: argo-cd
title: Argo CD
docs: https://argo-cd.readthedocs.io/en/stable/operator-manual/security/
narrow: createClusterRoles=false
reader: argo-cd
controllers:
  - name: application-controller
    images: &images [argoproj/argocd, argocd-rhel*]
    command: argocd-application-controller
    workload: argocd-application-controller
  - {name: applicationset-controller, images: *images, command: argocd-applicationset-controller}
  - {name: server, images: *images, command: argocd-server}
  - {name: other, images: *images}
settings:
  app-namespaces:
    flag: --application-namespaces
    addsUp: true
    as: plain-globs
    env: ARGOCD_APPLICATION_NAMESPACES
    configMap: argocd-cmd-params-cm
    key: application.namespaces
  set-namespaces:
    flag: --applicationset-namespaces
    addsUp: true
    as: plain-globs
    env: ARGOCD_APPLICATIONSET_CONTROLLER_NAMESPACES
    configMap: argocd-cmd-params-cm
    key: applicationsetcontroller.namespaces
  no-login:
    flag: --disable-auth
    env: ARGOCD_SERVER_DISABLE_AUTH
    configMap: argocd-cmd-params-cm
    key: server.disable.auth
    is: "(?i)true|t|1"
  anonymous: {configMap: argocd-cm, key: users.anonymous.enabled, is: "true"}
  impersonates: {configMap: argocd-cm, key: application.sync.impersonation.enabled, is: "true"}
  # GHSA-3v3m-wc6v-x4x3 and GHSA-rg3g-4rw9-gqrp
  unmasked-diff: {versions: ">=3.2.0 <3.2.12 || >=3.3.0 <3.3.10 || >=3.4.0 <3.4.2"}
  rbac-map: {default: argocd-rbac-cm, as: names}
  params-map: {default: argocd-cmd-params-cm, as: names}
  main-map: {default: argocd-cm, as: names}
  home-namespace: {default: "{home}", as: names}
  source-namespaces: {of: &project [argoproj.io/AppProject], fields: ["spec.sourceNamespaces[]"], as: plain-globs}
  own-project: {of: *project, fields: [metadata.name], is: default}
  # The bounds of a project, with those of its global projects, in the cluster that Argo CD runs in.
  destinations: {of: *project, computed: true}
  deploys-here: {of: *project, computed: true, as: names}
  cluster-bindings: {of: *project, computed: true, as: names}
  # The subjects of Argo CD's policy. everyone is on where a list stands for policy.default.
  deployers: {of: *project, computed: true, as: names}
  admins: {of: [ConfigMap], computed: true, as: names}
  unbounded: {of: [ConfigMap], computed: true, as: names}
  viewers: {of: &policies [ConfigMap, argoproj.io/AppProject], computed: true, as: names}
  everyone: {of: *policies, computed: true, as: names}
  # The ServiceAccount of the application controller beside a workload.
  sync-account: {computed: true, as: names}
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
  - {<<: *maps, only: {name: params-map}, if: "the writer turns the login off, and argocd-server restarts"}
  # server.secretkey signs the sessions.
  - &session
    controller: application-controller
    reads: argocd-secret
    gives: controller
    if: Argo CD's API can be reached, with a session that is signed for a local admin
  - <<: *session
    reads: argocd-initial-admin-secret
    if: Argo CD's API can be reached, and its admin still has that password
  - controller: server
    who: user:system:anonymous
    does: opens Argo CD, which asks for no login
    when: [no-login]
    gives: account
    account: sync-account
    accountIn: home-namespace
    opens: argocd-server runs with server.disable.auth
    fix: Remove server.disable.auth from argocd-cmd-params-cm, and --disable-auth from argocd-server.
  - &login
    controller: application-controller
    each: ConfigMap
    who: user:system:anonymous
    does: opens Argo CD, as an admin
    when: [admins, everyone, anonymous]
    gives: controller
    opens: argocd-rbac-cm has policy.default role:admin, and argocd-cm lets anonymous visitors in
    fix: In argocd-rbac-cm, set policy.default to role:readonly or leave it out, and name the admins in policy.csv.
  - <<: *login
    who: group:argocd:signed-in
    does: signs in to Argo CD, as an admin
    when: [admins, everyone]
    opens: argocd-rbac-cm has policy.default role:admin
  - <<: *login
    who: group:argocd:{admins}
    does: signs in to Argo CD, as an admin
    when: [admins, "!everyone"]
    opens: policy.csv in argocd-rbac-cm gives it role:admin
    fix: In policy.csv of argocd-rbac-cm, give role:admin only to those who run the cluster.
  - &unbounded
    <<: *login
    who: group:argocd:{unbounded}
    does: signs in to Argo CD
    when: [unbounded]
    opens: argocd-rbac-cm lets it change a project, or deploy in one that sets no bounds, as the stock project default does
    fix: In argocd-rbac-cm, keep each role to the applications of its own projects, and empty the project default.
  - <<: *unbounded
    who: user:system:anonymous
    does: opens Argo CD
    when: [unbounded, everyone, anonymous]
  - &deployer
    controller: application-controller
    each: argoproj.io/AppProject
    who: group:argocd:{deployers}
    does: signs in to Argo CD
    when: [deployers, deploys-here, cluster-bindings | destinations@home]
    gives: controller
    opens: Argo CD's policy lets it deploy in {object}, which can bind any role
    fix: In {object}, list the team's own namespaces as destinations, and empty clusterResourceWhitelist.
  - <<: *deployer
    who: user:system:anonymous
    does: opens Argo CD
    when: [deployers, everyone, anonymous, deploys-here, cluster-bindings | destinations@home]
  - &bounded-deployer
    <<: *deployer
    when: [deployers]
    gives: pods
    at: destinations
    opens: Argo CD's policy lets it deploy in {object}, which has that namespace as a destination
    fix: ""
  - <<: *bounded-deployer
    who: user:system:anonymous
    does: opens Argo CD
    when: [deployers, everyone, anonymous]
  - &viewer
    controller: application-controller
    each: ConfigMap
    who: group:argocd:{viewers}
    does: signs in to Argo CD
    when: [viewers, unmasked-diff]
    gives: cluster
    opens: this version of Argo CD shows the values of Secrets in a server-side diff
    if: an Application that it may view deploys the Secret
    fix: Upgrade Argo CD to 3.2.12, 3.3.10, 3.4.2 or later.
  - {<<: *viewer, each: argoproj.io/AppProject}
  - {<<: *viewer, who: "user:system:anonymous", does: opens Argo CD, when: [viewers, everyone, anonymous, unmasked-diff]}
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

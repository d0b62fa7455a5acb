- name: stock
  runs: &stock
    - &controller {name: argocd/controller, image: quay.io/argoproj/argocd:v3.1.0, args: [/usr/local/bin/argocd-application-controller]}
  binds: &admin [sa:argocd/controller controller cluster-admin]
  may:
    - &at-home user:at-home create applications.argoproj.io argocd
    - &dev user:dev create applications.argoproj.io dev
    - user:projects update appprojects.argoproj.io argocd
    - user:projects-elsewhere update appprojects.argoproj.io dev
    - user:policy patch configmaps argocd argocd-rbac-cm
    - user:other-map patch configmaps argocd argocd-ssh-known-hosts-cm
    - user:maps-elsewhere patch configmaps dev
  objects:
    - &params {apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cmd-params-cm, namespace: argocd}}
    - &main {<<: *params, metadata: {name: argocd-cm, namespace: argocd}}
  want:
    - user:at-home indirect */* operator/argo-cd,read
    - user:projects conditional */* operator/argo-cd,read
    - user:policy conditional */* operator/argo-cd,read

- name: the project default is emptied
  runs: *stock
  binds: *admin
  may: [*at-home]
  objects:
    - *params
    - *main
    - &default {apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: default, namespace: argocd}, spec: {}}

- name: other namespaces
  runs: *stock
  binds: *admin
  may:
    - *dev
    - user:wide create applications.argoproj.io team-wide
    - user:homing create applications.argoproj.io team-homing
    - user:remote create applications.argoproj.io team-remote
    - user:in-no-project create applications.argoproj.io team-idle
    - user:not-enabled create applications.argoproj.io test
  objects:
    - {<<: *params, data: {application.namespaces: "dev, team-*"}}
    - *main
    - &bounded
      <<: *default
      metadata: {name: bounded, namespace: argocd}
      spec: {sourceNamespaces: [dev, test], destinations: [{server: "https://kubernetes.default.svc", namespace: prod}]}
    - &wide
      <<: *default
      metadata: {name: wide, namespace: argocd}
      spec:
        sourceNamespaces: [team-wide]
        destinations: [{name: in-cluster, namespace: team-wide}]
        clusterResourceWhitelist: [{group: "*", kind: "*"}]
    - <<: *default
      metadata: {name: homing, namespace: argocd}
      spec: {sourceNamespaces: [team-homing], destinations: [{server: "*", namespace: "argo*"}]}
    - <<: *default
      metadata: {name: remote, namespace: argocd}
      spec:
        sourceNamespaces: [team-remote]
        destinations: [{server: "https://edge.example.com", namespace: "*"}]
        clusterResourceWhitelist: [{group: "*", kind: "*"}]
  want:
    - user:dev indirect prod/* operator/argo-cd
    - user:wide indirect */* operator/argo-cd,read
    - user:homing indirect */* operator/argo-cd,read
    - user:remote conditional */* operator/argo-cd

- name: ApplicationSets
  runs: [*controller, {<<: *controller, name: argocd/sets, args: [argocd-applicationset-controller]}]
  binds: *admin
  may:
    - user:dev create applicationsets.argoproj.io dev
    - user:wide create applicationsets.argoproj.io team-wide
    - user:not-enabled create applicationsets.argoproj.io test
  objects:
    - {<<: *params, data: {application.namespaces: "*", applicationsetcontroller.namespaces: "dev,team-wide"}}
    - *main
    - *bounded
    - *wide
  want:
    - user:dev indirect dev/* operator/argo-cd
    - user:dev indirect prod/* operator/argo-cd
    - user:wide indirect */* operator/argo-cd,read

- name: namespaces in a flag
  runs: [{<<: *controller, args: [argocd-application-controller, "--application-namespaces=/^team-/"]}]
  binds: *admin
  may: [&wide-user user:wide create applications.argoproj.io team-wide]
  objects: [*params, *main, *wide]
  want: ["user:wide indirect */* operator/argo-cd,read"]

- name: its ConfigMaps are not in the input
  runs: *stock
  binds: *admin
  may: [*wide-user, *at-home]
  objects: [*wide]
  want:
    - user:wide conditional */* operator/argo-cd,read
    - user:at-home conditional */* operator/argo-cd,read

- name: it syncs as other accounts
  runs: *stock
  binds: *admin
  may: [*at-home, *dev]
  objects: [*params, {<<: *main, data: {application.sync.impersonation.enabled: "true"}}]
  want: ["user:at-home conditional */* operator/argo-cd,read"]

- name: everyone is an admin
  runs: *stock
  binds: *admin
  objects:
    - &anonymous {<<: *main, data: {users.anonymous.enabled: "true"}}
    - &policy {<<: *params, metadata: {name: argocd-rbac-cm, namespace: argocd}, data: {policy.default: "role:admin"}}
  want:
    - user:system:anonymous indirect */* operator/argo-cd,read
    - group:argocd:signed-in indirect */* operator/argo-cd,read

- name: whoever signs in is an admin
  runs: *stock
  binds: *admin
  objects: [*main, *policy]
  want: ["group:argocd:signed-in indirect */* operator/argo-cd,read"]

- name: named admins
  runs: *stock
  binds: *admin
  objects:
    - *anonymous
    - <<: *policy
      data:
        policy.default: role:readonly
        policy.csv: |
          g, platform, role:admin
          g, "acme:sre", role:admin
          g, support, role:readonly
          # g, former, role:admin
  want:
    - group:argocd:platform indirect */* operator/argo-cd,read
    - group:argocd:acme:sre indirect */* operator/argo-cd,read

- name: no controller in the input
  may: [*dev]
  want: [user:dev conditional */* operator/argo-cd]

- name: roles of the policy and of a project
  runs: *stock
  binds: *admin
  objects:
    - *main
    - *default
    - *wide
    - <<: *bounded
      spec:
        destinations: [{server: "https://kubernetes.default.svc", namespace: prod}]
        roles:
          - name: deployer
            policies: ["p, proj:bounded:deployer, applications, create, bounded/*, allow"]
            groups: [shop]
          - name: pipeline
            policies: ["p, proj:bounded:pipeline, applications, update, bounded/web, allow"]
            jwtTokens: [{iat: 1}]
          - name: viewer
            policies: ["p, proj:bounded:viewer, applications, get, bounded/*, allow"]
            groups: [support]
    - <<: *policy
      data:
        policy.csv: |
          g, role:ops, role:admin
          p, role:wide, applications, *, wide/*, allow
          p, role:projects, projects, update, bounded, allow
          p, role:absent, applications, create, absent/*, allow
        policy.teams.csv: |
          g, "cn=ops,dc=example,dc=com", "role:ops"
          g, ${ADMINS}, role:ops
          g, wide, role:wide
          g, owners, role:projects
          g, absent, role:absent
          g, lent, proj:bounded:deployer
          g, unread, ${ROLE}
  want:
    - group:argocd:cn=ops,dc=example,dc=com indirect */* operator/argo-cd,read
    - "group:argocd:argocd-rbac-cm#1 indirect */* operator/argo-cd,read"
    - group:argocd:wide indirect */* operator/argo-cd,read
    - group:argocd:owners indirect */* operator/argo-cd,read
    - group:argocd:absent conditional */* operator/argo-cd,read
    - group:argocd:unread conditional */* operator/argo-cd,read
    - group:argocd:shop indirect prod/* operator/argo-cd
    - group:argocd:lent indirect prod/* operator/argo-cd
    - group:argocd:proj:bounded:pipeline indirect prod/* operator/argo-cd

- name: everyone deploys in one project
  runs: *stock
  binds: *admin
  objects:
    - *anonymous
    - *bounded
    - {<<: *policy, data: {policy.default: "role:dev", policy.csv: "p, role:dev, applications, create, bounded/*, allow"}}
  want:
    - user:system:anonymous indirect prod/* operator/argo-cd
    - group:argocd:signed-in indirect prod/* operator/argo-cd

- name: a line that cannot be read
  runs: *stock
  binds: *admin
  objects: [*anonymous, {<<: *policy, data: {policy.csv: "${MORE_LINES}"}}]
  want: ["group:argocd:signed-in conditional */* operator/argo-cd,read"]

- name: a team's own Argo CD gives only its own controller
  runs: [*controller, {<<: *controller, name: dev/controller}]
  binds: [sa:argocd/controller controller cluster-admin, sa:dev/controller team reader prod]
  objects:
    - *main
    - {<<: *policy, metadata: {name: argocd-rbac-cm, namespace: dev}, data: {policy.csv: "g, team, role:admin"}}
  want: ["group:argocd:team indirect prod/* operator/argo-cd,read"]

- name: no login
  runs: [*controller, &server {<<: *controller, name: argocd/server, args: [argocd-server]}]
  binds: *admin
  objects: [*main, {<<: *params, data: {server.disable.auth: "true"}}]
  want: ["user:system:anonymous indirect */* operator/argo-cd,read"]

- name: a variable that may turn the login off
  runs: [*controller]
  binds: *admin
  objects:
    - *main
    - *params
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: server, namespace: argocd}
      spec:
        template:
          spec:
            containers: [{name: server, image: "quay.io/argoproj/argocd:v3.5.1", args: [argocd-server], envFrom: [{secretRef: {name: extra}}]}]
  want: ["user:system:anonymous conditional */* operator/argo-cd,read"]

- name: the key that signs sessions
  runs: [*controller, *server]
  binds: *admin
  may:
    - user:signer get secrets argocd argocd-secret
    - user:other-secret get secrets argocd argocd-redis
    - user:elsewhere get secrets dev argocd-secret
  objects: [*main, *params]
  want: ["user:signer conditional */* read,operator/argo-cd,read"]

- name: a cluster Secret renames this cluster
  runs: *stock
  binds: *admin
  may: [*dev]
  objects:
    - &open-params {<<: *params, data: {application.namespaces: dev}}
    - *main
    - {<<: *bounded, spec: {sourceNamespaces: [dev], destinations: [{name: main, namespace: prod}, {name: edge, namespace: dev}]}}
    - apiVersion: v1
      kind: Secret
      metadata: {name: main, namespace: argocd, labels: {argocd.argoproj.io/secret-type: cluster}}
      stringData: {name: main, server: "https://kubernetes.default.svc"}
  want:
    - user:dev indirect prod/* operator/argo-cd
    - user:dev conditional dev/* operator/argo-cd

- name: a global project
  runs: *stock
  binds: *admin
  may: [*dev]
  objects:
    - *open-params
    - {<<: *main, data: {globalProjects: "[{projectName: shared, labelSelector: {matchLabels: {tier: standard}}}]"}}
    - {<<: *default, metadata: {name: team, namespace: argocd, labels: {tier: standard}}, spec: {sourceNamespaces: [dev]}}
    - {<<: *default, metadata: {name: shared, namespace: argocd}, spec: {destinations: [{name: in-cluster, namespace: prod}]}}
  want: [user:dev indirect prod/* operator/argo-cd]

- name: a version whose diff shows values
  runs: [{<<: *controller, image: quay.io/argoproj/argocd:v3.3.9}]
  binds: *admin
  objects: [*main, {<<: *policy, data: {policy.csv: "g, support, role:readonly\ng, idle, role:none"}}]
  want: ["group:argocd:support conditional */* operator/argo-cd"]

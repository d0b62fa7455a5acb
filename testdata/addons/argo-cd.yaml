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

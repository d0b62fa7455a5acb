name: keda
title: KEDA
docs: https://keda.sh/docs/latest/operate/cluster/#restrict-secret-access
narrow: permissions.operator.restrict.secret=true with rbac.enabledCustomScaledRefKinds=false, or watchNamespace
controllers:
  - {name: operator, images: [kedacore/keda]}
  - {name: other, images: [kedacore/keda-metrics-apiserver, kedacore/keda-admission-webhooks]}
settings:
  watched: {env: WATCH_NAMESPACE, default: "*"}
  restricted: {env: KEDA_RESTRICT_SECRET_ACCESS, is: "(?i)true"}
  cluster-namespace: {env: KEDA_CLUSTER_OBJECT_NAMESPACE, default: "{home}"}
  no-tokens: {before: [2.17.0]}
  # From 2.21, KEDA sends only tokens with an audience that its administrator has approved.
  any-audience: {before: [2.21.0]}
  legacy: {flag: --service-account-token-mode, is: legacy}

  logins:
    of: &logins [keda.sh/TriggerAuthentication, keda.sh/ClusterTriggerAuthentication]
    fields: ["spec.secretTargetRef[].name"]
    as: names
  bound-account: {of: *logins, fields: ["spec.boundServiceAccountToken[].serviceAccountName"], as: names}
routes:
  - {controller: operator, group: keda.sh, kinds: [ScaledJob], when: [watched], gives: pods}
  - &login
    controller: operator
    group: keda.sh
    kinds: [TriggerAuthentication]
    when: [watched, "!restricted"]
    gives: secrets
    if: a ScaledObject sends it to an address of the writer's
    metBy: [{group: keda.sh, kinds: [ScaledObject, ScaledJob]}]
  - {<<: *login, when: [watched, restricted], at: cluster-namespace, opens: KEDA runs with KEDA_RESTRICT_SECRET_ACCESS}
  - &cluster-login {<<: *login, kinds: [ClusterTriggerAuthentication], clusterScoped: true, when: [], at: cluster-namespace}
  - &tokens
    <<: *login
    when: [&forwards legacy | any-audience, watched, "!no-tokens"]
    gives: accounts
    needs: create serviceaccounts/token
    opens: KEDA may request any ServiceAccount's token
    fix: Set the chart value permissions.operator.restrict.allowAllServiceAccountTokenCreation=false, and grant the tokens that triggers need one by one.
  - {<<: *tokens, kinds: [ClusterTriggerAuthentication], clusterScoped: true, when: [*forwards, "!no-tokens"], at: cluster-namespace}
  # A hashiCorpVault login of the type kubernetes sends the operator's own token to the writer's address.
  - &own-token
    <<: *login
    when: [*forwards, watched]
    gives: controller
    opens: KEDA logs in to any Vault with its own token
    fix: Upgrade KEDA to 2.21 or later, and run it without --service-account-token-mode=legacy.
  - {<<: *own-token, kinds: [ClusterTriggerAuthentication], clusterScoped: true, when: [*forwards]}
  # A trigger names a login that is there already, and the address that gets it.
  - &named
    controller: operator
    each: keda.sh/TriggerAuthentication
    group: keda.sh
    kinds: [ScaledObject]
    when: [beside, watched, "!restricted"]
    gives: secrets
    secret: logins
    opens: "a trigger may send the login of {object} to any address"
  - {<<: *named, when: [beside, watched, restricted], at: cluster-namespace}
  - <<: *named
    each: keda.sh/ClusterTriggerAuthentication
    kinds: [ScaledObject, ScaledJob]
    when: [watched]
    at: cluster-namespace
    fix: Replace {object} with a TriggerAuthentication in each namespace that needs it.
  - &named-token {<<: *named, when: [beside, watched, bound-account, *forwards], gives: account, account: bound-account, secret: ""}
  - <<: *named-token
    each: keda.sh/ClusterTriggerAuthentication
    kinds: [ScaledObject, ScaledJob]
    when: [watched, bound-account, *forwards]
    accountIn: cluster-namespace
    fix: Replace {object} with a TriggerAuthentication in each namespace that needs it.
  # A trigger's fields that end in FromEnv take the variables of the workload that it scales.
  - {controller: operator, group: keda.sh, kinds: [ScaledObject], when: [watched, "!restricted"], gives: variables}
stock:
  - accounts: [keda-operator, keda-metrics-server, keda-webhook]
    bindings: {keda-*: keda-*}
    routes: [pod-create, admission, node-proxy]
secrets:
  names: [kedaorg-certs]

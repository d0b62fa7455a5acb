name: replicator
title: Replicator
docs: https://github.com/mittwald/kubernetes-replicator
controllers:
  - {name: controller, images: [mittwald/kubernetes-replicator]}
settings:
  allow-all: {flag: -allow-all, is: &on "(?i)true|t|1"}
  secrets: {flag: -replicate-secrets, is: *on, default: "true"}
  roles: {flag: -replicate-roles, is: *on, default: "true"}
  bindings: {flag: -replicate-role-bindings, is: *on, default: "true"}
  # It stops copies that are pushed, and none that are pulled.
  excluded: {flag: -exclude-namespaces, as: regexes}
  allowed: {of: [Secret], annotation: replicator.v1.mittwald.de/replication-allowed, is: *on}
  namespaces: {of: [Secret], annotation: replicator.v1.mittwald.de/replication-allowed-namespaces, as: anchored-regexes}
  to: {of: [Secret], annotation: replicator.v1.mittwald.de/replicate-to, as: anchored-regexes}
  to-matching: {of: [Secret], annotation: replicator.v1.mittwald.de/replicate-to-matching, as: selectors, blank: "*"}
  from: {of: [Secret], annotation: replicator.v1.mittwald.de/replicate-from, as: names}
  filled: {of: [Secret], annotation: replicator.v1.mittwald.de/replicated-from-version, is: .+}
routes:
  - each: Secret
    kinds: [Secret]
    when: [secrets, allowed, namespaces]
    collects: true
    gives: object
    opens: "{object} allows replication to that namespace"
    fix: List only the namespaces that need {object} in its annotation replication-allowed-namespaces.
  - kinds: [Secret]
    when: [secrets, allow-all]
    collects: true
    gives: cluster
    opens: Replicator runs with -allow-all
    fix: Start Replicator without -allow-all, and annotate each Secret that is to be shared.
  # A binding is copied with its subjects. The API server lets Replicator grant whatever it holds itself.
  - &bindings
    group: rbac.authorization.k8s.io
    kinds: [RoleBinding]
    when: [bindings, roles]
    gives: controller
    needs: create rolebindings.rbac.authorization.k8s.io
    if: the writer can bind a role that reads Secrets
    metBy:
      - {kinds: [Secret], verbs: [get, list, watch]}
      - {group: rbac.authorization.k8s.io, kinds: [Role]}
    opens: Replicator copies RoleBindings to any namespace
    fix: Start Replicator with -replicate-role-bindings=false and -replicate-roles=false.
  - {<<: *bindings, when: [bindings, "!roles"], metBy: []}
  # A copied Role replaces one of the same name.
  - <<: *bindings
    kinds: [Role]
    when: [roles]
    needs: update roles.rbac.authorization.k8s.io
    if: the writer is bound to a Role in another namespace, and can write one of that name that reads Secrets
    metBy: []
    opens: Replicator copies Roles to any namespace
copies:
  - each: Secret
    when: [secrets, to | to-matching, "!excluded"]
    pushed: true
    opens: "{object} is replicated to that namespace"
    fix: List only the namespaces that need {object} in its annotation replicate-to or replicate-to-matching.
  # A copy keeps its values when the original no longer allows it.
  - &pulled
    each: Secret
    when: [filled]
    from: from
    opens: "{object} replicates it"
  - {<<: *pulled, join: {kind: Secret, name: from}, when: [secrets, allow-all | allowed, allow-all | namespaces]}
stock:
  - accounts: ["*replicator"]
    bindings: {"*replicator": "*replicator"}
    routes: [read, token-secret]
secrets:
  marks:
    - replicator.v1.mittwald.de/replicate-to
    - replicator.v1.mittwald.de/replicate-to-matching
    - replicator.v1.mittwald.de/replication-allowed
  rotate: Rotate the original, and the copies follow.

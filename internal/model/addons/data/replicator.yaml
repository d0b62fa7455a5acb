name: replicator
title: Replicator
docs: https://github.com/mittwald/kubernetes-replicator
controllers:
  - {name: controller, images: [mittwald/kubernetes-replicator]}
settings:
  allow-all: {flag: -allow-all, is: &on "(?i)true|t|1"}
  secrets: {flag: -replicate-secrets, is: *on, default: "true"}
  # It stops copies that are pushed, and none that are pulled.
  excluded: {flag: -exclude-namespaces, as: regexes}
  allowed: {of: [Secret], annotation: replicator.v1.mittwald.de/replication-allowed, is: *on}
  namespaces: {of: [Secret], annotation: replicator.v1.mittwald.de/replication-allowed-namespaces, as: whole-regexes}
  to: {of: [Secret], annotation: replicator.v1.mittwald.de/replicate-to, as: whole-regexes}
  to-matching: {of: [Secret], annotation: replicator.v1.mittwald.de/replicate-to-matching, as: selectors}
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

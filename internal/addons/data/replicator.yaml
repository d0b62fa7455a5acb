name: replicator
title: Replicator
docs: https://github.com/mittwald/kubernetes-replicator
controllers:
  - {name: controller, images: [mittwald/kubernetes-replicator]}
settings:
  allow-all: {flag: -allow-all, is: &on "(?i)true|t|1"}
  secrets: {flag: -replicate-secrets, is: *on, default: "true"}
  excluded: {flag: -exclude-namespaces, as: whole-regexes}
  allowed: {of: [Secret], annotation: replicator.v1.mittwald.de/replication-allowed, is: *on}
  namespaces: {of: [Secret], annotation: replicator.v1.mittwald.de/replication-allowed-namespaces, as: whole-regexes}
  to: {of: [Secret], annotation: replicator.v1.mittwald.de/replicate-to, as: whole-regexes}
  to-matching: {of: [Secret], annotation: replicator.v1.mittwald.de/replicate-to-matching, as: selectors}
  from: {of: [Secret], annotation: replicator.v1.mittwald.de/replicate-from, as: names}
routes:
  - each: Secret
    kinds: [Secret]
    when: [secrets, allowed, namespaces, "!excluded"]
    collects: true
    gives: object
    opens: "{object} allows replication to that namespace"
    fix: List only the namespaces that need {object} in its annotation replication-allowed-namespaces.
  - kinds: [Secret]
    when: [secrets, allow-all, "!excluded"]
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
  - {each: Secret, when: [secrets], from: from, opens: "{object} replicates it"}
stock:
  - {accounts: ["*replicator"], bindings: {"*replicator": "*replicator"}}
secrets:
  marks:
    - replicator.v1.mittwald.de/replicate-to
    - replicator.v1.mittwald.de/replicate-to-matching
    - replicator.v1.mittwald.de/replication-allowed
  rotate: Rotate the original, and the copies follow.

- name: 1.16.4 confines a Policy
  runs:
    - &admission {name: kyverno/admission, image: reg.kyverno.io/kyverno/kyverno:v1.16.4}
    - &background {name: kyverno/background, image: reg.kyverno.io/kyverno/background-controller:v1.16.4}
  binds: &reads [sa:kyverno/admission admission admission]
  may:
    - &policies user:dev create policies.kyverno.io dev
    - user:cluster create clusterpolicies.kyverno.io
    - user:bound-locally create clusterpolicies.kyverno.io dev
  want:
    - &confined user:dev conditional dev/* operator/kyverno
    - user:cluster indirect */* operator/kyverno,read

- name: 1.16.3 does not
  runs: [{<<: *admission, image: "kyverno/kyverno:v1.16.3"}]
  binds: *reads
  may: [*policies]
  want: &unconfined ["user:dev indirect */* operator/kyverno,read"]

- name: nor does 1.17.1
  runs: [{<<: *admission, image: "kyverno/kyverno:v1.17.1"}]
  binds: *reads
  may: [*policies]
  want: *unconfined

- name: 1.18 does
  runs: [{<<: *admission, image: "kyverno/kyverno:v1.18.0"}]
  binds: *reads
  may: [*policies]
  want: [*confined]

- name: 1.18.1 generates in any namespace
  runs: [{<<: *background, image: "kyverno/background-controller:v1.18.1"}]
  binds: &generates [sa:kyverno/background background background]
  may: &generating [user:dev create namespacedgeneratingpolicies.policies.kyverno.io dev]
  want: *unconfined

- name: 1.18.2 does not
  runs: [{<<: *background, image: "kyverno/background-controller:v1.18.2"}]
  binds: *generates
  may: *generating

- name: clones
  runs: [*admission, *background]
  may:
    - user:renamed get secrets dev renamed
    - user:listed get secrets dev cache
    - user:labelled get secrets dev labelled
    - user:generated get secrets dev generated
  objects:
    - apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      metadata: {name: one}
      spec: {rules: [{name: copy, generate: {kind: Secret, name: renamed, clone: {namespace: prod, name: db}}}]}
    - &clone
      apiVersion: v1
      kind: Secret
      metadata: {name: renamed, namespace: dev, labels: {generate.kyverno.io/policy-name: one, generate.kyverno.io/source-namespace: prod}}
    - {<<: *clone, metadata: {name: cache, namespace: dev, labels: {generate.kyverno.io/policy-name: list, generate.kyverno.io/source-namespace: prod}}}
    - {<<: *clone, metadata: {name: labelled, namespace: dev, labels: {generate.kyverno.io/source-name: queue, generate.kyverno.io/source-namespace: prod}}}
    - {<<: *clone, metadata: {name: generated, namespace: dev, labels: {generate.kyverno.io/policy-name: one}}}
  want:
    - user:renamed indirect prod/db read,operator/kyverno
    - user:listed indirect prod/cache read,operator/kyverno
    - user:labelled indirect prod/queue read,operator/kyverno

- name: stock
  runs: [&operator {name: keda/operator, image: kedacore/keda:2.17.0, env: {WATCH_NAMESPACE: ""}}]
  may: &writers
    - user:jobs create scaledjobs.keda.sh dev
    - user:logins create triggerauthentications.keda.sh dev
    - user:scaler create scaledobjects.keda.sh dev
  want:
    - &jobs user:jobs indirect dev/* operator/keda
    - user:logins conditional dev/* operator/keda

- name: it reads Secrets in its own namespace alone
  runs: [{<<: *operator, env: {KEDA_RESTRICT_SECRET_ACCESS: "true"}}]
  may: *writers
  want: [*jobs, user:logins conditional keda/* operator/keda]

- name: unwatched
  runs: [{<<: *operator, env: {WATCH_NAMESPACE: prod}}]
  may: *writers

- name: a Vault login sends the operator's token
  runs: [*operator]
  may: &vault
    - &reads sa:keda/operator get secrets prod db
    - user:both create triggerauthentications.keda.sh dev
    - user:both create scaledobjects.keda.sh dev
    - user:apart create triggerauthentications.keda.sh dev
    - user:apart create scaledobjects.keda.sh test
  want: &forwarded
    - &both user:both indirect dev/* operator/keda
    - user:both indirect prod/db operator/keda,read
    - &apart user:apart conditional dev/* operator/keda
    - user:apart conditional prod/db operator/keda,read

- name: a release that gives tokens an audience of their own
  runs: [&mended {<<: *operator, image: kedacore/keda:2.21.0}]
  may: *vault
  want: [*both, *apart]

- name: its legacy mode
  runs: [{<<: *mended, args: [--service-account-token-mode=legacy]}]
  may: *vault
  want: *forwarded

- name: tokens that the operator may request
  runs: [*operator]
  may:
    - sa:keda/operator create serviceaccounts/token dev
    - sa:dev/deployer get secrets prod db
    - user:both create triggerauthentications.keda.sh dev
    - user:both create scaledobjects.keda.sh dev
    - user:cluster create clustertriggerauthentications.keda.sh
    - user:cluster create scaledobjects.keda.sh test
  want:
    - *both
    - user:both indirect prod/db operator/keda,read
    - user:cluster indirect keda/* operator/keda
    - user:cluster indirect prod/db operator/keda,token-request,read

- name: logins and variables that are there already
  runs: [*operator]
  may: [*reads, user:dev create scaledobjects.keda.sh dev, user:test create scaledobjects.keda.sh test]
  objects:
    - &login
      apiVersion: keda.sh/v1alpha1
      kind: TriggerAuthentication
      metadata: {name: queue, namespace: dev}
      spec: {secretTargetRef: [{parameter: password, name: queue, key: password}]}
    - {<<: *login, kind: ClusterTriggerAuthentication, metadata: {name: queue}}
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: shop, namespace: dev}
      spec:
        template:
          spec:
            containers: [{name: main, image: shop, envFrom: [{secretRef: {name: variables}}], volumeMounts: [{name: files, mountPath: /files}]}]
            volumes: [{name: files, secret: {secretName: files}}]
  want:
    - user:dev indirect dev/queue operator/keda
    - user:dev indirect dev/variables operator/keda
    - user:dev indirect keda/queue operator/keda
    - user:test indirect keda/queue operator/keda

- name: a login with a ServiceAccount's token
  runs: [*operator]
  may: [sa:dev/metrics get secrets prod db, user:dev create scaledobjects.keda.sh dev, user:test create scaledobjects.keda.sh test]
  objects: [{<<: *login, spec: {boundServiceAccountToken: [{parameter: token, serviceAccountName: metrics}]}}]
  want: ["user:dev indirect prod/db operator/keda,read"]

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

owners: {label: team}
expected:
  - subjects: ["group:{owner}-devs"]
    reason: teams run their own namespaces
protect:
  - secrets: prod/db-*
    allow: [group:dba, "addon:*"]
exceptions:
  - rule: cross-namespace-secret-access
    subject: sa:ci/search
    secrets: search/*
    reason: deploys it
addons:
  - name: job-runner
    title: the job runner
    controllers: [{name: controller, images: [platform/job-runner]}]
    settings:
      watched: {flag: --namespaces, default: "*"}
    routes: [{group: jobs.example.com, kinds: [Run], when: [watched], gives: pods}]
    stock: [{accounts: [job-runner], bindings: {job-runner: job-runner}}]
gaps: changed
fetch:
  hosts: [charts.example.com]
parameters:
  on_call: [group:sre]

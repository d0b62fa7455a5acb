name: openshift
title: OpenShift
docs: https://docs.redhat.com/en/documentation/openshift_container_platform/latest/html/authentication_and_authorization/using-rbac
inServer: true
routes:
  - {group: apps.openshift.io, kinds: [DeploymentConfig], gives: pods}
  - {group: build.openshift.io, kinds: [BuildConfig, Build], gives: pods, if: the writer may also create one of the strategies under builds/}
  - {group: image.openshift.io, resources: [imagestreams/secrets], verbs: [get], gives: secrets, if: the Secret is a pull secret}
stock:
  - subjects: ["group:system:cluster-admins", "user:system:admin"]
    bindings: {cluster-admins: cluster-admin}
    routes: ["*"]
  - subjects: ["sa:openshift-*/*"]
    bindings: {cluster-version-operator*: cluster-admin, "system:openshift:operator:*": "*", "system:openshift:controller:*": "system:openshift:controller:*"}
    routes: ["*"]
secrets:
  marks: [service.beta.openshift.io/originating-service-name, openshift.io/internal-registry-auth-token.service-account]

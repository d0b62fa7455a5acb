- name: the server does the work
  may:
    - &deploys user:deployer create deploymentconfigs.apps.openshift.io dev
    - user:builder create buildconfigs.build.openshift.io dev
    - user:puller get imagestreams.image.openshift.io/secrets dev
    - user:viewer get imagestreams.image.openshift.io dev
  objects: [{apiVersion: apps.openshift.io/v1, kind: DeploymentConfig, metadata: {name: web, namespace: prod}}]
  want:
    - user:deployer indirect dev/* operator/openshift
    - user:builder conditional dev/* operator/openshift
    - user:puller conditional dev/* operator/openshift

- name: only a role names its API
  may: [*deploys]
  want: [user:deployer conditional dev/* operator/openshift]

# Google Cloud's predefined roles that give a right which a route needs, with those permissions of theirs, as of August 2026.
# `gcloud iam roles describe ROLE` prints a role as it is today, and given to --identities it takes the place of its entry here.
gke:
  - roles:
      - roles/composer.serviceAgent
      - roles/composer.worker
      - roles/container.admin
      - roles/container.serviceAgent
      - roles/iam.infrastructureAdmin
      - roles/krmapihosting.anthosApiEndpointServiceAgent
      - roles/krmapihosting.serviceAgent
      - roles/owner
    permissions:
      certificateSigningRequests: approve create update
      clusterRoleBindings: create update
      clusterRoles: bind create escalate update
      clusters: impersonate
      configMaps: create update
      cronJobs: create update
      daemonSets: create update
      deployments: create update
      ingresses: create update
      jobs: create update
      mutatingWebhookConfigurations: create update
      namespaces: create finalize update updateStatus
      nodes: proxy
      persistentVolumeClaims: create update
      persistentVolumes: create update
      pods: attach create exec update
      replicaSets: create update
      replicationControllers: create update
      roleBindings: create update
      roles: bind create escalate update
      secrets: create delete get list update
      serviceAccounts: create createToken update
      statefulSets: create update
      thirdPartyObjects: create update
      validatingWebhookConfigurations: create update
  - roles:
      - roles/container.editor
      - roles/editor
    permissions:
      certificateSigningRequests: create update
      configMaps: create update
      cronJobs: create update
      daemonSets: create update
      deployments: create update
      ingresses: create update
      jobs: create update
      mutatingWebhookConfigurations: create update
      namespaces: create finalize update updateStatus
      nodes: proxy
      persistentVolumeClaims: create update
      persistentVolumes: create update
      pods: attach create exec update
      replicaSets: create update
      replicationControllers: create update
      secrets: create delete get list update
      serviceAccounts: create update
      statefulSets: create update
      thirdPartyObjects: create update
      validatingWebhookConfigurations: create update
  - roles:
      - roles/container.developer
      - roles/gkebackup.serviceAgent
      - roles/iam.mlEngineer
    permissions:
      certificateSigningRequests: create update
      configMaps: create update
      cronJobs: create update
      daemonSets: create update
      deployments: create update
      ingresses: create update
      jobs: create update
      namespaces: create finalize update updateStatus
      nodes: proxy
      persistentVolumeClaims: create update
      persistentVolumes: create update
      pods: attach create exec update
      replicaSets: create update
      replicationControllers: create update
      secrets: create delete get list update
      serviceAccounts: create createToken update
      statefulSets: create update
      thirdPartyObjects: create update
  - roles:
      - roles/meshcontrolplane.serviceAgent
      - roles/telcoautomation.serviceAgent
    permissions:
      certificateSigningRequests: approve create update
      clusterRoleBindings: create update
      clusterRoles: bind create escalate update
      configMaps: create update
      cronJobs: create update
      daemonSets: create update
      deployments: create update
      ingresses: create update
      jobs: create update
      mutatingWebhookConfigurations: create update
      namespaces: create finalize update updateStatus
      nodes: proxy
      persistentVolumeClaims: create update
      persistentVolumes: create update
      pods: attach create exec update
      replicaSets: create update
      replicationControllers: create update
      roleBindings: create update
      roles: bind create escalate update
      secrets: create delete get list update
      serviceAccounts: create createToken update
      statefulSets: create update
      thirdPartyObjects: create update
      validatingWebhookConfigurations: create update
  - roles:
      - roles/gameservices.serviceAgent
    permissions:
      certificateSigningRequests: create update
      clusterRoleBindings: create update
      clusterRoles: bind create escalate update
      configMaps: create update
      cronJobs: create update
      daemonSets: create update
      deployments: create update
      ingresses: create update
      jobs: create update
      mutatingWebhookConfigurations: create update
      namespaces: create finalize update updateStatus
      nodes: proxy
      persistentVolumeClaims: create update
      persistentVolumes: create update
      pods: attach create exec update
      replicaSets: create update
      replicationControllers: create update
      roleBindings: create
      roles: bind create escalate
      secrets: create delete get list update
      serviceAccounts: create createToken update
      statefulSets: create update
      thirdPartyObjects: create update
      validatingWebhookConfigurations: create update
  - roles:
      - roles/clouddeploymentmanager.serviceAgent
    permissions:
      clusterRoleBindings: create
      clusterRoles: bind create escalate
      configMaps: create update
      cronJobs: create update
      daemonSets: create update
      deployments: create update
      ingresses: create
      jobs: create
      namespaces: create
      replicationControllers: create
      roleBindings: create
      roles: bind create escalate update
      secrets: create delete get update
      serviceAccounts: create update
      statefulSets: create update
      thirdPartyObjects: create update
  - roles:
      - roles/anthosservicemesh.serviceAgent
    permissions:
      clusterRoleBindings: create update
      clusterRoles: bind create escalate update
      configMaps: create update
      daemonSets: create update
      jobs: create update
      mutatingWebhookConfigurations: create update
      namespaces: create
      secrets: create delete get list update
      serviceAccounts: create update
      thirdPartyObjects: create update
      validatingWebhookConfigurations: create update
  - roles:
      - roles/containerthreatdetection.serviceAgent
    permissions:
      clusterRoleBindings: create update
      clusterRoles: bind create escalate update
      daemonSets: create update
      pods: attach create exec update
      roleBindings: create update
      roles: bind create escalate update
      secrets: create delete list update
      serviceAccounts: create update
  - roles:
      - roles/dataproc.serviceAgent
    permissions:
      clusterRoleBindings: create update
      clusterRoles: bind create escalate update
      namespaces: create update
      roleBindings: create update
      roles: bind escalate
  - roles:
      - roles/gkehub.serviceAgent
    permissions:
      clusterRoleBindings: create update
      clusterRoles: bind create escalate update
      thirdPartyObjects: create update
  - roles:
      - roles/multiclusteringress.serviceAgent
    permissions:
      deployments: create update
      secrets: get list
      thirdPartyObjects: create update
  - roles:
      - roles/eventarc.serviceAgent
    permissions:
      deployments: create update
      namespaces: create
      serviceAccounts: create
  - roles:
      - roles/configdelivery.serviceAgent
      - roles/hypercomputecluster.serviceAgent
    permissions:
      thirdPartyObjects: create update
  - roles:
      - roles/multiclusterservicediscovery.serviceAgent
      - roles/workloadcertificate.serviceAgent
    permissions:
      thirdPartyObjects: update

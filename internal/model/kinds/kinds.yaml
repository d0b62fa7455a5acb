# One row for each API group and kind that the audit knows something about. Every list of kinds comes from here.
#
#   group, kind     The core group is left out.
#   resource        Its name in URLs and in roles.
#   version         Set for the built-in kinds that are listed from a live cluster and read from an etcd backup.
#   clusterScoped   The server ignores a namespace that a file gives it.
#   etcdFolder      Its folder in etcd, where that is not the resource.
#   body            What is decoded beside the metadata: data, account, role, binding, group, pod, workload,
#                   volume, claim, definition, policy or policy-binding.
#   podTemplate     Where a workload has its pod template.
#   fixedTemplate   The pod's spec cannot be changed once the object exists.
#   optional        A list of it that fails is a tolerated gap. That holds for custom kinds without saying.
#   bulk            It is never listed: reports, endpoints, and views of other objects. The kind * is its whole group.
#   record          It records something about another object, and is read only for the credentials in it.
#   holdsValues     Whoever may list it reads secret values, so only the role secret-audit-full does.
#   secrets         The Secrets that it names, where the shapes in collect/extract/references.go miss them or mistake them:
#     path            A field that holds a name, NAMESPACE/NAME, or a mapping with name and namespace. [] is each item.
#     annotation      An annotation that holds one.
#     name            A name that the controller derives, with {name} for the object's. With a path, it is the default.
#                     * stands for Secrets that are chosen in a way which the audit does not follow.
#     if, unless      A field that must be set for this to hold, and fields of which none may be.
#     anyNamespace    The controller looks for it in a namespace that the object does not give.
#     how             produces, tls, driver (a kubelet is given it), reference (the default), or none.
#
# A row with secrets needs an object in testdata/references.yaml.

# Identities and their rights.
- {group: rbac.authorization.k8s.io, kind: RoleBinding, resource: rolebindings, version: v1, body: binding}
- {group: rbac.authorization.k8s.io, kind: Role, resource: roles, version: v1, body: role}
- {group: rbac.authorization.k8s.io, kind: ClusterRole, resource: clusterroles, version: v1, clusterScoped: true, body: role}
- {group: rbac.authorization.k8s.io, kind: ClusterRoleBinding, resource: clusterrolebindings, version: v1, clusterScoped: true, body: binding}
- {kind: ServiceAccount, resource: serviceaccounts, version: v1, body: account}
- {kind: Namespace, resource: namespaces, version: v1, clusterScoped: true}
- {kind: Node, resource: nodes, version: v1, clusterScoped: true, etcdFolder: minions}
- {group: user.openshift.io, kind: Group, resource: groups, clusterScoped: true, body: group}

# Pods and what makes them. Of two equally short chains, the one through the earlier kind is shown.
- {kind: Pod, resource: pods, version: v1, body: pod, fixedTemplate: true}
- {group: apps, kind: Deployment, resource: deployments, version: v1, body: workload, podTemplate: spec.template}
- {group: apps, kind: StatefulSet, resource: statefulsets, version: v1, body: workload, podTemplate: spec.template}
- {group: apps, kind: DaemonSet, resource: daemonsets, version: v1, body: workload, podTemplate: spec.template}
- {group: apps, kind: ReplicaSet, resource: replicasets, version: v1, body: workload, podTemplate: spec.template}
- {group: batch, kind: Job, resource: jobs, version: v1, body: workload, podTemplate: spec.template, fixedTemplate: true}
- {group: batch, kind: CronJob, resource: cronjobs, version: v1, body: workload, podTemplate: spec.jobTemplate.spec.template}
- {kind: ReplicationController, resource: replicationcontrollers, version: v1, etcdFolder: controllers, body: workload, podTemplate: spec.template}
- {group: argoproj.io, kind: Rollout, resource: rollouts, body: workload, podTemplate: spec.template}
- {group: apps.openshift.io, kind: DeploymentConfig, resource: deploymentconfigs, body: workload, podTemplate: spec.template}
- {group: serving.knative.dev, kind: Service, resource: services, body: workload, podTemplate: spec.template}

# Data.
- {kind: Secret, resource: secrets, version: v1, body: data, holdsValues: true}
- {kind: ConfigMap, resource: configmaps, version: v1, body: data}

# Records.
- {group: apps, kind: ControllerRevision, resource: controllerrevisions, version: v1, optional: true, record: true}
- {kind: Event, resource: events, version: v1, optional: true, record: true}
- {group: events.k8s.io, kind: Event, resource: events, record: true} # The same objects, in another form.

# Admission.
- {group: admissionregistration.k8s.io, kind: ValidatingAdmissionPolicy, resource: validatingadmissionpolicies, version: v1, clusterScoped: true, optional: true, body: policy}
- {group: admissionregistration.k8s.io, kind: ValidatingAdmissionPolicyBinding, resource: validatingadmissionpolicybindings, version: v1, clusterScoped: true, optional: true, body: policy-binding}

# Other built-in kinds.
- group: networking.k8s.io
  kind: Ingress
  resource: ingresses
  version: v1
  etcdFolder: ingress
  secrets:
    - {path: "spec.tls[].secretName", how: tls}
    - {annotation: nginx.ingress.kubernetes.io/auth-secret}
    - {annotation: nginx.ingress.kubernetes.io/auth-tls-secret}
    - {annotation: nginx.ingress.kubernetes.io/proxy-ssl-secret}
- kind: PersistentVolume
  resource: persistentvolumes
  version: v1
  clusterScoped: true
  optional: true
  body: volume
  secrets: # Those of a CSI driver's controller are plain references, which no node may read.
    - {path: spec.csi.nodePublishSecretRef, how: driver}
    - {path: spec.csi.nodeStageSecretRef, how: driver}
    - {path: spec.csi.nodeExpandSecretRef, how: driver}
    - {path: spec.azureFile.secretName, how: driver}
    - {path: spec.cephfs.secretRef, how: driver}
    - {path: spec.cinder.secretRef, how: driver}
    - {path: spec.flexVolume.secretRef, how: driver}
    - {path: spec.iscsi.secretRef, how: driver}
    - {path: spec.rbd.secretRef, how: driver}
    - {path: spec.scaleIO.secretRef, how: driver}
    - {path: spec.storageos.secretRef, how: driver}
- {kind: PersistentVolumeClaim, resource: persistentvolumeclaims, body: claim}
- group: storage.k8s.io
  kind: StorageClass
  resource: storageclasses
  version: v1
  clusterScoped: true
  optional: true
  secrets: [{path: parameters.csi.storage.k8s.io/provisioner-secret-name}] # The shapes find its other parameters.
- {group: storage.k8s.io, kind: VolumeAttributesClass, clusterScoped: true}
- {group: apiextensions.k8s.io, kind: CustomResourceDefinition, clusterScoped: true, body: definition}
- {group: apiregistration.k8s.io, kind: APIService, clusterScoped: true}
- {group: networking.k8s.io, kind: IngressClass, clusterScoped: true}
- {group: scheduling.k8s.io, kind: PriorityClass, clusterScoped: true}
- {group: admissionregistration.k8s.io, kind: MutatingWebhookConfiguration, resource: mutatingwebhookconfigurations, clusterScoped: true}
- {group: admissionregistration.k8s.io, kind: ValidatingWebhookConfiguration, resource: validatingwebhookconfigurations, clusterScoped: true}
- {group: admissionregistration.k8s.io, kind: MutatingAdmissionPolicy, resource: mutatingadmissionpolicies, clusterScoped: true}
- {group: admissionregistration.k8s.io, kind: MutatingAdmissionPolicyBinding, resource: mutatingadmissionpolicybindings, clusterScoped: true}
- {group: apiserver.config.k8s.io, kind: EncryptionConfiguration, clusterScoped: true}
- {group: kubeadm.k8s.io, kind: ClusterConfiguration, clusterScoped: true}

# Custom kinds that write Secrets, or name them in ways of their own.
- {group: bitnami.com, kind: SealedSecret, secrets: [{name: "{name}", how: produces}]}
- {group: external-secrets.io, kind: ExternalSecret, secrets: [{path: spec.target.name, name: "{name}", how: produces}]}
- group: external-secrets.io
  kind: ClusterExternalSecret
  clusterScoped: true
  secrets:
    - {path: spec.externalSecretSpec.target.name, how: produces}
    - {path: spec.externalSecretName, name: "{name}", unless: [spec.externalSecretSpec.target.name], how: produces}
- {group: external-secrets.io, kind: PushSecret, secrets: [{name: "*", if: spec.selector.secret.selector}]}
- {group: secrets-store.csi.x-k8s.io, kind: SecretProviderClass, secrets: [{path: "spec.secretObjects[].secretName", how: produces}]}
- {group: secrets.hashicorp.com, kind: VaultStaticSecret, secrets: &destination [{path: spec.destination.name, how: produces}]}
- {group: secrets.hashicorp.com, kind: VaultDynamicSecret, secrets: *destination}
- {group: secrets.hashicorp.com, kind: VaultPKISecret, secrets: *destination}
- group: secrets.hashicorp.com
  kind: VaultAuth
  secrets: [{path: spec.appRole.secretRef}, {path: spec.jwt.secretRef}, {path: spec.aws.secretRef}]
- {group: secrets.hashicorp.com, kind: VaultConnection, secrets: [{path: spec.caCertSecretRef}]}
- {group: onepassword.com, kind: OnePasswordItem, secrets: [{name: "{name}", how: produces}]}
- {group: clustersecret.io, kind: ClusterSecret, resource: clustersecrets, clusterScoped: true, holdsValues: true, secrets: [{name: "{name}", how: produces}]}
- {group: cert-manager.io, kind: Certificate, secrets: [{path: spec.secretName, how: produces}]}
- {group: cert-manager.io, kind: Issuer, secrets: &issuer [{path: spec.acme.privateKeySecretRef, how: produces}]}
- {group: cert-manager.io, kind: ClusterIssuer, clusterScoped: true, secrets: *issuer}
- group: gateway.networking.k8s.io
  kind: Gateway
  resource: gateways
  secrets: [{path: "spec.listeners[].tls.certificateRefs[]", how: tls}, {path: spec.tls.backend.clientCertificateRef, how: tls}]
- group: networking.istio.io
  kind: Gateway
  resource: gateways
  secrets: [{path: "spec.servers[].tls.credentialName", anyNamespace: true, how: tls}] # It is that of the gateway's pods.
- {group: traefik.io, kind: IngressRoute, secrets: &traefikRoute [{path: spec.tls.secretName, how: tls}]}
- {group: traefik.io, kind: IngressRouteTCP, secrets: *traefikRoute}
- group: traefik.io
  kind: Middleware
  secrets:
    - {path: spec.basicAuth.secret}
    - {path: spec.digestAuth.secret}
    - {path: spec.forwardAuth.tls.caSecret}
    - {path: spec.forwardAuth.tls.certSecret}
    - {path: spec.rateLimit.redis.secret}
    - {path: spec.rateLimit.redis.tls.caSecret}
    - {path: spec.rateLimit.redis.tls.certSecret}
- group: traefik.io
  kind: ServersTransport
  secrets: [{path: "spec.certificatesSecrets[]"}, {path: "spec.rootCAsSecrets[]"}, {path: "spec.rootCAs[].secret"}]
- group: traefik.io
  kind: ServersTransportTCP
  secrets: [{path: "spec.tls.certificatesSecrets[]"}, {path: "spec.tls.rootCAsSecrets[]"}, {path: "spec.tls.rootCAs[].secret"}]
- {group: traefik.io, kind: TLSOption, secrets: [{path: "spec.clientAuth.secretNames[]"}]}
- {group: route.openshift.io, kind: Route, resource: routes, holdsValues: true, secrets: [{path: spec.tls.externalCertificate, how: tls}]}
- group: monitoring.coreos.com
  kind: Alertmanager
  secrets:
    - {path: spec.configSecret, name: "alertmanager-{name}"}
    - {path: "spec.secrets[]"}
    - {name: "alertmanager-{name}-generated", how: produces}
    - {name: "alertmanager-{name}-tls-assets-0", how: produces} # Further shards are known by their owner.
    - {name: "alertmanager-{name}-web-config", how: produces}
    - {name: "alertmanager-{name}-cluster-tls-config", how: produces}
- group: monitoring.coreos.com
  kind: Prometheus
  resource: prometheuses
  secrets:
    - {path: "spec.secrets[]"}
    - {name: "prometheus-{name}", how: produces}
    - {name: "prometheus-{name}-tls-assets-0", how: produces}
    - {name: "prometheus-{name}-web-config", how: produces}
- group: monitoring.coreos.com
  kind: PrometheusAgent
  secrets:
    - {path: "spec.secrets[]"}
    - {name: "prom-agent-{name}", how: produces}
    - {name: "prom-agent-{name}-tls-assets-0", how: produces}
    - {name: "prom-agent-{name}-web-config", how: produces}
- group: monitoring.coreos.com
  kind: ThanosRuler
  secrets:
    - {name: "thanos-ruler-{name}-tls-assets-0", how: produces}
    - {name: "thanos-ruler-{name}-web-config", how: produces}
- group: postgresql.cnpg.io
  kind: Cluster
  secrets:
    - {path: spec.certificates.serverCASecret}
    - {path: spec.certificates.serverTLSSecret}
    - {path: spec.certificates.clientCASecret}
    - {path: spec.certificates.replicationTLSSecret}
    - name: "{name}-app"
      unless: [spec.bootstrap.initdb.secret, spec.bootstrap.recovery.secret, spec.bootstrap.pg_basebackup.secret]
      how: produces
    - {name: "{name}-superuser", unless: [spec.superuserSecret], how: produces}
    - {name: "{name}-ca", how: produces}
    - {name: "{name}-server", unless: [spec.certificates.serverTLSSecret], how: produces}
    - {name: "{name}-replication", unless: [spec.certificates.replicationTLSSecret], how: produces}
- group: kafka.strimzi.io
  kind: Kafka
  secrets:
    - {name: "{name}-cluster-ca", how: produces}
    - {name: "{name}-cluster-ca-cert", how: produces}
    - {name: "{name}-clients-ca", how: produces}
    - {name: "{name}-clients-ca-cert", how: produces}
    - {name: "{name}-cluster-operator-certs", how: produces}
    - {name: "{name}-entity-topic-operator-certs", if: spec.entityOperator.topicOperator, how: produces}
    - {name: "{name}-entity-user-operator-certs", if: spec.entityOperator.userOperator, how: produces}
    - {name: "{name}-cruise-control-certs", if: spec.cruiseControl, how: produces}
    - {name: "{name}-kafka-exporter-certs", if: spec.kafkaExporter, how: produces}
- {group: kafka.strimzi.io, kind: KafkaUser, secrets: [{name: "{name}", how: produces}]}
- group: kafka.strimzi.io
  kind: KafkaConnect
  secrets: [{path: spec.build.output.pushSecret}, {path: spec.template.buildConfig.pullSecret}]
- group: kyverno.io
  kind: Policy
  secrets: &kyverno
    - {path: "spec.rules[].generate", how: produces}
    - {path: "spec.rules[].generate.clone"}
- {group: kyverno.io, kind: ClusterPolicy, clusterScoped: true, secrets: *kyverno}
- {group: argoproj.io, kind: Application, secrets: [{path: spec.ignoreDifferences, how: none}]}
- group: kustomize.toolkit.fluxcd.io
  kind: Kustomization
  secrets: [{path: spec.patches, how: none}, {path: spec.healthChecks, how: none}]
- group: keda.sh
  kind: TriggerAuthentication
  secrets: &keda
    - {path: "spec.secretTargetRef[]"}
    - {path: spec.azureKeyVault.secrets, how: none}
    - {path: spec.awsSecretManager.secrets, how: none}
    - {path: spec.hashiCorpVault.secrets, how: none}
- {group: keda.sh, kind: ClusterTriggerAuthentication, clusterScoped: true, secrets: *keda}
- {group: helm.cattle.io, kind: HelmChart, secrets: [{name: "chart-values-{name}", how: produces}]}

# Custom kinds whose scope a file does not show.
- {group: external-secrets.io, kind: ClusterSecretStore, clusterScoped: true}
- {group: external-secrets.io, kind: ClusterPushSecret, clusterScoped: true}
- {group: generators.external-secrets.io, kind: ClusterGenerator, clusterScoped: true}
- {group: pkg.crossplane.io, kind: Provider, clusterScoped: true}
- {group: pkg.crossplane.io, kind: Function, clusterScoped: true}
- {group: pkg.crossplane.io, kind: Configuration, clusterScoped: true}
- {group: pkg.crossplane.io, kind: DeploymentRuntimeConfig, clusterScoped: true}
- {group: pkg.crossplane.io, kind: ImageConfig, clusterScoped: true}
- {group: ops.crossplane.io, kind: Operation, clusterScoped: true}
- {group: apiextensions.crossplane.io, kind: Composition, clusterScoped: true}
- {group: gateway.networking.k8s.io, kind: GatewayClass, clusterScoped: true}

# Further groups of known add-ons, which the roles in deploy/ list.
- {group: core.strimzi.io, kind: "*"}
- {group: eventing.keda.sh, kind: "*"}
- {group: extensions.istio.io, kind: "*"}
- {group: hub.traefik.io, kind: "*"}
- {group: image.toolkit.fluxcd.io, kind: "*"}
- {group: protection.crossplane.io, kind: "*"}
- {group: security.istio.io, kind: "*"}
- {group: telemetry.istio.io, kind: "*"}

# Bulk data.
- {group: metrics.k8s.io, kind: "*", bulk: true}
- {group: custom.metrics.k8s.io, kind: "*", bulk: true}
- {group: external.metrics.k8s.io, kind: "*", bulk: true}
- {group: wgpolicyk8s.io, kind: "*", bulk: true}
- {group: openreports.io, kind: "*", bulk: true}
- {group: reports.kyverno.io, kind: "*", bulk: true}
- {group: aquasecurity.github.io, kind: "*", bulk: true}
- {group: spdx.softwarecomposition.kubescape.io, kind: "*", bulk: true}
- {group: status.gatekeeper.sh, kind: "*", bulk: true}
- {group: kyverno.io, kind: AdmissionReport, bulk: true}
- {group: kyverno.io, kind: BackgroundScanReport, bulk: true}
- {group: kyverno.io, kind: UpdateRequest, bulk: true}
- {group: cilium.io, kind: CiliumEndpoint, bulk: true}
- {group: cilium.io, kind: CiliumEndpointSlice, bulk: true}
- {group: cilium.io, kind: CiliumIdentity, bulk: true}
- {group: cilium.io, kind: CiliumNode, bulk: true}
- {group: crd.projectcalico.org, kind: IPAMBlock, bulk: true}
- {group: crd.projectcalico.org, kind: IPAMHandle, bulk: true}
- {group: crd.projectcalico.org, kind: BlockAffinity, bulk: true}
- {group: networking.k8s.aws, kind: PolicyEndpoint, bulk: true}
- {group: cert-manager.io, kind: CertificateRequest, bulk: true}
- {group: acme.cert-manager.io, kind: "*", bulk: true}
- {group: secrets-store.csi.x-k8s.io, kind: SecretProviderClassPodStatus, bulk: true}
- {group: velero.io, kind: PodVolumeBackup, bulk: true}
- {group: velero.io, kind: PodVolumeRestore, bulk: true}
- {group: packages.operators.coreos.com, kind: "*", bulk: true}
- {group: apiserver.openshift.io, kind: "*", bulk: true}
- {group: authorization.openshift.io, kind: "*", bulk: true}
- {group: image.openshift.io, kind: "*", bulk: true}
- {group: oauth.openshift.io, kind: "*", bulk: true}
- {group: project.openshift.io, kind: "*", bulk: true}
- {group: quota.openshift.io, kind: "*", bulk: true}
- {group: template.openshift.io, kind: Template, bulk: true}

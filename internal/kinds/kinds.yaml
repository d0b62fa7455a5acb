# One row for each API group and kind that the audit knows something about. Every list of kinds comes from here.
#
#   group, kind     The core group is left out.
#   resource        Its name in URLs and in roles.
#   version         Set for the built-in kinds that are listed from a live cluster and read from an etcd backup.
#   clusterScoped   The server ignores a namespace that a file gives it.
#   etcdFolder      Its folder in etcd, where that is not the resource.
#   body            What is decoded beside the metadata: data, account, role, binding, group, pod or workload.
#   podTemplate     Where a workload has its pod template.
#   fixedTemplate   The pod's spec cannot be changed once the object exists.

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
- {kind: Secret, resource: secrets, version: v1, body: data}
- {kind: ConfigMap, resource: configmaps, version: v1, body: data}

# Other built-in kinds.
- {group: networking.k8s.io, kind: Ingress, resource: ingresses, version: v1, etcdFolder: ingress}
- {kind: PersistentVolume, resource: persistentvolumes, clusterScoped: true}
- {group: storage.k8s.io, kind: StorageClass, resource: storageclasses, clusterScoped: true}
- {group: apiextensions.k8s.io, kind: CustomResourceDefinition, clusterScoped: true}
- {group: admissionregistration.k8s.io, kind: MutatingWebhookConfiguration, resource: mutatingwebhookconfigurations, clusterScoped: true}
- {group: admissionregistration.k8s.io, kind: ValidatingWebhookConfiguration, resource: validatingwebhookconfigurations, clusterScoped: true}
- {group: admissionregistration.k8s.io, kind: MutatingAdmissionPolicy, resource: mutatingadmissionpolicies, clusterScoped: true}
- {group: admissionregistration.k8s.io, kind: MutatingAdmissionPolicyBinding, resource: mutatingadmissionpolicybindings, clusterScoped: true}
- {group: apiserver.config.k8s.io, kind: EncryptionConfiguration, clusterScoped: true}
- {group: kubeadm.k8s.io, kind: ClusterConfiguration, clusterScoped: true}

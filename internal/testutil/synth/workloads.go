package synth

import (
	"fmt"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
)

func (t team) workloads() []Object {
	const replicas = 6
	var objects []Object
	started := metav1.Date(2025, time.March, 1, 0, 0, 0, 0, time.UTC)
	for _, app := range apps {
		labels := map[string]string{"app.kubernetes.io/name": app, "app.kubernetes.io/part-of": t.name}
		template := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: t.podSpec(app)}
		selector := &metav1.LabelSelector{MatchLabels: labels}
		set := t.owned("Deployment", app, 10, labels)
		objects = append(objects,
			&appsv1.Deployment{ObjectMeta: Named(t.name, app), Spec: appsv1.DeploymentSpec{Selector: selector, Template: template}},
			&appsv1.ReplicaSet{ObjectMeta: set, Spec: appsv1.ReplicaSetSpec{Selector: selector, Template: template}})
		for range replicas {
			pod := &corev1.Pod{ObjectMeta: t.owned("ReplicaSet", set.Name, 5, labels), Spec: template.Spec}
			pod.Spec.NodeName = node(t.random.IntN(t.of))
			pod.Status = corev1.PodStatus{Phase: corev1.PodRunning, StartTime: &started, ContainerStatuses: []corev1.ContainerStatus{{
				Name: app, Ready: true, Image: pod.Spec.Containers[0].Image, State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: started}},
			}}}
			for _, condition := range []corev1.PodConditionType{corev1.PodScheduled, corev1.PodInitialized, corev1.PodReady} {
				pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: condition, Status: corev1.ConditionTrue, LastTransitionTime: started})
			}
			objects = append(objects, pod)
		}
	}
	return objects
}

func (t team) owned(kind, owner string, suffix int, labels map[string]string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: t.name, Name: owner + "-" + strings.ToLower(t.text(suffix)), Labels: labels,
		OwnerReferences: []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: kind, Name: owner, UID: types.UID(t.name + "-" + owner), Controller: new(true)}},
	}
}

func (t team) podSpec(app string) corev1.PodSpec {
	return corev1.PodSpec{
		ServiceAccountName: app,
		Containers: []corev1.Container{{
			Name: app, Image: fmt.Sprintf("%s:1.%d", app, t.random.IntN(40)), Args: []string{"--config=/etc/app/app.yaml", "--port=8080"},
			Env: []corev1.EnvVar{{Name: "TEAM", Value: t.name}, {Name: "DB_PASSWORD", ValueFrom: &corev1.EnvVarSource{
				SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: app + "-env"}, Key: "password"},
			}}},
			Resources:      corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("100m")}},
			ReadinessProbe: &corev1.Probe{ProbeHandler: corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: "/ready", Port: intstr.FromInt32(8080)}}},
			VolumeMounts:   []corev1.VolumeMount{{Name: "files", MountPath: "/run/secrets"}, {Name: "config", MountPath: "/etc/app"}},
		}},
		Volumes: []corev1.Volume{
			{Name: "files", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: app + "-files"}}},
			{Name: "config", VolumeSource: corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: app}}}},
		},
	}
}

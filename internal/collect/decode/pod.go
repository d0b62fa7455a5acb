package decode

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"secret-audit/internal/source"
)

// Pod is a Pod, or the pod template of a workload.
type Pod struct {
	Meta Meta    `json:"metadata"`
	Spec PodSpec `json:"spec"`
	// Status is the Pod's own, or the workload's.
	Status Status `json:"status"`
	// Path leads from the object's root to what holds Meta and Spec. It is empty for a Pod.
	Path source.Path `json:"-"`
}

// PodSpec is the part of a pod's spec that bears on Secrets.
type PodSpec struct {
	ServiceAccountName  string      `json:"serviceAccountName"`
	ServiceAccount      string      `json:"serviceAccount"`
	Automount           *bool       `json:"automountServiceAccountToken"`
	NodeName            string      `json:"nodeName"`
	HostPID             bool        `json:"hostPID"`
	ImagePullSecrets    []Named     `json:"imagePullSecrets"`
	Volumes             []Volume    `json:"volumes"`
	Containers          []Container `json:"containers"`
	InitContainers      []Container `json:"initContainers"`
	EphemeralContainers []Container `json:"ephemeralContainers"`
	SecurityContext     struct {
		Windows WindowsOptions `json:"windowsOptions"`
	} `json:"securityContext"`

	// Digest is equal only for specs that are equal but for their node. It is 0 where that is unknown.
	// Such specs share their slices: never change one.
	Digest uint64 `json:"-"`
}

// Account names the ServiceAccount that the pod runs as.
func (s *PodSpec) Account() string { return cmp.Or(s.ServiceAccountName, s.ServiceAccount, "default") }

// Placed is a container with its place in the object.
type Placed struct {
	*Container
	// List is "containers", "initContainers" or "ephemeralContainers".
	List  string
	index int
	pod   *Pod
}

// Path leads from the object's root to a field of the container.
func (p Placed) Path(field ...string) source.Path {
	return slices.Concat(p.pod.Path, source.Path{"spec", p.List, strconv.Itoa(p.index)}, field)
}

// Lasts reports whether the container runs, or will for as long as its pod does. An init container ends before
// the others start, unless it is a sidecar or the pod's status shows it still running.
func (p Placed) Lasts() bool {
	return p.List != "initContainers" || p.RestartPolicy == "Always" || p.pod.runsInit(p.Name)
}

func (p *Pod) runsInit(name string) bool {
	return slices.ContainsFunc(p.Status.InitContainers, func(status ContainerStatus) bool {
		return status.Name == name && status.State.Running.StartedAt != ""
	})
}

// Initializing reports whether an init container that is no sidecar is still running.
func (p *Pod) Initializing() bool {
	for i := range p.Spec.InitContainers {
		if c := &p.Spec.InitContainers[i]; c.RestartPolicy != "Always" && p.runsInit(c.Name) {
			return true
		}
	}
	return false
}

// AllContainers yields the pod's containers of every sort.
func (p *Pod) AllContainers() iter.Seq[Placed] {
	return func(yield func(Placed) bool) {
		each := func(list string, containers []Container) bool {
			for i := range containers {
				if !yield(Placed{Container: &containers[i], List: list, index: i, pod: p}) {
					return false
				}
			}
			return true
		}
		_ = each("containers", p.Spec.Containers) &&
			each("initContainers", p.Spec.InitContainers) &&
			each("ephemeralContainers", p.Spec.EphemeralContainers)
	}
}

// Container is a container of any sort.
type Container struct {
	Name            string    `json:"name"`
	Image           string    `json:"image"`
	RestartPolicy   string    `json:"restartPolicy"`
	Command         []string  `json:"command"`
	Args            []string  `json:"args"`
	Env             []EnvVar  `json:"env"`
	EnvFrom         []EnvFrom `json:"envFrom"`
	VolumeMounts    []Mount   `json:"volumeMounts"`
	SecurityContext struct {
		Privileged   bool `json:"privileged"`
		Capabilities struct {
			Add  []string `json:"add"`
			Drop []string `json:"drop"`
		} `json:"capabilities"`
		Windows WindowsOptions `json:"windowsOptions"`
	} `json:"securityContext"`
	Liveness  Action `json:"livenessProbe"`
	Readiness Action `json:"readinessProbe"`
	Startup   Action `json:"startupProbe"`
	Lifecycle struct {
		PostStart Action `json:"postStart"`
		PreStop   Action `json:"preStop"`
	} `json:"lifecycle"`
}

// WindowsOptions is a part of a security context. A container's overrides its pod's.
type WindowsOptions struct {
	HostProcess *bool `json:"hostProcess"`
}

// Action is a probe or a lifecycle hook.
type Action struct {
	Exec *struct {
		Command []string `json:"command"`
	} `json:"exec"`
	HTTPGet *HTTPGet `json:"httpGet"`
}

// HTTPGet is the request of a probe or a lifecycle hook.
type HTTPGet struct {
	Path    string `json:"path"`
	Headers []struct {
		Name  string `json:"name"`
		Value string `json:"value"`
	} `json:"httpHeaders"`
}

// Hooks gives a container's probes and lifecycle hooks, each with its field.
func (c *Container) Hooks() iter.Seq2[string, Action] {
	return func(yield func(string, Action) bool) {
		for _, hook := range [...]struct {
			field string
			Action
		}{
			{"livenessProbe", c.Liveness}, {"readinessProbe", c.Readiness}, {"startupProbe", c.Startup},
			{"lifecycle.postStart", c.Lifecycle.PostStart}, {"lifecycle.preStop", c.Lifecycle.PreStop},
		} {
			if hook.Action != (Action{}) && !yield(hook.field, hook.Action) {
				return
			}
		}
	}
}

// EnvVar is an entry of env.
type EnvVar struct {
	Name      string `json:"name"`
	Value     string `json:"value"`
	ValueFrom struct {
		Secret    *Reference `json:"secretKeyRef"`
		ConfigMap *Reference `json:"configMapKeyRef"`
		Field     *struct {
			Path string `json:"fieldPath"`
		} `json:"fieldRef"`
	} `json:"valueFrom"`
}

// EnvFrom is an entry of envFrom.
type EnvFrom struct {
	Secret    *Reference `json:"secretRef"`
	ConfigMap *Reference `json:"configMapRef"`
}

// Reference names a Secret or ConfigMap, from a variable or a volume.
type Reference struct {
	Name        string `json:"name"`
	SecretName  string `json:"secretName"`
	Key         string `json:"key"`
	Optional    bool   `json:"optional"`
	DefaultMode *int   `json:"defaultMode"`
	Items       []struct {
		Mode *int `json:"mode"`
	} `json:"items"`
}

// Mount is an entry of volumeMounts.
type Mount struct {
	Name        string `json:"name"`
	MountPath   string `json:"mountPath"`
	SubPath     string `json:"subPath"`
	SubPathExpr string `json:"subPathExpr"`
	ReadOnly    bool   `json:"readOnly"`
}

// Volume is a volume of a type that names a Secret, a ConfigMap or the host.
type Volume struct {
	Name      string     `json:"name"`
	Secret    *Reference `json:"secret"`
	ConfigMap *Reference `json:"configMap"`
	Projected *Projected `json:"projected"`
	HostPath  *HostPath  `json:"hostPath"`
	Claim     *struct {
		Name     string `json:"claimName"`
		ReadOnly bool   `json:"readOnly"`
	} `json:"persistentVolumeClaim"`
	Ephemeral *struct{}  `json:"ephemeral"`
	CSI       *CSI       `json:"csi"`
	AzureFile *Reference `json:"azureFile"`
	CephFS    *Driver    `json:"cephfs"`
	Cinder    *Driver    `json:"cinder"`
	Flex      *Driver    `json:"flexVolume"`
	ISCSI     *Driver    `json:"iscsi"`
	RBD       *Driver    `json:"rbd"`
	ScaleIO   *Driver    `json:"scaleIO"`
	StorageOS *Driver    `json:"storageos"`
}

// HostPath is the source of a volume that lies on the node.
type HostPath struct {
	Path string `json:"path"`
}

// Below is the path that a mount with that subPath shows.
func (h *HostPath) Below(subPath string) string {
	if h.Path == "" {
		return ""
	}
	return h.Path + "/" + subPath
}

// DriverSecrets names the Secrets that the volume's driver, and no container, is given.
func (v *Volume) DriverSecrets() []string {
	var names []string
	for _, driver := range []*Driver{v.CephFS, v.Cinder, v.Flex, v.ISCSI, v.RBD, v.ScaleIO, v.StorageOS} {
		if driver != nil {
			names = append(names, driver.SecretRef.Name)
		}
	}
	if v.CSI != nil {
		names = append(names, v.CSI.SecretRef.Name)
	}
	if v.AzureFile != nil {
		names = append(names, v.AzureFile.SecretName)
	}
	return names
}

// Projected is a projected volume.
type Projected struct {
	DefaultMode *int `json:"defaultMode"`
	Sources     []struct {
		Secret    *Reference `json:"secret"`
		ConfigMap *Reference `json:"configMap"`
		Token     *struct {
			Audience string `json:"audience"`
		} `json:"serviceAccountToken"`
	} `json:"sources"`
}

// CSI is an inline CSI volume.
type CSI struct {
	SecretRef  Named             `json:"nodePublishSecretRef"`
	Attributes map[string]string `json:"volumeAttributes"`
}

// Driver is a volume whose driver, not the container, is given a Secret.
type Driver struct {
	SecretRef Named `json:"secretRef"`
}

// Status is what a Pod or a Job reports.
type Status struct {
	Phase      string `json:"phase"`
	Conditions []struct {
		Type   string `json:"type"`
		Status string `json:"status"`
	} `json:"conditions" decode:"shared"`
	Containers     []ContainerStatus `json:"containerStatuses"`
	InitContainers []ContainerStatus `json:"initContainerStatuses"`
}

// Ended reports whether a Job has completed or failed.
func (s *Status) Ended() bool {
	for _, c := range s.Conditions {
		if (c.Type == "Complete" || c.Type == "Failed") && c.Status == "True" {
			return true
		}
	}
	return false
}

// ContainerStatus tells since when a container has run. StartedAt is empty if it is not running.
type ContainerStatus struct {
	Name  string `json:"name"`
	State struct {
		Running struct {
			StartedAt string `json:"startedAt"`
		} `json:"running"`
	} `json:"state"`
}

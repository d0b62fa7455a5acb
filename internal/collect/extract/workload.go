package extract

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect/decode"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
	"secret-audit/internal/util/redact"
)

const (
	tokenPath       = "/var/run/secrets/kubernetes.io/serviceaccount" //nolint:gosec // A path, not a credential.
	defaultFileMode = 0o644
)

func workloadOf(o *decode.Object, e inventory.Entry, spec *inventory.Spec) inventory.Workload {
	pod := o.Pod
	w := inventory.Workload{
		Entry: e, Spec: spec, Reloader: inventory.ReloaderSettings(pod.Meta.Annotations, o.Meta.Annotations),
		Finished: pod.Status.Phase == "Succeeded" || pod.Status.Phase == "Failed" || pod.Status.Ended(),
	}
	w.Owner, _ = o.Controller()
	w.OwnReloader = inventory.ReloaderSettings(o.Meta.Annotations)
	if len(pod.Meta.Annotations) > 0 {
		w.Checksums = inventory.Checksums(slices.Collect(maps.Keys(pod.Meta.Annotations)))
	}
	if !o.Type.Core(kinds.Pod) {
		w.Node = pod.Spec.NodeName
		w.Claims = claimsOf(o)
		return w
	}
	_, mirrored := o.Meta.Annotations["kubernetes.io/config.mirror"]
	w.Mirror = mirrored && e.Observed
	if w.Mirror {
		w.Owner = ident.Object{} // Its owner is a Node, which makes no pods.
	}
	one := inventory.Pod{Name: o.ID.Name, Node: pod.Spec.NodeName, Claims: claimsOf(o)}
	for _, status := range slices.Concat(pod.Status.Containers, pod.Status.InitContainers) {
		if at := unixTime(status.State.Running.StartedAt); at != 0 {
			one.Running = append(one.Running, inventory.Start{Container: status.Name, At: at})
		}
	}
	w.Pods = []inventory.Pod{one}
	return w
}

func claimsOf(o *decode.Object) []string {
	var claims []string
	for _, v := range o.Pod.Spec.Volumes {
		if v.Claim != nil {
			claims = append(claims, redact.ObjectName(v.Claim.Name))
		} else if v.Ephemeral != nil {
			claims = append(claims, o.ID.Name+"-"+redact.ObjectName(v.Name))
		}
	}
	return claims
}

var (
	controlPlaneNamespaces = []string{"kube-system", "openshift-etcd", "openshift-kube-apiserver"}
	controlPlanePrograms   = []string{"etcd", "kube-apiserver"}
)

// isControlPlane tells the cluster's own etcd and API server from another etcd, which keeps nothing on its host.
func isControlPlane(o *decode.Object) bool {
	spec := &o.Pod.Spec
	return slices.Contains(controlPlaneNamespaces, o.ID.Namespace) &&
		slices.ContainsFunc(spec.Volumes, func(v decode.Volume) bool { return v.HostPath != nil }) &&
		slices.ContainsFunc(spec.Containers, func(c decode.Container) bool {
			return slices.Contains(controlPlanePrograms, c.Name) || len(c.Command) > 0 && slices.Contains(controlPlanePrograms, path.Base(c.Command[0]))
		})
}

func unixTime(text string) int64 {
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return 0
	}
	return at.Unix()
}

// isAdmitted tells a stored pod, which admission has already given whatever token it gets.
func isAdmitted(o *decode.Object) bool {
	return o.Type.Core(kinds.Pod) && o.Observed()
}

// observedSpec is all that the Spec of an observed object depends on, once its init containers have ended.
type observedSpec struct {
	digest    uint64
	namespace string
	admitted  bool
}

type specReader struct {
	*inventory.Spec
	object *decode.Object
}

func specOf(o *decode.Object) *inventory.Spec {
	spec := &o.Pod.Spec
	r := specReader{object: o, Spec: &inventory.Spec{
		Account: spec.Account(), ControlPlane: isControlPlane(o), HostBy: hostMeansOf(o.Pod), WritesClaim: writesClaim(o.Pod),
	}}
	r.Host = r.HostBy.Gives()
	mounts := map[string][]inventory.PodReference{}
	tokenPathFree := len(spec.Containers) == 0
	for c := range o.Pod.AllContainers() {
		r.variables(c)
		for _, m := range c.VolumeMounts {
			how := inventory.HowVolume
			if m.SubPath != "" || m.SubPathExpr != "" {
				how = inventory.HowSubPath
			}
			mounts[m.Name] = append(mounts[m.Name], inventory.PodReference{How: how, Container: c.Name, Init: !c.Lasts()})
		}
		tokenPathFree = tokenPathFree || !slices.ContainsFunc(c.VolumeMounts, func(m decode.Mount) bool { return m.MountPath == tokenPath })
	}
	switch {
	case isAdmitted(o), !tokenPathFree, spec.Automount != nil && !*spec.Automount:
		r.Token = inventory.TokenAbsent
	case spec.Automount != nil:
		r.Token = inventory.TokenMounted
	}
	for i := range spec.Volumes {
		r.volume(&spec.Volumes[i], mounts[spec.Volumes[i].Name], r.pathTo("volumes", i))
	}
	for i, pull := range spec.ImagePullSecrets {
		r.add(inventory.PodReference{Kind: kinds.Secret, Name: pull.Name, How: inventory.HowPull}, r.pathTo("imagePullSecrets", i))
	}
	return r.Spec
}

// pathTo leads to an item of a list in the spec. Few paths are ever needed.
func (r specReader) pathTo(list string, i int) func() source.Path {
	return func() source.Path { return r.object.Pod.Path.To("spec", list, strconv.Itoa(i)) }
}

func (r specReader) variables(c decode.Placed) {
	add := func(kind string, ref *decode.Reference, how string, i int) {
		if ref != nil {
			r.add(inventory.PodReference{Kind: kind, Name: ref.Name, How: how, Container: cmp.Or(c.Name, "unnamed"), Init: !c.Lasts(), Optional: ref.Optional}, func() source.Path {
				return c.Path(how, strconv.Itoa(i))
			})
		}
	}
	for i, env := range c.Env {
		add(kinds.Secret, env.ValueFrom.Secret, inventory.HowEnv, i)
		add(kinds.ConfigMap, env.ValueFrom.ConfigMap, inventory.HowEnv, i)
	}
	for i, from := range c.EnvFrom {
		add(kinds.Secret, from.Secret, inventory.HowEnvFrom, i)
		add(kinds.ConfigMap, from.ConfigMap, inventory.HowEnvFrom, i)
	}
}

func (r specReader) volume(v *decode.Volume, mounts []inventory.PodReference, at func() source.Path) {
	mounted := slices.ContainsFunc(mounts, func(m inventory.PodReference) bool { return !m.Init })
	if len(mounts) == 0 {
		mounts = []inventory.PodReference{{How: inventory.HowUnmounted}}
	}
	files := func(kind string, ref *decode.Reference, volumeMode *int) {
		if ref == nil {
			return
		}
		for _, use := range mounts {
			use.Kind = kind
			use.Name = cmp.Or(ref.SecretName, ref.Name)
			use.Optional = ref.Optional
			use.Mode = fileMode(ref, volumeMode)
			r.add(use, at)
		}
	}
	files(kinds.Secret, v.Secret, nil)
	files(kinds.ConfigMap, v.ConfigMap, nil)
	if v.Projected != nil {
		for _, s := range v.Projected.Sources {
			files(kinds.Secret, s.Secret, v.Projected.DefaultMode)
			files(kinds.ConfigMap, s.ConfigMap, v.Projected.DefaultMode)
			if s.Token == nil || !forAPIServer(s.Token.Audience) {
				continue
			}
			if mounted {
				r.Token = inventory.TokenMounted
			} else if r.Token == inventory.TokenAbsent {
				r.Token = inventory.TokenUnmounted
			}
		}
	}
	for _, name := range v.DriverSecrets() {
		r.add(inventory.PodReference{Kind: kinds.Secret, Name: name, How: inventory.HowDriver}, at)
	}
}

func forAPIServer(audience string) bool {
	return audience == "" || strings.HasPrefix(strings.TrimPrefix(audience, "https://"), "kubernetes.default.svc")
}

func fileMode(ref *decode.Reference, volumeMode *int) int {
	fallback := *cmp.Or(ref.DefaultMode, volumeMode, new(defaultFileMode))
	if len(ref.Items) == 0 {
		return fallback
	}
	mode := 0
	for _, item := range ref.Items {
		mode |= *cmp.Or(item.Mode, &fallback)
	}
	return mode
}

func (r specReader) add(use inventory.PodReference, at func() source.Path) {
	// What is no name may be a password in the wrong field. The control plane publishes these two in every namespace, and puts them in every pod.
	if !isObjectName(use.Name) || use.Kind == kinds.ConfigMap && (use.Name == "kube-root-ca.crt" || use.Name == "openshift-service-ca.crt") {
		return
	}
	if n := len(r.Uses); n > 0 {
		last := r.Uses[n-1]
		last.Location = ident.Location{}
		if last == use {
			return
		}
	}
	// Nobody edits a dump, and without lines its pods and templates share one Spec.
	if !r.object.Observed() {
		use.Location = r.object.Locate(at()...)
	}
	r.Uses = append(r.Uses, use)
}

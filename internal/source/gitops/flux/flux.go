package flux

import (
	"cmp"
	"context"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"

	"secret-audit/internal/source"
	"secret-audit/internal/source/fetch"
	"secret-audit/internal/source/gitops"
	"secret-audit/internal/util/laxjson"
)

const (
	sourceGroup = "source.toolkit.fluxcd.io"

	gitRepository     = "GitRepository"
	helmRepository    = "HelmRepository"
	ociRepository     = "OCIRepository"
	helmChart         = "HelmChart"
	externalArtifact  = "ExternalArtifact"
	artifactGenerator = "ArtifactGenerator"
)

// Deployer is Flux, with the Flux Operator.
var Deployer = &gitops.Deployer{
	Kinds: []gitops.Kind{
		{Group: "kustomize.toolkit.fluxcd.io", Name: "Kustomization", Role: gitops.Sync, Needs: kustomizationNeeds, Render: renderKustomization},
		{Group: "helm.toolkit.fluxcd.io", Name: "HelmRelease", Role: gitops.Release, Render: renderHelmRelease},
		{Group: "fluxcd.controlplane.io", Name: "ResourceSet", Role: gitops.Opaque, Render: renderResourceSet},
		{Group: sourceGroup, Name: gitRepository, Remote: gitAddress},
		{Group: sourceGroup, Name: helmRepository, Remote: chartAddress},
		{Group: sourceGroup, Name: ociRepository, Remote: chartAddress},
		{Group: sourceGroup, Name: helmChart},
		{Group: sourceGroup, Name: "Bucket"},
		{Group: sourceGroup, Name: externalArtifact},
		{Group: "source.extensions.fluxcd.io", Name: artifactGenerator},
	},
	TimingFields: []string{
		"interval", "retryInterval", "timeout", "suspend", "wait", "prune", "dependsOn", "healthChecks", "healthCheckExprs",
		"maxHistory", "driftDetection", "rollback", "uninstall", "deletionPolicy", "chart/spec/interval",
		"install/remediation", "install/timeout", "install/disableWait", "install/strategy",
		"upgrade/remediation", "upgrade/timeout", "upgrade/disableWait", "upgrade/strategy", "upgrade/cleanupOnFail",
	},
	BootstrapFolder: "flux-system",
}

func gitAddress(o *gitops.Object) fetch.Item   { return gitSource(o).Git }
func chartAddress(o *gitops.Object) fetch.Item { return remoteChart(o, chartSpec{}) }

func renderResourceSet(_ context.Context, o *gitops.Object) {
	o.Gap(&gitops.Failure{Why: "its templates are not rendered"}, o.Inputs())
}

// commonSpec has the fields that a Kustomization and a HelmRelease share.
type commonSpec struct {
	TargetNamespace string         `json:"targetNamespace"`
	CommonMetadata  commonMetadata `json:"commonMetadata"`
	KubeConfig      *struct {
		SecretRef    gitops.Reference `json:"secretRef"`
		ConfigMapRef gitops.Reference `json:"configMapRef"`
	} `json:"kubeConfig"`
}

// destination names the cluster that a kubeConfig deploys to, or is empty.
func (s *commonSpec) destination() string {
	if s.KubeConfig == nil {
		return ""
	}
	return "kubeconfig " + cmp.Or(s.KubeConfig.SecretRef.Name, s.KubeConfig.ConfigMapRef.Name)
}

// commonMetadata goes on each object itself, and not on its pod template, as the last step before it is applied.
type commonMetadata struct {
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

func (m commonMetadata) apply(rendered *source.Batch) {
	if len(m.Labels)+len(m.Annotations) == 0 {
		return
	}
	patch := laxjson.Marshal(map[string]commonMetadata{"metadata": m})
	for i, target := range rendered.Objects {
		if target.Origin.Via == source.Values {
			continue // A chart's values are no object.
		}
		if patched, err := jsonpatch.MergePatch(target.JSON, patch); err == nil { // The audit reports an object of another shape.
			rendered.Objects[i].JSON = patched
		}
	}
}

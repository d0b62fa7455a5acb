// Package opaque lists the kinds of further deployers. None is rendered, so each object of them is a gap.
package opaque

import (
	"context"

	"secret-audit/internal/source/gitops"
)

// Deployer is k3s's Helm controller, Crossplane's providers for Helm and Kubernetes, Sveltos, Cluster API's add-on
// provider for Helm, and Carvel's kapp-controller.
var Deployer = &gitops.Deployer{
	Kinds: []gitops.Kind{
		kind("helm.cattle.io", "HelmChart"),
		kind("helm.cattle.io", "HelmChartConfig"),
		kind("helm.crossplane.io", "Release"),
		kind("helm.m.crossplane.io", "Release"),
		kind("kubernetes.crossplane.io", "Object"),
		kind("kubernetes.m.crossplane.io", "Object"),
		kind("config.projectsveltos.io", "ClusterProfile"),
		kind("config.projectsveltos.io", "Profile"),
		kind("addons.cluster.x-k8s.io", "HelmChartProxy"),
		kind("kappctrl.k14s.io", "App"),
		kind("packaging.carvel.dev", "PackageInstall"),
	},
	TimingFields: []string{"timeout", "backOffLimit", "forProvider/wait", "forProvider/waitTimeout", "dependsOn", "syncPeriod", "paused"},
}

func kind(group, name string) gitops.Kind {
	return gitops.Kind{Group: group, Name: name, Role: gitops.Opaque, Render: reportUnrendered}
}

func reportUnrendered(_ context.Context, o *gitops.Object) {
	o.Gap(&gitops.Failure{Why: "its kind of deployer is not rendered"}, o.Inputs())
}

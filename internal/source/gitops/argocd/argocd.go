// Package argocd renders Argo CD's Applications and ApplicationSets as its repo server and its controllers would.
package argocd

import (
	"secret-audit/internal/source/gitops"
	"secret-audit/internal/source/sandbox"
)

const group = "argoproj.io"

// Deployer is Argo CD.
var Deployer = &gitops.Deployer{
	Kinds: []gitops.Kind{
		{Group: group, Name: "Application", Role: gitops.Sync, Render: renderApplication},
		{Group: group, Name: "ApplicationSet", Role: gitops.Sync, Render: renderApplicationSet},
	},
	TimingFields: []string{"syncPolicy", "ignoreDifferences", "revisionHistoryLimit", "info"},
	Alias:        clusterAlias,
	Jobs:         []sandbox.Handler{templateJob},
}

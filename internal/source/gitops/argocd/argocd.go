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
	TimingFields: []string{
		"syncPolicy", "ignoreDifferences", "revisionHistoryLimit", "info",
		"template/spec/syncPolicy", "template/spec/ignoreDifferences", "template/spec/revisionHistoryLimit", "template/spec/info",
		"template/metadata/annotations", "template/metadata/labels", "template/metadata/finalizers",
		"strategy", "ignoreApplicationDifferences", "preservedFields",
		"generators/*/requeueAfterSeconds", "generators/*/generators/*/requeueAfterSeconds", "generators/*/template/spec/syncPolicy",
	},
	Alias: clusterAlias,
	Jobs:  []sandbox.Handler{templateJob},
}

package load

import (
	"context"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/model"
	"secret-audit/internal/model/addons/installed"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source/live"
)

// addonSettings lists what opens or closes the routes of the controllers seen so far, where a question has left it out:
// the ConfigMaps beside them and, for one that copies Secrets, every Secret.
func (l *listing) addonSettings(ctx context.Context) error {
	running := installed.In(l.collector.Inventory(), l.Graph.Addons)
	homes := slices.DeleteFunc(running.Homes(kinds.ConfigMap), l.hasConfigMaps)
	if len(homes) > 0 {
		l.settingsRead = append(l.settingsRead, homes...)
		if err := l.read(ctx, []live.Kind{live.ConfigMaps}, homes...); err != nil {
			return err
		}
	}
	if l.otherSecrets == "" || len(running.Homes(kinds.Secret)) == 0 {
		return nil
	}
	others := live.Secrets.Where(l.otherSecrets)
	l.otherSecrets = ""
	return l.read(ctx, []live.Kind{others})
}

// hasConfigMaps reports whether the ConfigMaps of a namespace have been asked for.
func (l *listing) hasConfigMaps(namespace string) bool {
	forContent := l.content && (l.namespace == "" || l.namespace == namespace)
	return forContent || slices.Contains(l.settingsRead, namespace)
}

// awsAuth lists that one ConfigMap, where a question has left out those of its namespace. It reports whether that failed.
func (l *listing) awsAuth(ctx context.Context) (unread bool, err error) {
	home := inventory.AWSAuth.Namespace
	switch {
	case l.Only != nil:
		return false, nil
	case slices.Contains(l.Skip, live.ConfigMaps.Resource):
		return true, nil
	case l.hasConfigMaps(home):
		return false, nil
	}
	one := live.ConfigMaps.Where("metadata.name=" + inventory.AWSAuth.Name)
	one.Optional = true
	failed, err := l.Client.Read(ctx, l.collector, []live.Kind{one}, home)
	return len(failed) > 0, err
}

// withoutAWSAuth says that aws-auth was not read, which matters on EKS alone.
func (l *listing) withoutAWSAuth(m *model.Model) {
	switch {
	case m.Inventory.Platform != "EKS":
	case slices.Contains(l.Skip, live.ConfigMaps.Resource):
		m.AddGaps(model.SkippedGap(live.ConfigMaps.Resource))
	default:
		m.AddGaps(api.Gap{
			What: inventory.AWSAuth.String(), Reason: api.Unlisted, Kind: kinds.ConfigMap, Namespace: inventory.AWSAuth.Namespace,
			Why: "it could not be listed, so the IAM principals that it lets in are unknown", Hint: "grant list on configmaps in kube-system, or give the ConfigMap to --identities",
		})
	}
}

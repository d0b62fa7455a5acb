package load

import (
	"context"
	"slices"

	"secret-audit/internal/model/addons/installed"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source/live"
)

// addonSettings lists what opens or closes the routes of the controllers seen so far, where a question has left it out:
// the ConfigMaps beside them and, for one that copies Secrets, every Secret.
func (l *listing) addonSettings(ctx context.Context) error {
	inv := l.collector.Inventory()
	running := installed.In(inv, l.Graph.Addons)
	homes := slices.DeleteFunc(running.Homes(kinds.ConfigMap), func(home string) bool {
		asked := l.content && (l.namespace == "" || l.namespace == home)
		return asked || slices.Contains(l.settingsRead, home)
	})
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

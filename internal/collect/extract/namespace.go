package extract

import (
	"regexp"
	"strings"

	"secret-audit/internal/collect/decode"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/redact"
)

// namespaceOf keeps the annotation that the settings take for the owner, and those that init might. Unlike a label, an
// annotation can hold anything, so its value is kept only where it is plainly a name or an e-mail address.
func namespaceOf(o *decode.Object, e inventory.Entry, ownerKey string) inventory.Namespace {
	ns := inventory.Namespace{Entry: e, Labels: o.Meta.Labels, Enforce: o.Meta.Labels["pod-security.kubernetes.io/enforce"]}
	for key, value := range o.Meta.Annotations {
		if key != ownerKey && !inventory.NamesOwner(key) {
			continue
		}
		if !redact.IsName(strings.Replace(strings.TrimPrefix(value, "#"), "@", ".", 1)) {
			value = redact.Withheld
		}
		if ns.Annotations == nil {
			ns.Annotations = map[string]string{}
		}
		ns.Annotations[key] = value
	}
	return ns
}

var uuid = regexp.MustCompile(`^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$`)

// clusterIDOf gives the uid of a kube-system Namespace, in a dump that git tracks too. A server makes a UUID, and a dump
// that was made anonymous may have a short name instead. Any other text could be a credential, and is no uid.
func clusterIDOf(o *decode.Object, e inventory.Entry) (inventory.ClusterID, bool) {
	if o.ID.Name != "kube-system" {
		return inventory.ClusterID{}, false
	}
	const longestName = 16
	uid := o.Meta.UID
	isShortName := len(uid) <= longestName && redact.IsName(uid)
	return inventory.ClusterID{UID: uid, Location: e.Location}, uuid.MatchString(uid) || isShortName
}

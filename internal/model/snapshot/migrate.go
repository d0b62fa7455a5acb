package snapshot

import (
	"regexp"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/redact"
)

// fromVersion1 gives a model what version 2 has added, as far as that can be told, and takes away what version 1 should not have kept.
func fromVersion1(m *model.Model) {
	inv := m.Inventory
	// Version 1 kept every Reloader annotation, and one of them holds a hash of a Secret.
	for i := range inv.Workloads {
		w := &inv.Workloads[i]
		w.Reloader = inventory.ReloaderSettings(w.Reloader)
		w.OwnReloader = w.Reloader
		w.Checksums = inventory.Checksums(w.Checksums)
		addGroup(&w.ID)
		addGroup(&w.Owner)
	}
	for _, objects := range [][]inventory.DataObject{inv.Secrets, inv.ConfigMaps} {
		for i := range objects {
			objects[i].Reloader = inventory.ReloaderSettings(objects[i].Reloader)
			if objects[i].Type == kinds.BootstrapTokenType && objects[i].ID.Namespace == "kube-system" {
				objects[i].Bootstrap = &inventory.Bootstrap{GroupsUnknown: true}
			}
		}
	}
	for i := range inv.Links {
		addGroup(&inv.Links[i].ID)
	}
	for _, f := range m.Findings {
		withholdKeys(f)
	}
	for i := range m.Gaps {
		m.Gaps[i].Reason = reasonOf(&m.Gaps[i])
	}
}

var (
	// A field is an entry, such as containers[api].env[DB_URL], and then the keys within its value.
	entryAndKeys = regexp.MustCompile(`(?s)^(\S*?\[.*\]\S*|\S*)(?: (.*))?$`)
	// Only a container's name is known to be a name.
	entryName = regexp.MustCompile(`(?s)(?:[dD]ata|annotations|env|keys)\[(.*)\]`)
)

// withholdKeys takes from a finding the keys that are not plainly names. Version 1 showed them all.
func withholdKeys(f *model.Finding) {
	parts := entryAndKeys.FindStringSubmatch(f.Field)
	if f.Field == "" || parts == nil {
		return
	}
	f.Inexact = true
	f.Field = parts[1]
	name := entryName.FindStringSubmatch(f.Field)
	if name != nil && !redact.IsName(name[1]) {
		f.Field = strings.Replace(f.Field, "["+name[1]+"]", "["+redact.Withheld+"]", 1)
		f.Message = strings.ReplaceAll(f.Message, name[1], redact.Withheld)
		f.Fix = strings.ReplaceAll(f.Fix, name[1], redact.Withheld)
	}
	if parts[2] == "" {
		return
	}
	keys := strings.Split(parts[2], ".")
	for i, key := range keys {
		// It took the password in `mysql -pmy-secret` for a flag.
		attached := strings.HasPrefix(key, "-p") && !strings.HasPrefix(key, "-pass")
		if attached || !redact.IsName(key) {
			keys[i] = redact.Withheld
		}
	}
	f.Field += " " + strings.Join(keys, ".")
}

// version1Groups has the custom kinds that version 1 kept, each of which it knew under one group only.
var version1Groups = map[string]string{
	"Rollout":             "argoproj.io",
	"DeploymentConfig":    "apps.openshift.io",
	"Service":             "serving.knative.dev",
	"Gateway":             "gateway.networking.k8s.io",
	"SealedSecret":        "bitnami.com",
	"ExternalSecret":      "external-secrets.io",
	"PushSecret":          "external-secrets.io",
	"SecretProviderClass": "secrets-store.csi.x-k8s.io",
	"Certificate":         "cert-manager.io",
	"GitRepository":       "source.toolkit.fluxcd.io",
	"HelmRepository":      "source.toolkit.fluxcd.io",
	"OCIRepository":       "source.toolkit.fluxcd.io",
}

func addGroup(o *ident.Object) { o.Group = version1Groups[o.Kind] }

// reasonOf reads version 1's words, which are all that it has.
func reasonOf(gap *api.Gap) api.GapReason {
	switch {
	case gap.Kind == "":
		return api.Unrendered
	case gap.Why == "forbidden":
		return api.Forbidden
	}
	return api.Unlisted
}

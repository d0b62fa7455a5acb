package iam

import (
	"embed"
	"strings"
	"sync"

	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/datafile"
)

//go:embed data
var files embed.FS

// catalogue is what the vendors' own roles allow. Each data file says where it was read.
type catalogue struct {
	EKS []struct {
		Policies []string
		Rules    []struct{ Groups, Resources, Verbs string }
	}
	GKE []struct {
		Roles []string
		// Permissions has the verbs for each resource, as in container.RESOURCE.VERB.
		Permissions map[string]string
	}
	AKS []struct {
		Roles       map[string]string
		Permissions azurePermission
	}
	// Resources has, for each API group, the resources that a route or an audit log's step can need.
	Resources map[string]string
	// harmless holds the vendors' other roles, of which none gives a right that a route needs.
	harmless map[string]bool
}

var vendorRoles = sync.OnceValue(func() *catalogue {
	c := &catalogue{harmless: map[string]bool{}}
	for _, name := range []string{"eks.yaml", "gke.yaml", "aks.yaml", "resources.yaml"} {
		text, _ := files.ReadFile("data/" + name) // It is embedded.
		datafile.MustDecode(name, text, c)
	}
	for _, name := range []string{"gke-other-roles.txt", "aks-other-roles.txt"} {
		text, _ := files.ReadFile("data/" + name) // It is embedded.
		for line := range strings.Lines(string(text)) {
			if strings.HasPrefix(line, "#") {
				continue
			}
			prefix, roles, found := strings.Cut(line, ":")
			if !found {
				prefix, roles = "", line
			}
			for role := range strings.FieldsSeq(roles) {
				c.harmless[prefix+role] = true
			}
		}
	}
	return c
})

func rule(group, resource string, verbs ...string) inventory.PolicyRule {
	return inventory.PolicyRule{APIGroups: []string{group}, Resources: []string{resource}, Verbs: verbs}
}

// apiGroup reads the data files' word for the core group.
func apiGroup(written string) string {
	if written == "core" {
		return ""
	}
	return written
}

package kinds

import "secret-audit/internal/api/ident"

// The types of Secret that hold a credential for the API server itself.
const (
	AccountTokenType   = "kubernetes.io/service-account-token" //nolint:gosec // A type, not a credential.
	BootstrapTokenType = "bootstrap.kubernetes.io/token"       //nolint:gosec // As above.
)

// Reference is a way in which a kind names a Secret. kinds.yaml explains the fields.
type Reference struct {
	Path         string   `yaml:"path"`
	Annotation   string   `yaml:"annotation"`
	Name         string   `yaml:"name"`
	If           string   `yaml:"if"`
	Unless       []string `yaml:"unless"`
	AnyNamespace bool     `yaml:"anyNamespace"`
	How          string   `yaml:"how"`
}

// NoSecret is the How of a field that only looks like a reference.
const NoSecret = "none"

// Bulk reports whether the kind, or its whole group, is data that no audit needs, and so is never listed.
func (t Type) Bulk() bool {
	return t.Row().Bulk || Type{Group: t.Group, Kind: ident.Any}.Row().Bulk
}

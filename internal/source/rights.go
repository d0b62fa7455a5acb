package source

import "regexp"

var (
	// rightsKey matches the keys by which charts and patches commonly give rights, or a way to Secrets.
	rightsKey = regexp.MustCompile(`(?i)rbac|role|serviceaccount|cluster-?(admin|wide|scope)|permission|impersonat|secret|` +
		`extra(object|manifest|deploy|resource|container|volume)|sidecar|privileged|capabilities|host(path|network|pid|ipc)|` +
		`(watch|target|allowed|all|^release\.|destination\.)namespace|\b(rules|subjects|verbs)\b`)
	// rightsValue matches a value that is itself about rights, under whatever key.
	rightsValue = regexp.MustCompile(`cluster-admin|system:masters|\b(Cluster)?Role(Binding)?\b|\bServiceAccount\b|^/(rules|subjects|roleRef)`)
)

// BearsOnRights guesses whether a setting of a chart or a patch can give rights. key is its whole path, such as rbac.create.
func BearsOnRights(key, value string) bool {
	return rightsKey.MatchString(key) || rightsValue.MatchString(value)
}

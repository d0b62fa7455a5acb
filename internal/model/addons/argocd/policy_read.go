package argocd

import (
	"encoding/csv"
	"maps"
	"regexp"
	"slices"
	"strings"

	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/redact"
)

// ReadPolicy reads the data of argocd-rbac-cm. The policy is policy.csv joined with every key policy.*.csv.
func ReadPolicy(data map[string]string) inventory.ArgoPolicy {
	r := newPolicyReader(PolicyMap)
	for _, key := range slices.Sorted(maps.Keys(data)) {
		if strings.HasPrefix(key, "policy.") && strings.HasSuffix(key, ".csv") {
			r.addLines(data[key])
		}
	}
	if role := strings.TrimSpace(data["policy.default"]); role != "" {
		r.policy.Default = r.role(role)
	}
	mode := data["policy.matchMode"]
	r.policy.Regexes = mode == "regex"
	r.policy.Unread = r.policy.Unread || addons.GivenElsewhere(mode)
	return r.policy
}

type policyReader struct {
	policy inventory.ArgoPolicy
	// source names the object in the stand-ins for the names that are withheld.
	source   string
	standIns map[string]string
}

func newPolicyReader(source string) *policyReader {
	return &policyReader{source: source, standIns: map[string]string{}}
}

func (r *policyReader) addLines(text string) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "#") {
			r.addLine(line)
		}
	}
}

func (r *policyReader) addLine(line string) {
	const memberFields, ruleFields = 3, 6
	reader := csv.NewReader(strings.NewReader(line))
	reader.TrimLeadingSpace = true
	fields, err := reader.Read()
	switch {
	case err == nil && fields[0] == "g" && len(fields) == memberFields:
		r.addMember(fields[1], fields[2])
	case err == nil && fields[0] == "p" && len(fields) == ruleFields:
		r.addRule(fields[1], fields[2], fields[3], fields[4], fields[5])
	default:
		r.policy.Unread = true
	}
}

func (r *policyReader) addMember(subject, role string) {
	r.policy.Members = append(r.policy.Members, inventory.ArgoMember{Subject: r.subject(subject), Role: r.role(role)})
}

func (r *policyReader) addRule(subject, resource, action, object, effect string) {
	rule := inventory.ArgoRule{
		Subject:  r.subject(subject),
		Resource: keepPattern(resource),
		Action:   keepPattern(action),
		Object:   keepPattern(object),
		Deny:     effect == "deny",
	}
	switch {
	case addons.GivenElsewhere(subject) && !rule.Deny:
		r.policy.Unread = true // The subject may be a role that anyone has.
	case effect == "allow", rule.Deny:
		r.policy.Rules = append(r.policy.Rules, rule)
	default:
		rule.Object = addons.Unknown
		r.policy.Rules = append(r.policy.Rules, rule)
	}
}

// objectID is how Entra ID names a group.
var objectID = regexp.MustCompile(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// subject is what may be saved of the name of a user, a group or a role. A name that might be a credential gets a
// stand-in, such as argocd-rbac-cm#2 for the second of them, so that its lines still chain and it still has an entry.
func (r *policyReader) subject(name string) string {
	name = strings.TrimSpace(name)
	isShown := keepPattern(name) != addons.Unknown && name != SignedIn
	if isShown || objectID.MatchString(name) {
		return name
	}
	if r.standIns[name] == "" {
		standIn := r.source + redact.Position(len(r.standIns))
		if isRole(name) {
			standIn = "role:" + standIn
		}
		r.standIns[name] = standIn
	}
	return r.standIns[name]
}

// role is unknown where its rules cannot be found: a stand-in holds in one object only, and a project's roles are in another.
func (r *policyReader) role(name string) string {
	kept := r.subject(name)
	isProjectRole := strings.HasPrefix(name, "proj:")
	if addons.GivenElsewhere(name) || isProjectRole && r.source == PolicyMap && kept != name {
		return addons.Unknown
	}
	return kept
}

func isRole(name string) bool {
	return strings.HasPrefix(name, "role:") || strings.HasPrefix(name, "proj:")
}

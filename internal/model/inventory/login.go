package inventory

import (
	"regexp"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
)

// AWSAuth is the ConfigMap in which EKS maps IAM principals to usernames and groups.
var AWSAuth = ident.Object{Kind: kinds.ConfigMap, Namespace: "kube-system", Name: "aws-auth"}

// Login is a cloud's principal, and whom the API server takes it for.
type Login struct {
	Entry     `json:",embed"`
	Principal ident.Subject `json:"principal"`
	// Username and Groups may hold the templates of EKS. For an Entra group, Groups has its object ID alone.
	Username Template   `json:"username,omitempty"`
	Groups   []Template `json:"groups,omitempty"`
	// Master is set, in the place of the group, for a principal in system:masters. No binding names that group, so the
	// mapping itself is the grant.
	Master *api.CloudGrant `json:"master,omitempty"`
}

var mastersRole = ident.Object{Kind: CloudRole, Name: ident.Masters.Name}

func (l *Login) mastersBinding() Binding {
	return Binding{
		Entry:    Entry{ID: ident.Object{Kind: AWSAuthMapping, Name: l.Principal.Name}, Location: l.Location, Observed: true},
		Role:     mastersRole,
		Subjects: []Subject{{BindingSubject: BindingSubject{Kind: l.Principal.Kind, Name: l.Principal.Name}, Location: l.Location}},
		Cloud:    l.Master,
	}
}

// LoginsInForce lists the logins of the cloud's exports, and those of aws-auth that no access entry overrides.
func (inv *Inventory) LoginsInForce() []Login {
	if inv.Cloud == nil {
		return inv.Logins
	}
	all := slices.Clone(inv.Cloud.Logins)
	entries := map[string]bool{}
	for i := range all {
		entries[CanonicalARN(all[i].Principal.Name)] = true
	}
	for _, login := range inv.Logins {
		if !inv.Cloud.IgnoresAWSAuth && !entries[CanonicalARN(login.Principal.Name)] {
			all = append(all, login)
		}
	}
	return all
}

// CanonicalARN is the same for all the spellings of an IAM principal: in any letter case, with or without its path, and
// as one of its sessions. Any other name is only put in lower case.
func CanonicalARN(name string) string {
	name = strings.ToLower(name)
	const fields = 6 // arn:PARTITION:SERVICE:REGION:ACCOUNT:RESOURCE
	parts := strings.SplitN(name, ":", fields)
	if len(parts) < fields || parts[0] != "arn" {
		return name
	}
	path := strings.Split(parts[fields-1], "/")
	switch last := len(path) - 1; {
	case path[0] == "assumed-role" && last >= 2:
		parts[2], parts[fields-1] = "iam", "role/"+path[last-1]
	case last > 1:
		parts[fields-1] = path[0] + "/" + path[last]
	}
	return strings.Join(parts, ":")
}

// Template is a name in which EKS fills in parts, such as {{SessionName}}, when a principal signs in.
type Template string

// AnyPrincipal stands for the rest of the ARN of whoever signs in from an AWS account that aws-auth lists.
const AnyPrincipal = "{{Principal}}"

var placeholder = regexp.MustCompile(`\{\{\w+\}\}`)

// Fixed is the text without its placeholders.
func (t Template) Fixed() string { return placeholder.ReplaceAllString(string(t), "") }

// IsName reports whether it has no placeholder.
func (t Template) IsName() bool { return !placeholder.MatchString(string(t)) }

// Matcher tells the names that it can become.
func (t Template) Matcher() func(name string) bool {
	if t.IsName() {
		return func(name string) bool { return name == string(t) }
	}
	compiled, err := regexp.Compile(t.Expression())
	if err != nil { // It is too long for anyone's name.
		return func(string) bool { return false }
	}
	return compiled.MatchString
}

// Expression is a regular expression for those names, which JavaScript reads alike.
// Whoever assumes a role chooses the session's name, but not with a colon in it.
func (t Template) Expression() string {
	fixed := placeholder.Split(strings.ToValidUTF8(string(t), "?"), -1)
	expression := "^" + regexp.QuoteMeta(fixed[0])
	for i, part := range placeholder.FindAllString(string(t), -1) {
		switch part {
		case AnyPrincipal:
			expression += `.+`
		case "{{SessionName}}":
			expression += `[\w+=,.-]+` // An @ becomes a hyphen.
		default:
			expression += `[\w+=,.@-]+`
		}
		expression += regexp.QuoteMeta(fixed[i+1])
	}
	return expression + "$"
}

package iam

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/redact"
	"secret-audit/internal/util/shell"
)

var (
	principalARN = regexp.MustCompile(`(?i)^arn:aws[a-z-]*:(iam|sts)::\d{12}:(root|(role|user|assumed-role|federated-user)/[\w+=,.@/-]{1,600})$`)
	accountID    = regexp.MustCompile(`^\d{12}$`)
)

// AWSAuth reads the data of the ConfigMap aws-auth. locate gives the place of a line, counted from 1, of a key's text.
func AWSAuth(data map[string]string, e inventory.Entry, locate func(key string, line int) ident.Location) ([]inventory.Login, []api.Gap) {
	var logins []inventory.Login
	var gaps []api.Gap
	for _, key := range []string{"mapRoles", "mapUsers", "mapAccounts"} {
		fail := func(line int, why string) {
			gaps = append(gaps, api.Gap{
				What: inventory.AWSAuth.String() + " " + key, Reason: api.Unparsable, Location: locate(key, line),
				Why: why + ", so whom it lets in is unknown", Hint: "correct it",
			})
		}
		var items []yaml.Node
		if err := yaml.Unmarshal([]byte(data[key]), &items); err != nil {
			fail(0, "it is not a list in YAML")
		}
		for i := range items {
			login, ok := loginOf(&items[i], key)
			if !ok {
				fail(items[i].Line, "its item "+redact.Position(i)+" is not an IAM principal with a username and groups")
				continue
			}
			login.Entry = e
			login.Location = locate(key, items[i].Line)
			logins = append(logins, login)
		}
	}
	return logins, gaps
}

func loginOf(item *yaml.Node, key string) (login inventory.Login, ok bool) {
	if key == "mapAccounts" {
		account := "arn:aws:iam::" + item.Value + ":"
		return inventory.Login{Principal: ident.User(account + "root"), Username: inventory.Template(account + inventory.AnyPrincipal)}, accountID.MatchString(item.Value)
	}
	var fields map[string]yaml.Node
	if item.Decode(&fields) != nil {
		return login, false
	}
	var arn string
	for name, value := range fields {
		var err error
		// The authenticator takes keys in any letter case.
		switch strings.ToLower(name) {
		case "rolearn", "userarn":
			arn = max(arn, strings.TrimSpace(value.Value))
		case "username":
			err = value.Decode(&login.Username)
		case "groups":
			err = value.Decode(&login.Groups)
		}
		if err != nil {
			return login, false
		}
	}
	login.Principal = ident.User(arn)
	if slices.Contains(login.Groups, inventory.Template(ident.Masters.Name)) {
		login.Groups = slices.DeleteFunc(login.Groups, func(g inventory.Template) bool { return string(g) == ident.Masters.Name })
		login.Master = &api.CloudGrant{
			Provider: eks, Role: ident.Masters.Name, Scope: "the cluster, in aws-auth",
			Revoke: shell.Command("eksctl", "delete", "iamidentitymapping", "--cluster", unnamedCluster, "--arn", arn),
		}
	}
	return login, principalARN.MatchString(arn)
}

// WithoutOddNames copies the logins of an inventory. Their usernames and groups come from inside a value, so one that is
// not plainly a name is kept only where a binding has it too. Elsewhere it grants nothing.
func WithoutOddNames(inv *inventory.Inventory) []inventory.Login {
	odd := func(t inventory.Template) bool {
		text := strings.Trim(strings.ReplaceAll(t.Fixed(), "@", "."), ":-")
		if text == "" || redact.IsName(text) || strings.HasSuffix(string(t), inventory.AnyPrincipal) {
			return false
		}
		matches := t.Matcher()
		return !slices.ContainsFunc(inv.Bindings, func(b inventory.Binding) bool {
			return slices.ContainsFunc(b.Subjects, func(s inventory.Subject) bool { return matches(s.Name) })
		})
	}
	logins := slices.Clone(inv.Logins)
	for i := range logins {
		if odd(logins[i].Username) {
			logins[i].Username = ""
		}
		logins[i].Groups = slices.DeleteFunc(slices.Clone(logins[i].Groups), odd)
	}
	return logins
}

// awsAuthFile is the ConfigMap as a file of --identities.
type awsAuthFile struct {
	logins []inventory.Login
	gaps   []api.Gap
}

func (e *Exports) takeAWSAuth(r *record) error {
	var object struct {
		Kind     string
		Metadata struct{ Name string }
		Data     map[string]string
	}
	if r.decode(&object) != nil || object.Kind != kinds.ConfigMap || object.Metadata.Name != inventory.AWSAuth.Name {
		return r.fault("this is a Kubernetes object, which goes with -f. " + knownShapes)
	}
	e.awsAuth = &awsAuthFile{}
	e.awsAuth.logins, e.awsAuth.gaps = AWSAuth(object.Data, inventory.Entry{ID: inventory.AWSAuth}, func(string, int) ident.Location { return r.at })
	return nil
}

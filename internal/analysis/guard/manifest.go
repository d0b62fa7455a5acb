// Package guard writes the ValidatingAdmissionPolicy that lets only some subjects reach a Secret through pods and tokens.
//
// The graph says what the policy must cover. The policy is then read back as any other is, so that what is said of its
// effect is what an audit will say once it is applied.
package guard

import (
	"crypto/sha256"
	_ "embed" // For the template.
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/template"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/admission"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/lists"
)

// Guard is what one policy covers, and whom it lets through.
type Guard struct {
	Secret  ident.Scope
	Allowed []ident.Subject
	// Namespaces are those in which the policy holds, starting with the Secret's own.
	Namespaces []string
	// Secrets and Accounts are those that a pod or a token must not have.
	Secrets  []ident.Scope
	Accounts []ident.Subject
}

// CheckName refuses a Secret that no server would accept. Its name goes into the manifest's comments and messages as it is.
func CheckName(secret ident.Scope) error {
	if len(validation.IsDNS1123Label(secret.Namespace))+len(validation.IsDNS1123Subdomain(secret.Name)) > 0 {
		return fmt.Errorf("a guard is for one Secret, and %q is not the name of one: write NAMESPACE/NAME", secret.String())
	}
	return nil
}

// Name is that of the policy. No two Secrets share one, since a namespace's name has no dot.
func (g *Guard) Name() string {
	const longest, kept = validation.DNS1123SubdomainMaxLength - len(".write"), 200
	name := "guard." + g.Secret.Namespace + "." + g.Secret.Name
	if len(name) > longest {
		name = fmt.Sprintf("%s-%.8x", strings.TrimRight(name[:kept], ".-"), sha256.Sum256([]byte(name)))
	}
	return name
}

//go:embed manifest.yaml.tmpl
var manifestText string

var manifestTemplate = template.Must(template.New("guard").Parse(manifestText))

// manifestFields fill in the template. The lists are written in CEL.
type manifestFields struct {
	Secret                                       ident.Scope
	Name                                         string
	Namespaces, Users, Groups, Secrets, Accounts string
	AuditOnly                                    bool
}

// Manifest is the policy and its bindings as YAML. With auditOnly, the bindings record and warn, and refuse nothing.
func (g *Guard) Manifest(auditOnly bool) string {
	var users, groups []string
	for _, subject := range g.Allowed {
		if subject.Kind == ident.KindGroup {
			groups = append(groups, subject.Name)
		} else {
			users = append(users, subject.Username())
		}
	}
	secrets, accounts := map[string][]string{}, map[string][]string{}
	for _, secret := range g.Secrets {
		secrets[secret.Namespace] = append(secrets[secret.Namespace], secret.Name)
	}
	for _, account := range g.Accounts {
		accounts[account.Namespace] = append(accounts[account.Namespace], account.Name)
	}
	fields := manifestFields{
		Secret:     g.Secret,
		Name:       g.Name(),
		Namespaces: celList(g.Namespaces),
		Secrets:    g.byNamespace(secrets),
		Accounts:   g.byNamespace(accounts),
		AuditOnly:  auditOnly,
	}
	if len(users) > 0 {
		fields.Users = celList(users)
	}
	if len(groups) > 0 {
		fields.Groups = celList(groups)
	}
	var text strings.Builder
	if err := manifestTemplate.Execute(&text, fields); err != nil {
		panic(err) // Only a mistake in the template fails.
	}
	return text.String()
}

// nextLine continues an expression at the template's indent.
const nextLine = "\n        "

// celList writes names as a list of CEL, which YAML reads alike. Go's quoting is valid in both, and leaves no line break.
func celList(names []string) string {
	const longestLine = 80
	quoted := lists.Map(names, strconv.QuoteToASCII)
	if oneLine := strings.Join(quoted, ", "); len(oneLine) <= longestLine {
		return "[" + oneLine + "]"
	}
	return "[" + nextLine + strings.Join(quoted, ","+nextLine) + "]"
}

// byNamespace is an expression for the names that are guarded in the request's namespace.
func (g *Guard) byNamespace(names map[string][]string) string {
	expression := celList(names[g.Namespaces[0]])
	for _, namespace := range g.Namespaces[1:] {
		expression = "request.namespace == " + strconv.QuoteToASCII(namespace) + " ? " + celList(names[namespace]) + " :" + nextLine + expression
	}
	return expression
}

// AppliedTo is a cluster once the manifest is applied. An earlier guard of the same Secret is replaced.
func (g *Guard) AppliedTo(inv *inventory.Inventory) *inventory.Inventory {
	return g.apply(inv, func(*inventory.PolicyRules) {})
}

// apply reads the manifest back, and lets adjust change the policy.
func (g *Guard) apply(inv *inventory.Inventory, adjust func(*inventory.PolicyRules)) *inventory.Inventory {
	documents := strings.Split(g.Manifest(false), "\n---\n")
	applied := g.RemovedFrom(inv)
	policy := mustRead[admissionv1.ValidatingAdmissionPolicy](documents[0])
	rules := inventory.RulesOf(&policy.Spec)
	adjust(rules)
	applied.Policies = append(applied.Policies, inventory.Policy{Entry: entryOf(policy.Kind, policy.Name), Rules: rules})
	// Where the input holds several clusters, each gets the bindings.
	clusters, definitions := 1, admission.Definitions(inv)
	for _, namespace := range g.Namespaces {
		clusters = max(clusters, definitions[namespace])
	}
	for _, document := range slices.Repeat(documents[1:], clusters) {
		binding := mustRead[admissionv1.ValidatingAdmissionPolicyBinding](document)
		applied.PolicyBindings = append(applied.PolicyBindings, inventory.PolicyBinding{Entry: entryOf(binding.Kind, binding.Name), Denies: inventory.DenialOf(&binding.Spec)})
	}
	slices.SortStableFunc(applied.Policies, func(a, b inventory.Policy) int { return a.Compare(b.Entry) })
	slices.SortStableFunc(applied.PolicyBindings, func(a, b inventory.PolicyBinding) int { return a.Compare(b.Entry) })
	return applied
}

// RemovedFrom is a cluster without any earlier guard of the same Secret.
func (g *Guard) RemovedFrom(inv *inventory.Inventory) *inventory.Inventory {
	without := *inv
	policy := ident.Object{Kind: kinds.ValidatingAdmissionPolicy, Name: g.Name()}
	without.Policies = lists.Filter(inv.Policies, func(p inventory.Policy) bool { return p.ID != policy })
	without.PolicyBindings = lists.Filter(inv.PolicyBindings, func(b inventory.PolicyBinding) bool {
		return b.ID.Name != policy.Name+".write" && b.ID.Name != policy.Name+".enter"
	})
	return &without
}

func entryOf(kind, name string) inventory.Entry {
	return inventory.Entry{ID: ident.Object{Kind: kind, Name: name}}
}

func mustRead[T any](document string) *T {
	var object T
	if err := yaml.UnmarshalStrict([]byte(document), &object); err != nil {
		panic(err) // Only a mistake in the template fails.
	}
	return &object
}

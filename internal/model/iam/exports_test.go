package iam

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
)

// convertText gives the grants, as SUBJECT ROLE NAMESPACES with a ? after a conditional one, and then the gaps that count.
func convertText(text, context string) (string, error) {
	exports, err := Read([]File{{Name: "in", Text: []byte(text)}})
	if err != nil {
		return "", err
	}
	out, err := exports.convert(context)
	if err != nil {
		return "", err
	}
	var lines []string
	for _, g := range out.Grants {
		line := strings.Join(append([]string{g.Binding.Subjects[0].Name, g.Binding.Cloud.Role}, g.Namespaces...), " ")
		if g.Binding.Cloud.Condition != "" {
			line += "?"
		}
		lines = append(lines, line)
	}
	for _, gap := range out.gaps {
		if !gap.Tolerated {
			lines = append(lines, "gap: "+gap.What)
		}
	}
	return strings.Join(lines, "; "), nil
}

const (
	devRole   = "arn:aws:iam::111122223333:role/dev"
	aksID     = "/subscriptions/s/resourceGroups/g/providers/Microsoft.ContainerService/managedClusters/"
	aksReader = `{"name": "r", "roleName": "Reader", "permissions": [{"dataActions": ["Microsoft.ContainerService/managedClusters/secrets/read"]}]}`
	aksAdmin  = `{"name": "r", "roleName": "Admin", "permissions": [{"actions": ["Microsoft.ContainerService/managedClusters/listClusterAdminCredential/action"]}]}`
)

func eksPolicy(name, scope string) string {
	return fmt.Sprintf(`{"clusterName": "prod", "principalArn": %q, "associatedAccessPolicies": [{"policyArn": "arn:aws:eks::aws:cluster-access-policy/%s", "accessScope": {%s}}]}`, devRole, name, scope)
}

func gkeBinding(role, member, more string) string {
	return fmt.Sprintf(`{"bindings": [{"role": %q, "members": [%q]%s}]}`, role, member, more)
}

func aksAssignment(scope string) string {
	return fmt.Sprintf(`[{"principalId": "1", "principalName": "ann", "roleDefinitionId": "/roleDefinitions/r", "scope": %q}]`, scope)
}

func TestWhatAnExportGrants(t *testing.T) {
	const customRole = `{"name": "projects/p/roles/own", "includedPermissions": ["container.secrets.get"]`
	for name, c := range map[string]struct{ text, context, want string }{
		"EKS, in namespaces":    {text: eksPolicy("AmazonEKSEditPolicy", `"type": "namespace", "namespaces": ["a", "b"]`), want: devRole + " AmazonEKSEditPolicy a b"},
		"EKS, in none":          {text: eksPolicy("AmazonEKSEditPolicy", `"type": "namespace"`)},
		"EKS, unknown policy":   {text: eksPolicy("Novel", `"type": "cluster"`), want: "gap: EKS access policy Novel"},
		"EKS, without policies": {text: `{"accessEntries": ["` + devRole + `"]}`, want: "gap: the access policies of " + devRole},
		"EKS, a next page":      {text: `{"accessEntries": [], "nextToken": "a"}`, want: "gap: the next page of in"},

		"GKE":                  {text: gkeBinding("roles/container.admin", "user:ann", ""), want: "ann roles/container.admin"},
		"GKE, as YAML":         {text: "bindings:\n- role: roles/container.admin\n  members: [group:ops]\n", want: "ops roles/container.admin"},
		"GKE, on a condition":  {text: gkeBinding("roles/container.admin", "user:ann", `, "condition": {"title": "t"}`), want: "ann roles/container.admin?"},
		"GKE, a hidden one":    {text: gkeBinding("roles/container.admin_withcond_1", "user:ann", ""), want: "ann roles/container.admin?"},
		"GKE, anyone":          {text: gkeBinding("roles/container.admin", "allUsers", ""), want: "system:authenticated roles/container.admin"},
		"GKE, a deleted user":  {text: gkeBinding("roles/container.admin", "deleted:user:ann", "")},
		"GKE, a custom role":   {text: gkeBinding("projects/p/roles/own", "user:ann", "") + customRole + "}", want: "ann projects/p/roles/own"},
		"GKE, a disabled one":  {text: gkeBinding("projects/p/roles/own", "user:ann", "") + customRole + `, "stage": "DISABLED"}`},
		"GKE, an unknown role": {text: gkeBinding("projects/p/roles/own", "user:ann", ""), want: "gap: GKE role projects/p/roles/own"},

		"AKS, in a namespace":     {text: aksAssignment(aksID+"prod/namespaces/a") + aksReader, want: "ann Reader a"},
		"AKS, from above":         {text: aksAssignment("/subscriptions/s") + aksReader, want: "ann Reader"},
		"AKS, the context's":      {text: aksAssignment(aksID+"prod/namespaces/a") + aksAssignment(aksID+"test") + aksReader, context: "prod", want: "ann Reader a"},
		"AKS, without Azure RBAC": {text: aksAssignment(aksID+"prod") + aksReader + `{"id": "` + aksID + `prod", "aadProfile": null}`},
		"AKS, a kubeconfig":       {text: aksAssignment(aksID+"prod") + aksAdmin, want: "ann the admin kubeconfig of Admin"},
		"AKS, no local accounts":  {text: aksAssignment(aksID+"prod") + aksAdmin + `{"id": "` + aksID + `prod", "aadProfile": {}, "disableLocalAccounts": true}`},
		"AKS, an unknown role":    {text: aksAssignment(aksID + "prod"), want: "gap: AKS role r"},
	} {
		if got, err := convertText(c.text, c.context); err != nil || got != c.want {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, c.want)
		}
	}
}

func TestAnExportThatDoesNotFitIsRefused(t *testing.T) {
	ofProd := eksPolicy("AmazonEKSEditPolicy", `"type": "cluster"`)
	for _, c := range []struct{ text, context, want string }{
		{ofProd, "arn:aws:eks:eu-west-1:111122223333:cluster/test", "in is for the EKS cluster prod, and the input is"},
		{ofProd, "ann@test.eu-west-1.eksctl.io", "in is for the EKS cluster prod, and the input is"},
		{gkeBinding("projects/p/roles/own", "user:ann", ""), "gke_other_europe-west1_prod", "in is for the project p, and the cluster is in other"},
		{aksAssignment(aksID+"prod") + aksAssignment(aksID+"test"), "", "say which is meant"},
		{ofProd + aksReader, "", "is an export of EKS and in one of AKS"},
		{"[\n" + aksReader + ",\n{\"a\": 1}]", "", "in:3: this is of no known shape"},
		{"[\n" + aksReader + "\n" + aksReader + "]", "", "in:3: this is not valid JSON"},
		{"[\n" + aksReader, "", "in:2: the JSON is cut short"},
		{aksReader + "\n]", "", "in:2: this is not valid JSON"},
	} {
		if _, err := convertText(c.text, c.context); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestAWSAuth(t *testing.T) {
	for _, c := range []struct {
		key, text, principal string
		groups               []inventory.Template
		isMaster             bool
	}{
		{"mapRoles", "- {roleARN: '" + devRole + "', groups: [devs]}", devRole, []inventory.Template{"devs"}, false},
		{"mapRoles", "- {rolearn: '" + devRole + "', groups: ['system:masters']}", devRole, nil, true},
		{"mapAccounts", "- 111122223333", "arn:aws:iam::111122223333:root", nil, false},
		{key: "mapUsers", text: "- {userarn: ann}"},
		{key: "mapUsers", text: "no list"},
	} {
		logins, gaps := AWSAuth(map[string]string{c.key: c.text}, inventory.Entry{}, func(string, int) ident.Location { return ident.Location{} })
		if len(logins)+len(gaps) != 1 || (len(gaps) == 1) != (c.principal == "") {
			t.Errorf("%s: got %v and the gaps %v", c.text, logins, gaps)
		}
		for _, got := range logins {
			if got.Principal != ident.User(c.principal) || !slices.Equal(got.Groups, c.groups) || (got.Master != nil) != c.isMaster {
				t.Errorf("%s: got %+v", c.text, got)
			}
		}
	}
}

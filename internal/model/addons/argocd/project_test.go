package argocd

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"secret-audit/internal/model/inventory"
)

func projectOf(t *testing.T, spec string) *inventory.ArgoProject {
	t.Helper()
	var project AppProject
	if err := yaml.Unmarshal([]byte("spec: {"+spec+"}"), &project); err != nil {
		t.Fatal(err)
	}
	return &project.Read("team", map[string]string{"tier": "standard"}).Project
}

func TestBoundsOfAProject(t *testing.T) {
	const here = "server: '" + LocalServer + "'"
	const toDev = "destinations: [{" + here + ", namespace: dev}]"
	const anyKind = ", clusterResourceWhitelist: [{group: '*', kind: '*'}]"
	// want lists the namespaces of each of the bounds, the certain one first. "roles" says that it binds any role.
	for name, c := range map[string]struct{ spec, globals, want string }{
		"by server":            {spec: toDev, want: "dev"},
		"by a server's glob":   {spec: "destinations: [{server: 'https://*', namespace: '{dev,test}'}]", want: "dev"},
		"by name":              {spec: "destinations: [{name: 'in-*', namespace: '*'}]", want: "*"},
		"another server":       {spec: "destinations: [{server: 'https://edge.example.com', namespace: prod}]", want: " | prod"},
		"all servers but one":  {spec: "destinations: [{server: '!https://edge.example.com', namespace: prod}]", want: "prod"},
		"all but this cluster": {spec: "destinations: [{server: '*', namespace: '*'}, {name: '!in-cluster', namespace: '*'}]" + anyKind, want: ""},
		"an excluded name":     {spec: "destinations: [{" + here + ", namespace: '*'}, {" + here + ", namespace: '!prod'}]", want: "dev"},
		"excluded beside name": {spec: "destinations: [{" + here + ", namespace: '*'}, {name: '*', namespace: '!prod'}]", want: "dev prod"},
		"a variable":           {spec: "destinations: [{" + here + ", namespace: '${TEAM}'}]", want: " | *"},
		"every kind":           {spec: toDev + anyKind, want: "dev roles"},
		"a kind's glob":        {spec: toDev + ", clusterResourceWhitelist: [{group: 'rbac.*', kind: 'Cluster*'}]", want: "dev roles"},
		"a harmless kind":      {spec: toDev + ", clusterResourceWhitelist: [{group: '', kind: Namespace}]", want: "dev"},
		"no bindings":          {spec: toDev + anyKind + ", clusterResourceBlacklist: [{group: '*', kind: '*Binding'}]", want: "dev | dev roles"},
		"a global project":     {spec: toDev, globals: "[{projectName: shared, labelSelector: {matchLabels: {tier: standard}}}]", want: "dev prod"},
		"not selected":         {spec: toDev, globals: "[{projectName: shared, labelSelector: {matchLabels: {tier: gold}}}]", want: "dev"},
		"an absent global":     {spec: toDev, globals: "[{projectName: absent}]", want: "dev | * roles"},
		"unread globals":       {spec: toDev, globals: "${GLOBALS}", want: "dev | * roles"},
	} {
		projects := Projects{
			ByName:     map[string]*inventory.ArgoProject{"shared": projectOf(t, "destinations: [{"+here+", namespace: prod}]")},
			Globals:    ReadGlobalProjects(c.globals),
			Namespaces: []string{"dev", "prod"},
		}
		var got []string
		for _, bounds := range projects.BoundsOf("team", projectOf(t, c.spec)) {
			text := strings.Join(bounds.Namespaces, " ")
			if bounds.BindsAnyRole {
				text += " roles"
			}
			got = append(got, text)
		}
		if strings.Join(got, " | ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

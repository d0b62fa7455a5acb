package remediation

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/shell"
)

// Outcome is a plan, with the edits that make it up.
type Outcome struct {
	api.Plan
	// before is the inventory without the edits.
	before *inventory.Inventory
	edits  []edit
}

// File is a patch, a manifest or the script that fix --write makes.
type File struct {
	// Name is a relative path, with slashes.
	Name    string
	Content []byte
}

// objectChange is what a plan does to one object: a patch, or else a new binding.
type objectChange struct {
	target  ident.Object
	patch   []patchOperation
	created *rbacv1.RoleBinding
}

const scriptHead = `#!/bin/sh
# Makes the changes of a plan of kubectl secret-audit fix. Arguments go to kubectl: try --dry-run=server, or --context NAME.
# A patch fails, and the script stops, if the subject or rule that it edits is no longer as it was read. Then run fix again.
set -eu
dir=$(dirname -- "$0")
`

// Files gives a patch for each object that the plan changes, a manifest for each that it makes, and last the script
// that applies them. A cloud's grant has no file, and neither has an add-on's setting.
//
// An existing object is never written whole. The model lacks its annotations, which may hold credentials, and
// kubectl apply would delete those from the cluster, along with any subject or rule that was added meanwhile.
func (o *Outcome) Files() ([]File, error) {
	var files []File
	script := scriptHead
	for _, change := range o.objectChanges() {
		var content any = change.patch
		if change.created != nil {
			content = change.created
		}
		text, err := yaml.Marshal(content)
		if err != nil {
			return nil, err
		}
		files = append(files, File{Name: change.fileName(), Content: text})
		script += change.command() + "\n"
	}
	if len(files) == 0 {
		return nil, nil
	}
	return append(files, File{Name: api.ApplyScript, Content: []byte(script)}), nil
}

// objectChanges has the new bindings first, so that nobody is without a right that the plan leaves them.
func (o *Outcome) objectChanges() []objectChange {
	after := apply(o.before, o.edits)
	var changes []objectChange
	for i := len(o.before.Bindings); i < len(after.Bindings); i++ {
		changes = append(changes, objectChange{target: after.Bindings[i].ID, created: manifestOf(&after.Bindings[i])})
	}
	patches := map[ident.Object][]patchOperation{}
	for _, e := range o.edits {
		switch {
		case e.action == revokeGrant:
		case e.onBinding():
			binding := &o.before.Bindings[e.object]
			patches[binding.ID] = subjectsPatch(binding.Subjects, after.Bindings[e.object].Subjects)
		case e.onRole():
			role := &o.before.Roles[e.object]
			patches[role.ID] = rulesPatch(role.Rules, after.Roles[e.object].Rules)
		}
	}
	for _, target := range slices.SortedFunc(maps.Keys(patches), ident.Object.Compare) {
		changes = append(changes, objectChange{target: target, patch: patches[target]})
	}
	return changes
}

func (c objectChange) fileName() string {
	extension := ".patch.yaml"
	if c.created != nil {
		extension = ".yaml"
	}
	folder := strings.ReplaceAll(url.QueryEscape(cmp.Or(c.target.Namespace, "_cluster")), ".", "%2E")
	return path.Join(folder, strings.ToLower(c.target.Kind)+"-"+url.QueryEscape(c.target.Name)+extension)
}

// command is the change's line of the script. It uses create, which unlike apply never takes over an object of that name.
func (c objectChange) command() string {
	file := `"$dir"/` + shell.Quote(c.fileName())
	if c.created != nil {
		return `kubectl create -f ` + file + ` "$@"`
	}
	words := []string{"kubectl", "patch", strings.ToLower(c.target.Kind) + "." + kinds.RBACGroup + "/" + c.target.Name}
	if c.target.Namespace != "" {
		words = append(words, "--namespace="+c.target.Namespace)
	}
	return shell.Command(words...) + ` --type=json --patch-file ` + file + ` "$@"`
}

func manifestOf(binding *inventory.Binding) *rbacv1.RoleBinding {
	m := &rbacv1.RoleBinding{
		TypeMeta:   metav1.TypeMeta{APIVersion: kinds.RBACGroup + "/v1", Kind: binding.ID.Kind},
		ObjectMeta: metav1.ObjectMeta{Namespace: binding.ID.Namespace, Name: binding.ID.Name},
		RoleRef:    rbacv1.RoleRef{APIGroup: kinds.RBACGroup, Kind: binding.Role.Kind, Name: binding.Role.Name},
	}
	for _, s := range binding.Subjects {
		subject := rbacv1.Subject{Kind: s.Kind, Namespace: s.Namespace, Name: s.Name}
		if s.Kind != ident.KindAccount {
			subject.APIGroup = kinds.RBACGroup
		}
		m.Subjects = append(m.Subjects, subject)
	}
	return m
}

package installed

import (
	"cmp"
	"maps"
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/addons/argocd"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/lists"
)

// argoInstall is one Argo CD: the objects of one namespace.
type argoInstall struct {
	*addon
	namespace string
	// home is namespace if a controller runs there. Otherwise it is empty, and any controller may act on these objects.
	home         string
	projects     argocd.Projects
	policy       *argocd.Policy
	impersonates bool
	// unbounded holds the subjects that escape every project for certain, and so need no route through each.
	unbounded map[string]bool
}

const ifOlderSnapshot = "Argo CD's policy and projects allow it (the snapshot does not record them whole)"

// computeArgoCD fills in the computed settings of argo-cd.yaml.
func (a *addon) computeArgoCD() {
	a.computeSyncAccounts()
	projects := map[string][]*inventory.AddonFields{}
	for _, fields := range a.objects[argocd.ProjectKind] {
		projects[fields.ID.Namespace] = append(projects[fields.ID.Namespace], fields)
	}
	delete(a.objects, argocd.ProjectKind)
	policies := a.argoPolicies()
	homes := slices.AppendSeq(slices.Collect(maps.Keys(projects)), maps.Keys(policies))
	if len(homes) == 0 {
		return
	}
	namespaces := a.cluster.inv.NamespaceNames()
	for _, namespace := range lists.SortedSet(homes) {
		in := a.argoInstallIn(namespace, projects[namespace], namespaces)
		for _, fields := range policies[namespace] {
			in.addPolicy(fields)
		}
		for _, fields := range projects[namespace] {
			in.addProject(fields)
		}
	}
}

// computeSyncAccounts tells each of Argo CD's workloads which account applies what it is asked for.
func (a *addon) computeSyncAccounts() {
	for _, controller := range slices.Clone(a.workloads) {
		for i, w := range a.workloads {
			if controller.Controller == "application-controller" && w.ID.Namespace == controller.ID.Namespace {
				a.workloads[i] = withValues(w, map[string][]string{"sync-account": {controller.Account}})
			}
		}
	}
}

// argoPolicies has the forms of argocd-rbac-cm by namespace. Those of an older snapshot have no ArgoCD.
func (a *addon) argoPolicies() map[string][]*inventory.AddonFields {
	policies := map[string][]*inventory.AddonFields{}
	older := map[ident.Object]*inventory.AddonFields{}
	for _, fields := range a.objects[kinds.ConfigMap] {
		if fields.ID.Name == argocd.PolicyMap && fields.ArgoCD != nil {
			policies[fields.ID.Namespace] = append(policies[fields.ID.Namespace], fields)
		} else {
			older[fields.ID] = fields
		}
	}
	for i := range a.cluster.inv.ConfigMaps {
		entry := a.cluster.inv.ConfigMaps[i].Entry
		if entry.ID.Name != argocd.PolicyMap || policies[entry.ID.Namespace] != nil {
			continue
		}
		policies[entry.ID.Namespace] = []*inventory.AddonFields{cmp.Or(older[entry.ID], &inventory.AddonFields{Entry: entry})}
	}
	return policies
}

func (a *addon) argoInstallIn(namespace string, projects []*inventory.AddonFields, namespaces []string) *argoInstall {
	inv := a.cluster.inv
	in := &argoInstall{addon: a, namespace: namespace, policy: argocd.NewPolicy(&inventory.ArgoPolicy{}), unbounded: map[string]bool{}}
	if slices.ContainsFunc(a.workloads, func(w *inventory.AddonFields) bool { return w.ID.Namespace == namespace }) {
		in.home = namespace
	}
	group, kind := argocd.ProjectKind.Split()
	in.projects = argocd.Projects{
		ByName:     map[string]*inventory.ArgoProject{},
		Complete:   inv.Version != "" && !inv.Lacks(ident.Object{Group: group, Kind: kind, Namespace: namespace}),
		Namespaces: namespaces,
	}
	for _, fields := range projects {
		in.projects.ByName[fields.ID.Name] = &cmp.Or(fields.ArgoCD, argocd.UnreadProject()).Project
	}
	for _, fields := range a.objects[kinds.ConfigMap] {
		if fields.ID.Namespace != namespace || fields.ID.Name != argocd.MainMap {
			continue
		}
		in.impersonates = in.impersonates || len(fields.Values["impersonates"]) > 0
		if fields.ArgoCD != nil {
			in.projects.Globals = append(in.projects.Globals, fields.ArgoCD.GlobalProjects...)
		}
	}
	return in
}

// audience is the subjects that get one thing under one condition.
type audience struct {
	// setting is the computed setting that lists them.
	setting   string
	condition string
	// everyone is set for those who have it by policy.default, as anonymous visitors do.
	everyone bool
}

// audiences holds the subjects of each audience.
type audiences map[audience][]string

func (all audiences) add(setting, subject string, grant argocd.Grant) {
	if grant.Given {
		key := audience{setting: setting, condition: grant.If, everyone: subject == argocd.SignedIn}
		all[key] = append(all[key], subject)
	}
}

// addUnread is for a line that was not read, and so may name anyone who can sign in.
func (all audiences) addUnread(setting, condition string) {
	key := audience{setting: setting, condition: condition}
	all[key] = append(all[key], argocd.SignedIn)
}

func (all audiences) sorted() []audience {
	return slices.SortedFunc(maps.Keys(all), func(a, b audience) int {
		return cmp.Or(cmp.Compare(a.condition, b.condition), cmp.Compare(a.setting, b.setting), lists.TrueFirst(b.everyone, a.everyone))
	})
}

func (all audiences) settings(key audience) map[string][]string {
	return map[string][]string{key.setting: all[key], "everyone": switchOf(key.everyone)}
}

// addPolicy computes who is an admin, and who else escapes the projects.
func (in *argoInstall) addPolicy(fields *inventory.AddonFields) {
	found := audiences{}
	written := &inventory.ArgoPolicy{}
	if fields.ArgoCD != nil {
		written = &fields.ArgoCD.Policy
	} else {
		// An older snapshot has only who holds role:admin: the setting admins itself, and a switch for policy.default.
		if slices.Contains(fields.Values["default-admin"], addons.On) {
			written.Default = argocd.AdminRole
		}
		found.addUnread("unbounded", ifOlderSnapshot)
		fields = &inventory.AddonFields{Entry: fields.Entry}
	}
	in.policy = argocd.NewPolicy(written)
	if len(written.Members)+len(written.Rules) > 0 || written.Default != "" {
		found[audience{setting: "admins"}] = nil // A policy shows that Argo CD is installed, whatever it allows.
	}
	for _, subject := range in.policy.Subjects() {
		rights := in.policy.RightsOf(subject)
		setting, grant := "admins", argocd.Grant{Given: true}
		if !rights.IsAdmin() {
			setting, grant = "unbounded", rights.Unbounded(&in.projects)
		}
		found.add(setting, subject, grant)
		in.unbounded[subject] = grant == argocd.Grant{Given: true}
		if !in.unbounded[subject] {
			found.add("viewers", subject, rights.Views())
		}
	}
	if written.Unread {
		found.addUnread("unbounded", argocd.IfUnreadPolicy)
	}
	for _, key := range found.sorted() {
		in.addVariant(fields, found.settings(key), variant{condition: key.condition, home: in.namespace})
	}
}

// addProject computes where a project deploys, and who may deploy in it.
func (in *argoInstall) addProject(fields *inventory.AddonFields) {
	read := fields.ArgoCD
	if read == nil {
		// An older snapshot holds the computed settings themselves, as far as its writer could tell.
		in.addVariant(fields, nil, variant{home: in.home})
		anything := map[string][]string{"destinations": {ident.Any}, "deploys-here": switchOf(true), "deployers": {argocd.SignedIn}}
		in.addVariant(fields, anything, variant{condition: ifOlderSnapshot, home: in.home})
		return
	}
	deployers := in.deployersOf(fields.ID.Name, &read.Policy)
	for _, bounds := range in.projects.BoundsOf(fields.ID.Name, &read.Project) {
		bounded := withValues(fields, map[string][]string{
			"destinations":     bounds.Namespaces,
			"deploys-here":     switchOf(bounds.DeploysHere),
			"cluster-bindings": switchOf(bounds.BindsAnyRole),
		})
		in.addVariant(bounded, nil, variant{condition: bounds.If, home: in.home})
		for _, key := range deployers.sorted() {
			in.addVariant(bounded, deployers.settings(key), variant{condition: allOf(key.condition, bounds.If), home: in.home})
		}
	}
}

func (in *argoInstall) deployersOf(project string, roles *inventory.ArgoPolicy) audiences {
	found := audiences{}
	policy := in.policy.With(roles)
	for _, subject := range policy.Subjects() {
		if in.unbounded[subject] {
			continue
		}
		rights := policy.RightsOf(subject)
		// Whoever views by argocd-rbac-cm has a route already.
		if len(roles.Rules) > 0 && rights.Views().Given && !in.policy.RightsOf(subject).Views().Given {
			found.add("viewers", subject, rights.Views())
		}
		grant := rights.Deploys(project)
		if in.impersonates {
			grant.If = allOf(grant.If, "a ServiceAccount in the project's destinationServiceAccounts may do it")
		}
		found.add("deployers", subject, grant)
	}
	if roles.Unread {
		found.addUnread("deployers", argocd.IfUnreadPolicy)
	}
	return found
}

package impact

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/rbac"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// persistence is a way of keeping access after the credential that gave it is revoked.
type persistence struct {
	// does and look finish "The target could …" and "Look for …".
	does, look string
	// group with each of verbs and resources is a right that gives it.
	group            string
	verbs, resources []string
	clusterScoped    bool
	// list is what kubectl get is given to show what was made. It is empty where no object is left.
	list []string
}

var writes = []string{"create", "update", "patch"}

var waysToPersist = []persistence{
	{
		does: "write ClusterRoleBindings or ClusterRoles", look: "subjects and rules that you did not add",
		group: kinds.RBACGroup, verbs: writes, resources: []string{"clusterrolebindings", "clusterroles"}, clusterScoped: true,
		list: []string{"clusterrolebindings,clusterroles"},
	},
	{
		does: "approve client certificates", look: "approved requests, which are removed after an hour, in the audit log. Only a new cluster CA ends such a certificate",
		group: "certificates.k8s.io", verbs: []string{"update", "patch"}, resources: []string{"certificatesigningrequests/approval"}, clusterScoped: true,
	},
	{
		does: "write admission webhooks", look: "webhooks that you do not know",
		group: "admissionregistration.k8s.io", verbs: writes, resources: []string{"mutatingwebhookconfigurations", "validatingwebhookconfigurations"}, clusterScoped: true,
		list: []string{"mutatingwebhookconfigurations,validatingwebhookconfigurations"},
	},
	{
		does: "write RoleBindings or Roles", look: "subjects and rules that you did not add",
		group: kinds.RBACGroup, verbs: writes, resources: []string{"rolebindings", "roles"},
		list: []string{"rolebindings,roles"},
	},
	{
		does: "request tokens of ServiceAccounts", look: "such requests in the audit log, since they leave no object. A token ends with its ServiceAccount",
		verbs: []string{"create"}, resources: []string{"serviceaccounts/token"},
	},
	{
		does: "create token Secrets", look: "new ones, whose tokens never expire",
		verbs: []string{"create"}, resources: []string{"secrets"},
		list: []string{"secrets", "--field-selector", "type=" + kinds.AccountTokenType},
	},
	{
		does: "write Deployments, DaemonSets or StatefulSets", look: "new ones and changed images, which would read the new values",
		group: "apps", verbs: writes, resources: []string{"deployments", "daemonsets", "statefulsets"},
		list: []string{"deployments,daemonsets,statefulsets"},
	},
	{
		does: "write CronJobs or Jobs", look: "new ones and changed commands",
		group: "batch", verbs: writes, resources: []string{"cronjobs", "jobs"},
		list: []string{"cronjobs,jobs"},
	},
	{
		does: "create pods", look: "pods that no controller of yours made",
		verbs: []string{"create"}, resources: []string{"pods"},
		list: []string{"pods"},
	},
}

// addChecks lists the ways of keeping access that the target, or an identity on its chains, had the right to.
func (a *assessment) addChecks() {
	identities := a.exposure.Identities()
	for _, chain := range a.chainsThatGiveWork() {
		for _, step := range chain {
			if step.Becomes.Name != "" {
				identities = lists.AppendNew(identities, step.Becomes)
			}
		}
	}
	for i := range waysToPersist {
		way := &waysToPersist[i]
		used := lists.Filter(a.requests, func(u *auditlog.RequestGroup) bool { return way.isUsedBy(u.Request) })
		namespaces := a.whereAllowed(way, identities, used)
		if len(namespaces) == 0 {
			continue
		}
		task := a.check(way, namespaces)
		if len(used) > 0 {
			task.Seen = true
			task.Text += " The log shows " + requestsText(used) + "."
		}
		a.Check = append(a.Check, task)
	}
	slices.SortStableFunc(a.Check, func(x, y api.Task) int { return lists.TrueFirst(x.Seen, y.Seen) })
}

func requestsText(uses []*auditlog.RequestGroup) string {
	const named = 3
	texts := lists.Map(uses[:min(len(uses), named)], requestText)
	if len(uses) > named {
		texts = append(texts, "and "+strconv.Itoa(len(uses)-named)+" more")
	}
	return strings.Join(texts, "; ")
}

func (way *persistence) isUsedBy(r rbac.Request) bool {
	return r.Group == way.group && slices.Contains(way.resources, r.Resource) && slices.Contains(way.verbs, r.Verb)
}

// whereAllowed lists, in order, the namespaces in which a way of keeping access is allowed now or was used. The empty one stands for the whole cluster.
func (a *assessment) whereAllowed(way *persistence, identities []ident.Subject, used []*auditlog.RequestGroup) []string {
	found := map[string]bool{}
	for _, u := range used {
		found[u.Request.Namespace] = true
	}
	for _, identity := range identities {
		for _, verb := range way.verbs {
			for _, resource := range way.resources {
				for binding := range a.graph.Allowing(identity, rbac.Request{Verb: verb, Group: way.group, Resource: resource}) {
					if binding == nil || binding.ID.Namespace == "" {
						return []string{""}
					}
					if !way.clusterScoped {
						found[binding.ID.Namespace] = true
					}
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}

func (a *assessment) check(way *persistence, namespaces []string) api.Task {
	const named = 3
	where, places := " in "+english.Some(namespaces, named), [][]string{{"-A"}}
	switch {
	case way.clusterScoped:
		where, places = "", [][]string{nil}
	case namespaces[0] == "":
		where = " in any namespace"
	case len(namespaces) <= named:
		places = lists.Map(namespaces, func(namespace string) []string { return []string{"-n", namespace} })
	}
	task := api.Task{Text: "The target could " + way.does + where + ". Look for " + way.look + "."}
	for _, place := range places {
		if way.list != nil {
			task.Commands = append(task.Commands, a.kubectl(slices.Concat([]string{"get"}, way.list, place, []string{"--sort-by=.metadata.creationTimestamp"})...))
		}
	}
	return task
}

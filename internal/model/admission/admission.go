package admission

import (
	"reflect"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/labels"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/rbac"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/lists"
)

// Policies is the enforced policies of one inventory. It is not safe for concurrent use.
type Policies struct {
	inv      *inventory.Inventory
	bindings []*Binding
	// definitions is the result of Definitions.
	definitions map[string]int
	// places has each namespace's bindings, and distinctPlaces each set of bindings once.
	places, distinctPlaces map[string]*place
}

// Binding is a policy as one binding enforces it.
type Binding struct {
	name       string
	policy     *policy
	denial     *inventory.Denial
	namespaces labels.Requirements
	// definitions counts how often the input defines the binding.
	definitions int
	covered     cache.Map[Action, bool]
}

// FirstMinor is the version of Kubernetes from which policies are enforced by default.
const FirstMinor = 30

// Of finds the policies that a binding enforces. It is nil where there are none. minor is 0 for an unknown version.
func Of(inv *inventory.Inventory, minor uint) *Policies {
	if minor != 0 && minor < FirstMinor {
		return nil
	}
	all := none(inv)
	policies := map[string]*policy{}
	for _, bound := range lists.DistinctBy(inv.PolicyBindings, func(b inventory.PolicyBinding) ident.Object { return b.ID }) {
		definitions := inventory.Find(inv.PolicyBindings, bound.ID)
		// Of an object that the input defines in several ways, it is not known which holds.
		if bound.Denies == nil || slices.ContainsFunc(definitions, func(other inventory.PolicyBinding) bool {
			return !reflect.DeepEqual(other.Denies, bound.Denies)
		}) {
			continue
		}
		name := bound.Denies.Policy
		forms := inventory.Find(inv.Policies, ident.Object{Kind: kinds.ValidatingAdmissionPolicy, Name: name})
		if len(forms) == 0 || slices.ContainsFunc(forms, func(other inventory.Policy) bool {
			return other.Rules == nil || !reflect.DeepEqual(other.Rules, forms[0].Rules)
		}) {
			continue
		}
		if policies[name] == nil {
			policies[name] = &policy{PolicyRules: forms[0].Rules, name: name, verdicts: map[verdictKey]bool{}}
			policies[name].valid = sync.OnceValue(policies[name].compiles)
		}
		if namespaces, valid := namespaceSelector(&forms[0].Rules.Match, bound.Denies.Match); valid {
			all.bindings = append(all.bindings, &Binding{name: bound.ID.Name, policy: policies[name], denial: bound.Denies, namespaces: namespaces, definitions: len(definitions)})
		}
	}
	if len(all.bindings) == 0 {
		return nil
	}
	all.definitions = Definitions(inv)
	return all
}

func none(inv *inventory.Inventory) *Policies {
	return &Policies{inv: inv, places: map[string]*place{}, distinctPlaces: map[string]*place{}}
}

// Policy is the name of the binding's policy.
func (b *Binding) Policy() string { return b.policy.name }

// SelectsByLabel reports whether a Namespace's own labels decide that the binding holds there.
func (b *Binding) SelectsByLabel() bool {
	return slices.ContainsFunc(b.namespaces, func(r labels.Requirement) bool { return r.Key() != inventory.NameLabel })
}

func (b *Binding) holdsIn(inv *inventory.Inventory, namespace string) bool {
	for i := range b.namespaces {
		if !selects(inv, &b.namespaces[i], namespace) {
			return false
		}
	}
	return true
}

// covers reports whether the policy and the binding both take in every request of an action.
func (b *Binding) covers(action Action) bool {
	return b.covered.Of(action, func() bool {
		return coversAction(&b.policy.Match, action, false) && coversAction(b.denial.Match, action, true)
	})
}

// Undoing lists the requests, in the whole cluster, that change or remove the binding or its policy.
func (b *Binding) Undoing() []rbac.Request {
	const group = "admissionregistration.k8s.io"
	var requests []rbac.Request
	for _, verb := range []string{"update", "patch", "delete", "deletecollection"} {
		requests = append(requests,
			rbac.Request{Verb: verb, Group: group, Resource: "validatingadmissionpolicies", Name: b.policy.name},
			rbac.Request{Verb: verb, Group: group, Resource: "validatingadmissionpolicybindings", Name: b.name},
		)
	}
	return requests
}

// Caller is who sends a request.
type Caller struct {
	// Username is empty for any member of a group, whom no policy names.
	Username string
	// UnknownUsername is set for a caller whose name a cloud makes up.
	UnknownUsername bool
	Groups          []string
}

func (c Caller) userInfo() value {
	groups := &list{}
	for _, group := range c.Groups {
		groups.items = append(groups.items, name{groupsPart, group})
	}
	info := openObject(map[string]value{"username": name{usernamePart, c.Username}, "groups": groups})
	if c.UnknownUsername {
		info.fields["username"] = nil
	}
	return info
}

// Question asks whether every request of a caller is refused that would get at a target by an action.
type Question struct {
	Caller    Caller
	Namespace string
	Action    Action
	Target    Target
	// Written is the name of the Secret that is written, where the caller may write only that one.
	Written string
	// WritesRevisions is set where the caller may create ControllerRevisions there.
	WritesRevisions bool
	// Frees reports whether the caller can undo a binding. nil stands for none.
	Frees func(*Binding) bool
}

// podMakers has, for each kind of workload, the controller that creates its pods.
var podMakers = map[string]string{
	kinds.Deployment:            "replicaset-controller",
	kinds.ReplicaSet:            "replicaset-controller",
	kinds.StatefulSet:           "statefulset-controller",
	kinds.DaemonSet:             "daemon-set-controller",
	kinds.Job:                   "job-controller",
	kinds.CronJob:               "job-controller",
	kinds.ReplicationController: "replication-controller",
}

// Refusal lists the bindings that together refuse all that a question asks about. It is nil where some request may pass.
func (p *Policies) Refusal(q Question) []*Binding {
	kind := q.Action.row().Kind
	if podMakers[kind] == "" {
		return p.refusingAll(&q)
	}
	own := [][]*Binding{p.refusingAll(&q)}
	if q.Target == (Target{AsAccount, "default"}) {
		unnamed := q
		unnamed.Target.How = asDefaultAccount
		own = append(own, p.refusingAll(&unnamed))
	}
	// These controllers make pods from a ControllerRevision, which need not be the workload's template.
	if (kind == kinds.StatefulSet || kind == kinds.DaemonSet) && own[0] != nil && q.WritesRevisions {
		revision := q
		revision.Action = createRevision
		own = append(own, p.refusingAll(&revision))
	}
	if refusing := together(own...); refusing != nil {
		return refusing
	}
	if !p.MayRefuse(createPod, q.Namespace) {
		return nil
	}
	// A workload that passes is of no use if its controller may not create the pods.
	// The controller signs in as its own ServiceAccount, or as kube-controller-manager.
	asItself, asManager := q, q
	account := ident.Account("kube-system", podMakers[kind])
	asItself.Action, asManager.Action = createPod, createPod
	asItself.Caller = Caller{Username: account.Username(), Groups: GroupNames(account.ImpliedGroups())}
	asManager.Caller = Caller{Username: "system:kube-controller-manager", Groups: []string{"system:authenticated"}}
	if refusing := p.refusingAll(&asItself); refusing != nil {
		return together(refusing, p.refusingAll(&asManager))
	}
	return nil
}

// GroupNames is the names of the groups among some subjects.
func GroupNames(subjects []ident.Subject) []string {
	var names []string
	for _, s := range subjects {
		if s.Kind == ident.KindGroup {
			names = append(names, s.Name)
		}
	}
	return names
}

func together(refusals ...[]*Binding) []*Binding {
	if slices.ContainsFunc(refusals, func(r []*Binding) bool { return r == nil }) {
		return nil
	}
	return slices.Concat(refusals...)
}

func (p *Policies) refusingAll(q *Question) []*Binding {
	var refusing []*Binding
	for _, s := range shapesOf(q.Action, q.Target.How) {
		candidates := p.placeOf(q.Namespace).candidatesFor(s, q.Target.How)
		i := slices.IndexFunc(candidates, func(c candidate) bool {
			return (q.Frees == nil || !q.Frees(c.Binding)) && c.policy.refuses(s, c.params, q)
		})
		if i < 0 {
			return nil
		}
		if !slices.Contains(refusing, candidates[i].Binding) {
			refusing = append(refusing, candidates[i].Binding)
		}
	}
	return refusing
}

package graph

import (
	"regexp"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
)

// A cloud exchanges a ServiceAccount's token for an identity of its own, which may have rights in the cluster. The account has
// the annotation `eks.amazonaws.com/role-arn`, `iam.gke.io/gcp-service-account` or `azure.workload.identity/client-id`, or Google
// Cloud IAM names it directly. The cluster does not show whether the cloud trusts the account. An Azure client is found only in an export.
//
// To close it, give a workload's cloud identity no rights in the cluster.
var cloudIdentity = &Route{
	Name:       api.CloudIdentity,
	Level:      conditional,
	Phrases:    Phrases{Action: "exchanges its token with the cloud", Becomes: "signs in as"},
	LeavesLog:  true,
	EdgesFirst: addCloudIdentityEdges,
}

var cloudTrusts = when("the cloud trusts that ServiceAccount")

// federatedAccount matches the names by which Google Cloud IAM knows a ServiceAccount itself. Those need no annotation.
var federatedAccount = regexp.MustCompile(`\.svc\.id\.goog(?:\[([^/]+)/([^/]+)\]|/subject/ns/([^/]+)/sa/([^/]+))$`)

func addCloudIdentityEdges(b *builder, route *Route) {
	exchanging := &use{route: route}
	link := func(account ident.Subject, to *principal) {
		if b.principals[account] == nil {
			return
		}
		if b.cloudTokens[account] == nil {
			b.cloudTokens[account] = b.newVertex()
		}
		if to == nil {
			return
		}
		for _, from := range []*vertex{b.principals[account].vertex, b.cloudTokens[account]} {
			from.edges = append(from.edges, edge{to: to.vertex, level: route.Level, use: exchanging, detail: cloudTrusts})
		}
	}
	b.cloudTokens = map[ident.Subject]*vertex{}
	for _, account := range b.inv.Accounts {
		for _, identity := range account.Cloud {
			user, isMapped := b.byCloudID[inventory.CanonicalARN(identity.Name)]
			if !isMapped {
				user = ident.User(identity.Name)
			}
			link(ident.Account(account.ID.Namespace, account.ID.Name), b.principals[user])
		}
	}
	for _, user := range b.identities {
		if !strings.Contains(user.subject.Name, ".svc.id.goog") {
			continue
		}
		if name := federatedAccount.FindStringSubmatch(user.subject.Name); name != nil {
			link(ident.Account(name[1]+name[3], name[2]+name[4]), user)
		}
	}
}

// CloudReach is what an account's cloud identities reach, if the cloud trusts it.
func (g *Graph) CloudReach(account ident.Subject) Set {
	reach := g.None()
	if token := g.cloudTokens[account]; token != nil {
		for _, e := range token.edges {
			reach = reach.Union(g.reach(e.to, indirect))
		}
	}
	return reach
}

// CloudAccounts lists, in order, the accounts with a cloud identity whose token is held or can be had.
func (e Exposure) CloudAccounts(weakest api.Level) []ident.Subject {
	type arrival struct {
		at        *vertex
		withToken bool
	}
	seen := map[arrival]bool{{e.from, true}: true}
	for queue := []arrival{{e.from, true}}; len(queue) > 0; queue = queue[1:] {
		for _, next := range queue[0].at.edges {
			a := arrival{next.to, queue[0].withToken}
			if next.use != nil {
				a.withToken = next.use.route.Name != api.Impersonate
			}
			if next.level <= levelOf(weakest) && !seen[a] {
				seen[a] = true
				queue = append(queue, a)
			}
		}
	}
	var accounts []ident.Subject
	for account, token := range e.graph.cloudTokens {
		if seen[arrival{e.graph.principals[account].vertex, true}] || seen[arrival{token, true}] {
			accounts = append(accounts, account)
		}
	}
	slices.SortFunc(accounts, ident.Subject.Compare)
	return accounts
}

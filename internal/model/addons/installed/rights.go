package installed

import (
	"cmp"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
)

// NeededRight says where one of a route's MetBy is needed, and who needs it.
type NeededRight struct {
	// Namespace is empty for the written object's. Name is set where the right is needed for one object only.
	Namespace, Name string
	// Account is empty for the writer.
	Account ident.Subject
}

// Met is the route for those who have the rights of its MetBy, and so lacks its If. It is nil for a route with no such rights.
func (r *Route) Met() *Route {
	if len(r.MetBy) == 0 {
		return nil
	}
	described := *r.Route
	described.If = ""
	met := *r
	met.Route = &described
	return &met
}

// neededRights has an entry for each of a route's MetBy. It is nil where the input does not show them all.
func (s *site) neededRights(r *Route) []NeededRight {
	var all []NeededRight
	for _, right := range r.MetBy {
		var needed NeededRight
		switch right.In {
		case "":
		case addons.Beside:
			needed.Namespace = s.object.ID.Namespace
			needed.Name = s.object.ID.Name
		default:
			needed.Namespace = cmp.Or(s.one(right.In), addons.Unknown)
		}
		if right.Account != "" {
			name := cmp.Or(s.one(right.Account), addons.Unknown)
			namespace := cmp.Or(s.one(right.AccountIn), s.object.ID.Namespace, addons.Unknown)
			if name == addons.Unknown || namespace == addons.Unknown {
				return nil
			}
			needed.Account = ident.Account(namespace, name)
		}
		if needed.Namespace == addons.Unknown {
			return nil
		}
		all = append(all, needed)
	}
	return all
}

// ToNamedToken is the target for a controller that may request tokens by a rule which names the account.
// The route's own words are about a right to every token, and its fix would leave this one.
func (t RouteTarget) ToNamedToken(account ident.Subject) RouteTarget {
	through := *t.Through
	path := account.Namespace + "/" + account.Name
	through.Opens = through.Title + " may request the token of " + path
	through.Fix = "Take the right to the token of " + path + " from " + through.Title + ", or give that ServiceAccount only the rights that its users may have."
	through.Cause = causeOf(through.Addon, through.Fix)
	t.Through = &through
	return t
}

// eachNamed repeats some targets for each Secret that a setting names. One whose name is not shown may be any Secret there.
func (s *site) eachNamed(targets []RouteTarget, setting string) []RouteTarget {
	var all []RouteTarget
	for _, target := range targets {
		for _, name := range s.values(setting) {
			named := target
			if name == addons.Unknown {
				named.Condition = allOf(target.Condition, s.say("it is the Secret that {object} means")+s.because(setting))
			} else {
				named.Name = name
			}
			all = append(all, named)
		}
	}
	return all
}

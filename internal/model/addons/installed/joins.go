package installed

import (
	"path"
	"slices"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// clusterPrefix starts the name of a kind's cluster-scoped twin, as in SecretStore and ClusterSecretStore.
const clusterPrefix = "Cluster"

// join gives a copier for each object that some references name. A reference is NAME or NAMESPACE/NAME, with the kind
// as its part where it has one. One whose name is not shown may mean each object within its reach.
func (c copier) join(references []string) []copier {
	c.joined = nil
	c.guessedStore = false
	if len(references) == 0 {
		return []copier{c}
	}
	var all []copier
	for _, reference := range references {
		name, kind, _ := strings.Cut(reference, addons.PartMark)
		id := c.referenced(name, kind)
		var guesses []copier
		if (isWithheld(name) || name == ident.Any) && id.Kind != kinds.Secret {
			guesses = c.joinAny(kind)
		}
		if len(guesses) == 0 {
			all = append(all, c.joinNamed(id))
		}
		all = append(all, guesses...)
	}
	return all
}

// referenced is the object that a reference names. kind is empty where the reference has none.
func (c copier) referenced(name, kind string) ident.Object {
	join := c.described.Join
	group, usual := path.Split(string(join.Kind))
	switch {
	case kind != "" && kind != addons.UsualKind && !isWithheld(kind):
	case kind == "" && c.one(join.Cluster) == addons.On:
		kind = clusterPrefix + usual
	default:
		kind = usual
	}
	named := scopeOf(name, c.namespace)
	id := ident.Object{Group: strings.TrimSuffix(group, "/"), Kind: kind, Name: named.Name}
	if !strings.HasPrefix(kind, clusterPrefix) {
		id.Namespace = named.Namespace
	}
	return id
}

func (c copier) joinNamed(id ident.Object) copier {
	inv := c.cluster.inv
	c.store = id
	c.unseenSecret = id.Kind == kinds.Secret && len(inventory.Find(inv.Secrets, id)) == 0 && !inv.Listed(id.Kind, id.Namespace)
	candidates := c.objects[addons.KindOf(id)]
	if i, found := slices.BinarySearchFunc(candidates, id, func(o *inventory.AddonFields, id ident.Object) int { return o.ID.Compare(id) }); found {
		c.joined = candidates[i]
	}
	return c
}

// joinAny joins each object that a reference of a kind could name. Without a kind, that may be the cluster-scoped twin too.
func (c copier) joinAny(kind string) []copier {
	like := c.referenced(ident.Any, kind)
	candidates := c.objects[addons.KindOf(like)]
	if kind == "" && like.Namespace != "" {
		twin := c.referenced(ident.Any, clusterPrefix+like.Kind)
		candidates = slices.Concat(candidates, c.objects[addons.KindOf(twin)])
	}
	var all []copier
	for _, candidate := range candidates {
		if candidate.ID.Namespace == "" || candidate.ID.Namespace == c.namespace {
			c.joined = candidate
			c.store = candidate.ID
			c.guessedStore = true
			all = append(all, c)
		}
	}
	return all
}

package gitops

import (
	"slices"

	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
)

// Alias says that two destinations are one cluster. The address is empty for the deployer's own.
type Alias struct{ Name, Address string }

// joinAliases makes one scope of those that deploy to one cluster under two names. It waits until all is followed,
// since the Secret that gives the second name may be deployed last.
func (q *Queue) joinAliases() {
	for _, s := range slices.Clone(q.scopes) {
		if s.destination == "" {
			continue
		}
		if destination, isAlias := q.otherName(s); isAlias {
			q.scope(s.entry, destination).takeOver(s)
		}
	}
}

// otherName is the destination under which a scope is judged. A name stands for its address only where some object
// already deploys to that name, so that no Secret's value is shown.
func (q *Queue) otherName(s *scope) (destination string, isAlias bool) {
	var names []string
	for _, alias := range q.aliasesFor(s) {
		if alias.Name == s.destination && alias.Address == "" {
			return "", true
		}
		if alias.Address == s.destination && !slices.Contains(names, alias.Name) {
			names = append(names, alias.Name)
		}
	}
	// Several clusters may be behind one host.
	if len(names) != 1 || names[0] == s.destination {
		return "", false
	}
	return names[0], slices.ContainsFunc(q.scopes, func(other *scope) bool { return other.destination == names[0] })
}

// aliasesFor lists the aliases that hold for a scope: those of every entry point that is not another cluster's.
func (q *Queue) aliasesFor(s *scope) []Alias {
	own := q.scope(s.entry, "")
	var all []Alias
	for _, holder := range q.scopes {
		if !q.scope(holder.entry, "").isOtherCluster(own) {
			all = append(all, holder.aliases...)
		}
	}
	return all
}

// noteAliases keeps what a Secret says of destinations.
func (s *scope) noteAliases(o *Object) {
	for _, deployer := range s.queue.Deployers.deployers {
		if o.Kind != kinds.Secret || deployer.Alias == nil {
			continue
		}
		if alias, ok := deployer.Alias(o); ok {
			s.aliases = append(s.aliases, alias)
		}
	}
}

// takeOver moves everything from another scope.
func (s *scope) takeOver(other *scope) {
	for _, o := range other.Objects {
		s.addOnce(o)
	}
	other.Remarks(s)
	other.Batch = source.Batch{}
}

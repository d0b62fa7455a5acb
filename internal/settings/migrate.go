package settings

import (
	"slices"

	"secret-audit/internal/model/addons"
)

// storedDocument is a Document with the key that earlier releases documented, and that stored settings may have.
type storedDocument struct {
	Document  `yaml:",inline"`
	Operators []operator `yaml:"operators"`
}

// operator is an add-on with one conditional route.
type operator struct {
	Name      string        `yaml:"name"`
	Group     string        `yaml:"group"`
	Resources []string      `yaml:"resources"`
	Gives     addons.Effect `yaml:"gives"`
	Condition string        `yaml:"condition"`
}

// migrateOperators makes an add-on of each operator. The add-on has no name, so it never replaces a built-in one.
func (p *parser) migrateOperators(operators []operator) {
	for i, o := range operators {
		at := p.at("operators", i)
		p.require(o.Name != "" && o.Group != "" && len(o.Resources) > 0, at, "an operator needs a name, a group and resources")
		p.require(slices.Contains([]addons.Effect{addons.GivesSecrets, addons.GivesPods, addons.GivesCluster}, o.Gives), at, "gives must be secrets, pods or cluster")
		route := addons.Route{Group: o.Group, Resources: o.Resources, Gives: o.Gives, If: o.Condition}
		p.Addons = append(p.Addons, &addons.Addon{Title: o.Name, Declared: true, Routes: []addons.Route{route}})
	}
}

package addons

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/redact"
)

// Fault is a mistake in an add-on's description.
type Fault struct {
	// Path leads from the add-on to the entry that is wrong.
	Path []string
	Why  string
}

type checker struct {
	*Addon
	at     []string
	faults []Fault
}

var namePattern = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)

// reservedTerms are the terms of a clause that name no setting.
var reservedTerms = []string{Home, Beside, Empty}

// Check lists what is wrong with the description. Only one without faults may be used.
// routes are the names that a stock install may list, which package graph knows.
func (a *Addon) Check(routes []api.Route) []Fault {
	c := &checker{Addon: a}
	c.require(namePattern.MatchString(a.Name) && a.Title != "", "an add-on needs a name, in small letters and dashes, and a title")
	c.require(slices.Contains([]Reader{"", ArgoCDReader, FluxReader}, a.Reader), "reader must be argo-cd or flux")
	each(c, "controllers", a.Controllers, func(controller *Controller) {
		c.require(controller.Name != "" && len(controller.Images) > 0, "a controller needs a name and images")
	})
	for _, name := range slices.Sorted(maps.Keys(a.Settings)) {
		c.at = []string{"settings", name}
		c.setting(name, a.Settings[name])
	}
	each(c, "routes", a.Routes, c.route)
	each(c, "copies", a.Copies, c.copy)
	each(c, "warnings", a.Warnings, func(w *Warning) {
		c.holds(&w.Case)
		c.require(w.Says != "", "a warning needs says")
	})
	each(c, "stock", a.Stock, func(s *Stock) {
		c.require(len(s.Accounts)+len(s.Subjects) > 0 && len(s.Bindings) > 0, "stock needs accounts or subjects, and bindings")
		for _, route := range slices.Concat(s.Routes, s.LocalRoutes) {
			isRoute := route == ident.Any || slices.Contains(routes, api.Route(route))
			c.require(isRoute, "routes and localRoutes take * or the names of routes, such as read or pod-create")
		}
	})
	return c.faults
}

func each[T any](c *checker, section string, entries []T, check func(*T)) {
	for i := range entries {
		c.at = []string{section, fmt.Sprint(i)}
		check(&entries[i])
	}
}

func (c *checker) require(ok bool, why string) {
	if !ok {
		c.faults = append(c.faults, Fault{Path: c.at, Why: why})
	}
}

// known checks the names of settings, where they are given.
func (c *checker) known(names ...string) {
	for _, name := range names {
		_, ok := c.Settings[name]
		c.require(ok || name == "", "the add-on has no setting "+redact.Name(name, redact.Withheld))
	}
}

func (c *checker) setting(name string, s Setting) {
	c.require(!slices.Contains(reservedTerms, name), "home, beside and empty cannot name a setting")
	onObject := len(s.Fields) > 0 || s.Annotation+s.Label != ""
	c.require(!s.Computed || c.Reader != "", "computed goes with the add-on's reader")
	c.require(s.Computed || onObject == (len(s.Of) > 0), "of goes with fields, an annotation or a label")
	c.require(s.Computed || onObject || s.OfController() || s.Default != "", "a setting needs a flag, env, key, versions, before, fields, annotation, label or default")
	c.require((s.Key != "") == (s.ConfigMap+s.ConfigMapFrom != ""), "key goes with configMap or configMapFrom")
	c.require(s.Path == "" || s.Key != "", "path goes with key")
	c.require(!s.AddsUp || s.Flag != "", "addsUp goes with flag")
	c.require(s.As == "" || slices.Contains(forms, s.As), fmt.Sprintf("as must be one of %v", forms))
	c.known(s.ConfigMapFrom, s.Otherwise)
	for _, other := range []string{s.ConfigMapFrom, s.Otherwise} {
		c.require(c.Settings[other].ConfigMapFrom+c.Settings[other].Otherwise == "", "a setting that another rests on cannot rest on a third")
	}
	for _, e := range slices.AppendSeq([]Expression{s.Is, s.Capture}, maps.Values(s.Where)) {
		c.require(e.Compile() != nil, "this is not a valid regular expression")
	}
	capture := s.Capture.Compile()
	c.require(s.Capture == "" || capture == nil || capture.NumSubexp() > 0, "capture needs a group")
	_, err := s.constraint()
	c.require(err == nil || s.Versions == "", "versions must be ranges such as >=1.2.0 <1.4.1 || 1.5.0")
	c.require(err == nil || len(s.Before) == 0, "before must list versions such as 1.12.0")
	c.require(s.Versions == "" || len(s.Before) == 0, "a setting takes versions or before, and not both")
}

func (c *checker) holds(in *Case) {
	named := slices.ContainsFunc(c.Controllers, func(controller Controller) bool { return controller.Name == in.Controller })
	c.require(named || in.Controller == "", "the add-on has no such controller")
	c.require(c.readsAll(in.Each), "each must be a kind that a setting is of")
	for _, clause := range in.When {
		for _, term := range clause.Terms() {
			c.require(term.Name != "", "a clause has an empty term")
			if !slices.Contains(reservedTerms, term.Name) {
				c.known(term.Name)
			}
		}
	}
}

// readsAll reports whether the add-on has a setting for each of a kind's alternatives. It is true for no kind.
func (c *checker) readsAll(kind Kind) bool {
	return kind == "" || !slices.ContainsFunc(kind.Alternatives(), func(one Kind) bool { return !c.Reads(one) })
}

func (c *checker) route(r *Route) {
	c.holds(&r.Case)
	c.known(r.Only.Kind, r.Only.Name, r.At, r.Account, r.AccountIn, r.Secret, r.IfSet, r.WhoSetting())
	c.require(r.IfSet == "" || r.If != "", "ifSet goes with if")
	c.require((len(r.Written()) > 0) != (r.Who+r.Reads != ""), "a route needs kinds or resources, or else who or reads")
	c.require(r.Who == "" || r.Reads == "", "a route takes who or reads, and not both")
	_, err := ident.ParseSubject(r.Who)
	c.require(r.Who == "" || err == nil && r.Does != "", "who must be user:NAME or group:NAME, and goes with does")
	effects := []Effect{GivesController, GivesAccount, GivesAccounts, GivesPods, GivesSecrets, GivesVariables, GivesStored, GivesObject, GivesCluster}
	c.require(slices.Contains(effects, r.Gives), "gives must be controller, account, accounts, pods, secrets, variables, stored, object or cluster")
	c.require(!r.OnChange || r.Each != "", "onChange goes with each")
	c.require(r.Gives != GivesObject && r.Gives != GivesStored || r.Each != "", "gives: object and gives: stored go with each")
	c.require(r.Secret == "" || r.Gives == GivesSecrets && r.Account == "", "secret goes with gives: secrets, and with no account")
	c.require(len(r.MetBy) == 0 || r.If != "" && r.Who == "", "metBy goes with if, and with kinds or resources")
	for _, right := range r.MetBy {
		c.require(len(right.Kinds) > 0, "each of metBy needs kinds")
		c.require(right.In != Beside && right.Account == "" || r.Each != "", "in metBy, an account and in: beside go with each")
		c.known(right.Account, right.AccountIn)
		if right.In != Beside {
			c.known(right.In)
		}
	}
	c.require(r.Gives != GivesAccount || r.Account != "", "gives: account goes with account")
	c.require(r.Needs == "" || len(strings.Fields(r.Needs)) == 2, "needs must be a verb and a resource")
	c.require(c.readsAll(r.Unless.Kind), "unless must be a kind that a setting is of")
}

func (c *checker) copy(k *Copy) {
	c.holds(&k.Case)
	c.known(k.Join.Name, k.Join.Cluster, k.Secret, k.From, k.FromIn, k.To, k.ToIn, k.Keys)
	c.require(k.Each != "", "a copy needs each")
	c.require(k.From+k.To != "" || k.Pushed || k.Keys != "" && k.Join.Name != "", "a copy needs from, to, pushed, or keys with join")
	c.require((k.To != "") == (k.ToIn != ""), "to goes with toIn")
}

// WhoSetting is the setting that Who names between braces, if any.
func (r *Route) WhoSetting() string {
	_, rest, _ := strings.Cut(r.Who, "{")
	name, _, _ := strings.Cut(rest, "}")
	if name == "object" {
		return ""
	}
	return name
}

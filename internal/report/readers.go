package report

import (
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// This file folds lists of access entries, as outline.go folds findings.

// readers is a list of entries without those of Kubernetes and of stock add-ons.
type readers struct {
	entries []api.Access
	// leftOut has a line for each sort of entry that was taken out.
	leftOut []omission
}

type omission struct{ what, flag string }

// foldOwnIdentities takes out the entries of Kubernetes' own identities and of add-ons' accounts, unless they were asked for.
func foldOwnIdentities(list *api.AccessList, options *Options) readers {
	if list.Subject.Name != "" {
		return readers{entries: list.Access}
	}
	var kept readers
	var names []string
	more := 0
	builtin := map[ident.Subject]bool{}
	stock := map[ident.Subject]bool{}
	for _, a := range list.Access {
		switch {
		case a.Builtin && !options.Builtin:
			builtin[a.Subject] = true
		case !a.Builtin && a.Addon != "" && !options.Addons:
			stock[a.Subject] = true
			names = append(names, a.Addon)
		default:
			kept.entries = append(kept.entries, a)
			more += a.More
		}
	}
	if more > 0 {
		kept.leftOut = append(kept.leftOut, omission{english.Count(more, "further entry") + " of the subjects that have many", "--all"})
	}
	if len(stock) > 0 {
		kept.leftOut = append(kept.leftOut, omission{english.Count(len(stock), "ServiceAccount") + " of " + titles(addonsOf(&list.Header, names)), "--addons"})
	}
	if len(builtin) > 0 {
		kept.leftOut = append(kept.leftOut, omission{english.Count(len(builtin), "built-in Kubernetes identity"), "--builtin"})
	}
	return kept
}

// sharedRoute is the entries of several subjects that reach the same Secrets through one setting of an add-on.
type sharedRoute []api.Access

// foldRoutes takes the shared routes out of some entries.
func foldRoutes(entries []api.Access) (rest []api.Access, shared []sharedRoute) {
	// Two rows are as short as the paragraph that would replace them.
	const fewest = 3
	type key struct {
		cause, secrets, target string
		level                  api.Level
	}
	keyOf := func(a api.Access) key {
		if through := api.OpenSetting(a.Path); through != nil && !a.Expected {
			return key{through.Cause, secretsText(&a), a.Target, a.Level}
		}
		return key{}
	}
	isShared := map[key]bool{}
	for _, route := range lists.GroupBy[sharedRoute](entries, keyOf) {
		if k := keyOf(route[0]); k != (key{}) && len(route) >= fewest {
			isShared[k] = true
			shared = append(shared, route)
		}
	}
	return lists.Filter(entries, func(a api.Access) bool { return !isShared[keyOf(a)] }), shared
}

func (r sharedRoute) title() string {
	a := &r[0]
	secrets := joined(" other than ", a.Secrets.Phrase(), exceptText(a))
	return "Through " + api.OpenSetting(a.Path).Title + ", to " + secrets + " (" + string(a.Level) + ", " + english.Count(len(r), "subject") + ")"
}

func (r sharedRoute) subjects() []string {
	return lists.Map(r, func(a api.Access) string { return joined(" ", subjectText(&a), membersText(a.Members)) })
}

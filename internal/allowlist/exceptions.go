package allowlist

import (
	"cmp"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/kinds"
)

// exceptionIndex finds the exceptions that may be for a finding, so that each is not tried against thousands.
type exceptionIndex map[exceptionKey][]*api.Exception

// exceptionKey has a subject only for the exceptions that name one without a wildcard.
type exceptionKey struct{ rule, subject string }

func indexExceptions(exceptions []api.Exception) exceptionIndex {
	index := exceptionIndex{}
	for i := range exceptions {
		e := &exceptions[i]
		key := exceptionKey{rule: e.Rule}
		if !strings.Contains(e.Subject, ident.Any) {
			key.subject = e.Subject
		}
		index[key] = append(index[key], e)
	}
	return index
}

// candidates lists the exceptions for a rule and a subject, whatever else narrows them, in the order of the settings.
// The subject is empty for a finding that is not on access.
func (index exceptionIndex) candidates(rule string, s ident.Subject) []*api.Exception {
	var found []*api.Exception
	hasSubject := s.Name != ""
	for _, e := range index[exceptionKey{rule: rule}] {
		if e.Subject == "" || hasSubject && ident.Glob(e.Subject, s.String()) {
			found = append(found, e)
		}
	}
	if hasSubject && len(index) > 0 {
		found = append(found, index[exceptionKey{rule, s.String()}]...)
	}
	slices.SortFunc(found, func(a, b *api.Exception) int { return cmp.Compare(a.Index, b.Index) })
	return found
}

// fitsFinding reports whether a candidate's field and object are those of a finding.
func fitsFinding(e *api.Exception, f *api.Finding) bool {
	fitsField := e.Field == "" || ident.Glob(e.Field, f.Field) || ident.Glob(e.Field+" *", f.Field)
	return fitsField && (e.Object == "" || api.Names(e.Object, f.Object))
}

// coversFinding reports whether a candidate accepts the whole of a finding, or would if it had not expired.
func coversFinding(e *api.Exception, f *api.Finding) bool {
	switch {
	case e.Secrets == nil, f.IsAccess() && e.State == api.Expired:
		return fitsFinding(e, f)
	case f.IsAccess():
		return f.Narrowing.Whole && slices.Contains(f.Narrowing.By, e.Index)
	}
	secret := ident.Scope{Namespace: f.Object.Namespace, Name: f.Object.Name}
	return fitsFinding(e, f) && f.Object.Kind == kinds.Secret && ident.Patterns(e.Secrets).Cover(secret)
}

// apply records that an exception matches a finding or a gap, and excepts that unless the exception has expired.
func apply(e *api.Exception, status *api.Status, by **api.Exception) {
	if *status != api.Excepted {
		*by = e
	}
	if e.State != api.Expired {
		e.State = api.Applied
		*status = api.Excepted
	}
}

// MayExcept reports whether some exception is for a rule and a subject, whatever else narrows it.
func (a *Access) MayExcept(rule string, s ident.Subject) bool {
	return len(a.exceptions.candidates(rule, s)) > 0
}

// NextNarrowing is an exception in force that names some of an access finding's Secrets, and is not among those used.
// It is nil where none is left. An exception's object is the binding that leads to its own Secrets, which findingOn gives.
func (a *Access) NextNarrowing(f *api.Finding, secrets graph.Set, used []int, findingOn func(part graph.Set) *api.Finding) *api.Exception {
	for _, e := range a.exceptions.candidates(f.Rule, f.Subject) {
		if e.Secrets == nil || !inForce(e.Expires, a.options.Today) || slices.Contains(used, e.Index) {
			continue
		}
		part := secrets.Intersect(a.Secrets(e.Secrets))
		if part.Empty() {
			continue
		}
		judged := f
		if e.Object != "" {
			judged = findingOn(part)
		}
		if fitsFinding(e, judged) {
			return e
		}
	}
	return nil
}

// NarrowingOf lets the exceptions that name Secrets accept a finding when, together, they have all of its scopes.
func (a *Access) NarrowingOf(f *api.Finding, scopes []ident.Scope) api.Narrowing {
	var narrowing api.Narrowing
	for _, e := range a.exceptions.candidates(f.Rule, f.Subject) {
		covers := ident.Patterns(e.Secrets).Cover
		if fitsFinding(e, f) && inForce(e.Expires, a.options.Today) && slices.ContainsFunc(scopes, covers) {
			scopes = slices.DeleteFunc(scopes, covers)
			narrowing = api.Narrowing{By: append(narrowing.By, e.Index), Whole: len(scopes) == 0}
		}
	}
	return narrowing
}

// Except applies a report's exceptions, and keeps of each subject's ranked findings the worst that is not excepted.
//
// So an accepted reader of prod/db who is made cluster-admin is reported. An accepted cluster-wide reader is not
// reported again for reading across namespaces: a milder finding on Secrets that the exception has accepted is dropped.
func Except(report *api.Report, findings []api.Finding) []api.Finding {
	index := indexExceptions(report.Exceptions)
	except := func(f *api.Finding) {
		for _, i := range f.Narrowing.By {
			report.Exceptions[i].State = api.Applied
		}
		for _, e := range index.candidates(f.Rule, f.Subject) {
			if coversFinding(e, f) {
				apply(e, &f.Status, &f.Exception)
			}
		}
	}
	var ranked []*api.Finding
	for i := range findings {
		switch f := &findings[i]; {
		case f.Status == api.Resolved:
		case f.Ranking.Place > 0:
			ranked = append(ranked, f)
		default:
			except(f)
		}
	}
	slices.SortStableFunc(ranked, func(a, b *api.Finding) int { return cmp.Compare(a.Ranking.Place, b.Ranking.Place) })
	reported := map[ident.Subject]*api.Finding{}
	for _, f := range ranked {
		accepted := f.Ranking.Place > 1 && f.Ranking.Covered && !f.Severity.AtLeast(api.High)
		worse := reported[f.Subject]
		f.Ranking.Dropped = worse != nil || accepted
		switch {
		case accepted:
		case worse == nil:
			except(f)
			if f.Status != api.Excepted {
				reported[f.Subject] = f
			}
		case report.IsGate() && report.Blocks(f) && !index.wouldExcept(f):
			worse.Ranking.Beneath = append(worse.Ranking.Beneath, f.ExceptionFor())
		}
	}
	return slices.DeleteFunc(findings, func(f api.Finding) bool { return f.Ranking.Dropped })
}

// wouldExcept leaves the exceptions' states as they are.
func (index exceptionIndex) wouldExcept(f *api.Finding) bool {
	return slices.ContainsFunc(index.candidates(f.Rule, f.Subject), func(e *api.Exception) bool {
		return e.State != api.Expired && coversFinding(e, f)
	})
}

// RenewLapsed makes new the findings whose exception has expired since a day.
func RenewLapsed(findings []api.Finding, since string) {
	for i := range findings {
		if f := &findings[i]; f.Status == api.Existing && f.Exception != nil && inForce(f.Exception.Expires, since) {
			f.Status = api.New
		}
	}
}

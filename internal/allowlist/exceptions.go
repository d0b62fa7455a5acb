package allowlist

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/lists"
)

// exceptionIndex finds the exceptions that may be for a finding, so that each is not tried against thousands.
// It holds their indexes in the settings.
type exceptionIndex struct {
	all   []api.Exception
	byKey map[exceptionKey][]int
	// byObject holds once more the exceptions that name no subject.
	byObject map[objectKey][]int
}

// objectKey is a rule, and a first part that an object's name or path may have. See openingsOf.
type objectKey struct{ rule, opening string }

// exceptionKey has a subject only for the exceptions that name one without a wildcard.
type exceptionKey struct{ rule, subject string }

func indexExceptions(exceptions []api.Exception) exceptionIndex {
	byKey, byObject := map[exceptionKey][]int{}, map[objectKey][]int{}
	for i, e := range exceptions {
		key := exceptionKey{rule: e.Rule}
		if !strings.Contains(e.Subject, ident.Any) {
			key.subject = e.Subject
		}
		byKey[key] = append(byKey[key], i)
		if e.Subject != "" {
			continue
		}
		for _, opening := range openingsOf(e.Object) {
			byObject[objectKey{e.Rule, opening}] = append(byObject[objectKey{e.Rule, opening}], i)
		}
	}
	return exceptionIndex{all: exceptions, byKey: byKey, byObject: byObject}
}

// openingsOf lists what an object's name or path must have before its first slash to fit a pattern. That is either of
// the pattern's first two parts, since the first may be a kind. An empty opening stands for any.
func openingsOf(pattern string) []string {
	parts := strings.Split(strings.Replace(pattern, " ", "/", 1), "/")
	parts = parts[:min(len(parts), 2)]
	if slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(part, ident.Any) }) {
		return []string{""}
	}
	return parts
}

// candidatesFor lists the exceptions that may be for a finding: by its subject or, if it has none, by its object.
func (index exceptionIndex) candidatesFor(f *model.Finding) []int {
	if f.Subject.Name != "" || len(index.byObject) == 0 {
		return index.candidates(f.Rule, f.Subject)
	}
	var found []int
	for _, name := range []string{"", f.Object.Namespace, f.Object.Name, ident.StableName(f.Object.Name)} {
		opening, _, _ := strings.Cut(name, "/")
		found = append(found, index.byObject[objectKey{f.Rule, opening}]...)
	}
	return lists.SortedSet(found)
}

// candidates lists the exceptions for a rule and a subject, whatever else narrows them, in the order of the settings.
// The subject is empty for a finding that is not on access.
func (index exceptionIndex) candidates(rule string, s ident.Subject) []int {
	var found []int
	hasSubject := s.Name != ""
	for _, i := range index.byKey[exceptionKey{rule: rule}] {
		if pattern := index.all[i].Subject; pattern == "" || hasSubject && ident.Glob(pattern, s.String()) {
			found = append(found, i)
		}
	}
	if hasSubject && len(index.all) > 0 {
		found = append(found, index.byKey[exceptionKey{rule, s.String()}]...)
	}
	slices.Sort(found)
	return found
}

// fitsFinding reports whether a candidate's field and object are those of a finding.
func fitsFinding(e *api.Exception, f *api.Finding) bool {
	fitsField := e.Field == "" || ident.Glob(e.Field, f.Field) || ident.Glob(e.Field+" *", f.Field)
	return fitsField && (e.Object == "" || api.Names(e.Object, f.Object))
}

// covering lists the exceptions that accept the whole of a finding, or would if they had not expired.
func (index exceptionIndex) covering(f *model.Finding) []*api.Exception {
	var found []*api.Exception
	for _, i := range index.candidatesFor(f) {
		e := &index.all[i]
		var covers bool
		switch {
		case e.Secrets == nil, f.IsAccess() && e.State == api.Expired:
			covers = fitsFinding(e, &f.Finding)
		case f.IsAccess():
			covers = f.NarrowedAway && slices.Contains(f.NarrowedBy, i)
		default:
			secret := ident.Scope{Namespace: f.Object.Namespace, Name: f.Object.Name}
			covers = fitsFinding(e, &f.Finding) && f.Object.Kind == kinds.Secret && ident.Patterns(e.Secrets).Cover(secret)
		}
		if covers {
			found = append(found, e)
		}
	}
	return found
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

// NextNarrowing finds an exception in force that names some of an access finding's Secrets, and is not among those used.
// It returns the exception's index in the settings, or -1 where none is left.
// An exception's object is the binding that leads to the exception's own Secrets, which findingOn gives.
func (a *Access) NextNarrowing(f *api.Finding, secrets graph.Set, used []int, findingOn func(part graph.Set) *api.Finding) int {
	for _, i := range a.exceptions.candidates(f.Rule, f.Subject) {
		e := &a.exceptions.all[i]
		if e.Secrets == nil || !inForce(e.Expires, a.options.Today) || slices.Contains(used, i) {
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
			return i
		}
	}
	return -1
}

// Narrow lets the exceptions that name Secrets accept a finding when, together, they have all of its scopes.
func (a *Access) Narrow(f *model.Finding, scopes []ident.Scope) {
	for _, i := range a.exceptions.candidates(f.Rule, f.Subject) {
		e := &a.exceptions.all[i]
		covers := ident.Patterns(e.Secrets).Cover
		if fitsFinding(e, &f.Finding) && inForce(e.Expires, a.options.Today) && slices.ContainsFunc(scopes, covers) {
			scopes = slices.DeleteFunc(scopes, covers)
			f.NarrowedBy = append(f.NarrowedBy, i)
			f.NarrowedAway = len(scopes) == 0
		}
	}
}

// Except applies the exceptions to findings, and keeps of each subject's ranked findings the worst that is not excepted.
// The findings keep their order. A finding becomes new if its exception has expired since baseDay.
//
// So an accepted reader of prod/db who is made cluster-admin is reported. An accepted cluster-wide reader is not
// reported again for reading across namespaces: a milder finding on Secrets that the exception has accepted is dropped.
func (s *States) Except(findings []*model.Finding, baseDay string) []*model.Finding {
	var ranked []*model.Finding
	for _, f := range findings {
		switch {
		case f.Status == api.Resolved:
		case f.Rank > 0:
			ranked = append(ranked, f)
		default:
			s.except(f, baseDay)
		}
	}
	slices.SortStableFunc(ranked, func(a, b *model.Finding) int { return cmp.Compare(a.Rank, b.Rank) })
	isInForce := func(e *api.Exception) bool { return e.State != api.Expired }
	reported := map[ident.Subject]*model.Finding{}
	dropped := sets.New(ranked...)
	for _, f := range ranked {
		switch worse := reported[f.Subject]; {
		case f.Rank > 1 && f.CoveredByWorse && !f.Severity.AtLeast(api.High):
		case worse == nil:
			dropped.Delete(f)
			s.except(f, baseDay)
			if f.Status != api.Excepted {
				reported[f.Subject] = f
			}
		case s.failsGate(f) && !slices.ContainsFunc(s.index.covering(f), isInForce):
			// This finding would fail the gate once the worse one is excepted.
			worse.Accepting = append(worse.Accepting, exceptionFor(f))
		}
	}
	return slices.DeleteFunc(findings, dropped.Has)
}

func (s *States) except(f *model.Finding, baseDay string) {
	for _, i := range f.NarrowedBy {
		s.Exceptions[i].State = api.Applied
	}
	for _, e := range s.index.covering(f) {
		apply(e, &f.Status, &f.Exception)
	}
	if f.Status == api.Existing && f.Exception != nil && inForce(f.Exception.Expires, baseDay) {
		f.Status = api.New
	}
	if s.failsGate(f) {
		f.Accepting = []api.Exception{exceptionFor(f)}
	}
}

func (s *States) failsGate(f *model.Finding) bool { return s.gate != nil && f.Fails(s.gate.FailOn) }

// exceptionFor is the narrowest exception that covers a finding. It has no reason yet.
func exceptionFor(f *model.Finding) api.Exception {
	e := api.Exception{Rule: f.Rule, Field: f.Field}
	if f.IsAccess() {
		e.Subject = f.Subject.String()
		e.Secrets = f.FewSecrets
	}
	// A generator's suffix changes with the content, and the exception should outlive that.
	object := f.Object
	object.Name = ident.StableName(object.Name)
	if api.Names(object.String(), f.Object) {
		e.Object = object.String()
	}
	return e
}

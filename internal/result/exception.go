package result

import (
	"strings"
	"time"

	"secret-audit/internal/ident"
)

// GapRule is the rule by which an exception names a gap.
const GapRule = "gap"

// Except applies exceptions to the report's findings and gaps, and records what became of each.
func (r *Report) Except(exceptions []Exception) {
	r.Exceptions = append([]Exception(nil), exceptions...)
	today := r.Time.UTC().Format(time.DateOnly)
	for i := range r.Exceptions {
		e := &r.Exceptions[i]
		e.State = Unused
		if e.Expires != "" && e.Expires < today {
			e.State = Expired
		}
		for j := range r.Findings {
			if f := &r.Findings[j]; f.Status != Resolved && e.covers(f) {
				e.apply(&f.Status, &f.Exception)
			}
		}
		for j := range r.Gaps {
			// A change may not bring its own blind spot.
			if g := &r.Gaps[j]; e.Rule == GapRule && g.Status != New && (ident.Glob(e.Object, g.What) || ident.Glob(e.Object, g.Location.File)) {
				e.apply(&g.Status, &g.Exception)
			}
		}
	}
}

func (e *Exception) apply(status *Status, by **Exception) {
	if *status != Excepted {
		*by = e
	}
	if e.State != Expired {
		e.State = Applied
		*status = Excepted
	}
}

func (e *Exception) covers(f *Finding) bool {
	return e.Rule == f.Rule &&
		(e.Field == "" || ident.Glob(e.Field, f.Field) || ident.Glob(e.Field+" *", f.Field)) &&
		(e.Subject == "" || f.IsAccess() && ident.Glob(e.Subject, f.Subject.String())) &&
		(e.Object == "" || names(e.Object, f.Object))
}

// names reports whether a pattern of the form [KIND/][NAMESPACE/]NAME fits an object. A space may stand for the first slash.
func names(pattern string, o ident.Object) bool {
	pattern = strings.Replace(pattern, " ", "/", 1)
	kind, rest, _ := strings.Cut(pattern, "/")
	fits := func(pattern string) bool {
		stable := ident.Object{Namespace: o.Namespace, Name: ident.StableName(o.Name)}
		if !strings.Contains(pattern, "/") {
			return ident.Glob(pattern, o.Name) || ident.Glob(pattern, stable.Name)
		}
		return ident.Glob(pattern, o.Path()) || ident.Glob(pattern, stable.Path())
	}
	return fits(pattern) || strings.EqualFold(kind, o.Kind) && fits(rest)
}

// Conclude counts the findings and gives the verdict.
func (r *Report) Conclude() {
	s := &r.Summary
	bySeverity := map[Severity]*int{Critical: &s.Critical, High: &s.High, Medium: &s.Medium, Low: &s.Low, Info: &s.Info}
	byStatus := map[Status]*int{New: &s.New, Existing: &s.Existing, Resolved: &s.Resolved, Excepted: &s.Excepted}
	verdict := Pass
	for _, gap := range r.Gaps {
		if gap.Status != Excepted {
			verdict = Incomplete
		}
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		*byStatus[f.Status]++
		if f.Open() {
			*bySeverity[f.Severity]++
		}
		if r.Blocks(f) {
			verdict = Fail
		}
	}
	if r.FailOn != "" {
		r.Verdict = verdict
	}
}

// Open reports whether the finding is neither resolved nor excepted.
func (f *Finding) Open() bool { return f.Status == New || f.Status == Existing }

// Blocks reports whether a finding counts against the threshold.
func (r *Report) Blocks(f *Finding) bool { return f.Status == New && f.Severity.AtLeast(r.FailOn) }

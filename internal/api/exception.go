package api

import (
	"slices"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
)

// GapRule is the rule by which an exception names a gap.
const GapRule = "gap"

// InForce reports whether the exception holds on a day, which is written as its Expires is.
func (e *Exception) InForce(today string) bool { return inForce(e.Expires, today) }

// Apply records that the exception matches a finding or a gap, and excepts that unless it has expired.
func (e *Exception) Apply(status *Status, by **Exception) {
	if *status != Excepted {
		*by = e
	}
	if e.State != Expired {
		e.State = Applied
		*status = Excepted
	}
}

// CoversGap reports whether the exception names a gap: with or without its version, or by its file.
func (e *Exception) CoversGap(g *source.Gap) bool {
	return e.Rule == GapRule && (ident.Glob(e.Object, g.What) || ident.Glob(e.Object, g.Identity()) || ident.Glob(e.Object, g.Location.File))
}

// Covers reports whether the exception accepts the whole of a finding, or would if it had not expired.
func (e *Exception) Covers(f *Finding) bool {
	switch {
	case e.Secrets == nil, f.IsAccess() && e.State == Expired:
		return e.Names(f)
	case f.IsAccess():
		return f.Narrowing.Whole && slices.Contains(f.Narrowing.By, e.Index)
	}
	return e.Names(f) && f.Object.Kind == kinds.Secret && ident.Patterns(e.Secrets).Cover(ident.Scope{Namespace: f.Object.Namespace, Name: f.Object.Name})
}

// Names reports whether the exception is for a finding, whatever its secrets.
func (e *Exception) Names(f *Finding) bool {
	return e.Rule == f.Rule &&
		(e.Field == "" || ident.Glob(e.Field, f.Field) || ident.Glob(e.Field+" *", f.Field)) &&
		(e.Subject == "" || f.IsAccess() && ident.Glob(e.Subject, f.Subject.String())) &&
		(e.Object == "" || Names(e.Object, f.Object))
}

// ExceptionFor is the narrowest exception that covers the finding. It has no reason yet.
func (f *Finding) ExceptionFor() Exception {
	e := Exception{Rule: f.Rule, Field: f.Field}
	if f.IsAccess() {
		e.Subject = f.Subject.String()
		e.Secrets = f.Narrowing.Secrets
	}
	// A generator's suffix changes with the content, and the exception should outlive that.
	object := f.Object
	object.Name = ident.StableName(object.Name)
	if Names(object.String(), f.Object) {
		e.Object = object.String()
	}
	return e
}

// ExceptionFor names the gap in full, as a new one must be, and without its version. It has no reason yet.
func (g *Gap) ExceptionFor() Exception { return Exception{Rule: GapRule, Object: g.Identity()} }

// Names reports whether a pattern of the form [KIND/][NAMESPACE/]NAME fits an object. A space may stand for the first slash.
func Names(pattern string, o ident.Object) bool {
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

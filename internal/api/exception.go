package api

import (
	"strings"

	"secret-audit/internal/api/ident"
)

// GapRule is the rule by which an exception names a gap.
const GapRule = "gap"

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

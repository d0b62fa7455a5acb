package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/english"
)

// unsafe reports whether a character could move a terminal's cursor or reorder the text around it.
func unsafe(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxASCII && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r == 0xFFFE || r == 0xFFFF
}

// Printable writes control characters as escapes, so that text can be shown as it is.
func Printable(text string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if unsafe(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func joined(separator string, parts ...string) string {
	return strings.Join(nonEmpty(parts...), separator)
}

func nonEmpty(texts ...string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" })
}

func parenthesized(text string) string {
	if text == "" {
		return ""
	}
	return "(" + text + ")"
}

// secretsText is an entry's Secrets, without what it excepts.
func secretsText(a *api.Access) string {
	return english.AndMore([]string{joined(" other than ", a.Secrets.String(), exceptText(a))}, a.More)
}

func exceptText(a *api.Access) string {
	kept := make([]string, len(a.Except))
	for i, scope := range a.Except {
		kept[i] = scope.String()
	}
	return english.Some(kept, 3)
}

func objectText(o ident.Object) string {
	if o.Kind == "" {
		return ""
	}
	return o.String()
}

// chainText is a chain in words, with its conditions.
func chainText(path []api.Step) string {
	text := api.Sentence(path)
	var conditions []string
	for i := range path {
		if path[i].Condition != "" {
			conditions = append(conditions, path[i].Condition)
		}
	}
	if len(conditions) > 0 {
		text += ", if " + strings.Join(conditions, ", and ")
	}
	return text
}

// grantText names what gives a right.
func grantText(r *api.Right) string {
	text := objectText(r.Binding)
	if r.Cloud != nil {
		text = r.Cloud.Provider + ": " + r.Cloud.String()
	} else if r.Role != r.Binding {
		text = joined(api.Arrow, text, objectText(r.Role))
	}
	if r.Rule != nil && r.Rule.From != "" {
		text += " (from ClusterRole " + r.Rule.From + ")"
	}
	if r.Group != "" {
		text = joined(", ", text, "as a member of "+r.Group)
	}
	if r.User != "" {
		text = joined(", ", text, "signed in as "+r.User)
	}
	return text
}

func firstGrant(path []api.Step) (text string, at ident.Location) {
	if len(path) == 0 {
		return "", at
	}
	return grantText(&path[0].Right), path[0].Location
}

// findingText is a finding's message, with its chain.
func findingText(f *api.Finding) string {
	if len(f.Path) == 0 {
		return joined(": ", joined(" ", bracketed(f.Cluster()), objectText(f.Object), f.Field), f.Message)
	}
	return joined(" ", bracketed(f.Cluster()), f.Message, "How:", chainText(f.Path)+".")
}

func exceptionText(e *api.Exception) string {
	text := joined(" for ", joined(" ", e.Rule, e.Object, e.Field, e.Subject), strings.Join(e.Secrets, ", ")) + ": " + e.Reason
	switch {
	case e.State == api.Expired:
		return text + " (expired on " + e.Expires + ")"
	case e.State == api.Unused:
		return text + " (matches nothing)"
	case e.State == api.Unchecked:
		return text + " (not checked in this run)"
	case e.Expires != "":
		return text + " (until " + e.Expires + ")"
	}
	return text
}

// compares reports whether new findings stand apart from existing ones.
func compares(r *api.Report) bool { return r.Base != "" }

// headline is the verdict, or else the count of findings.
func headline(r *api.Report) string { return headlineAbout(r, "") }

// headlineWithSource is for a format that names the input nowhere else.
func headlineWithSource(r *api.Report) string {
	if r.Source == "." {
		return headlineAbout(r, "this folder")
	}
	return headlineAbout(r, r.Source)
}

// leftUnchecked reports whether a finding that the headline would count may lie in a gap.
// In a gate, a gap that the change does not touch hides nothing new.
func leftUnchecked(r *api.Report) bool {
	if r.IsGate() {
		return slices.ContainsFunc(r.Gaps, func(g api.Gap) bool { return g.Status != api.Existing })
	}
	return !r.SawAll(api.AllTopics)
}

func headlineAbout(r *api.Report, input string) string {
	var place string
	if r.NarrowedTo != "" {
		place = " for namespace " + r.NarrowedTo
	}
	if input != "" {
		place += " in " + input
	}
	const unseen = ", but part of the input was not seen"
	blocking := 0
	for i := range r.Findings {
		if r.Blocks(r.Findings[i]) {
			blocking++
		}
	}
	noun := "finding"
	if compares(r) || r.IsGate() {
		noun = "new finding"
	}
	switch r.Verdict {
	case api.Fail:
		return fmt.Sprintf("Failed: %s at or above %s%s", english.Count(blocking, noun), r.FailOn, place)
	case api.Incomplete:
		return fmt.Sprintf("Incomplete: no %s at or above %s%s", noun, r.FailOn, place) + unseen
	}
	text := english.Capital(english.Count(r.Summary.New, noun)) + place
	if r.Verdict == api.Pass {
		text = fmt.Sprintf("Passed: no %s at or above %s%s", noun, r.FailOn, place)
	}
	if leftUnchecked(r) {
		return text + unseen
	}
	return text
}

func severityCounts(s *api.Summary) []int {
	return []int{s.Critical, s.High, s.Medium, s.Low, s.Info}
}

func scopeLine(r *api.Report) string {
	line := seenText(r) + " " + readersText(r)
	if r.IsFleet() {
		line = fleetLine(r)
	} else if r.Summary.ExpectedReaders > 0 {
		line += fmt.Sprintf(" The settings expect all the access of %d.", r.Summary.ExpectedReaders)
	}
	if r.Namespace != "" {
		line += " Narrowed to " + r.Namespace + "."
	}
	if r.Settings != "" {
		line += " Settings: " + r.Settings + "."
	}
	return line
}

// seenText leaves out a count of zero, which may mean only that nothing was listed.
func seenText(r *api.Report) string {
	s := &r.Summary
	if s.Objects == 0 {
		return "No object was seen."
	}
	text := english.Count(s.Objects, "object")
	if s.Namespaces > 0 {
		text += " in " + english.Count(s.Namespaces, "namespace")
	}
	if s.Secrets > 0 {
		text += ", with " + english.Count(s.Secrets, "Secret")
	}
	if !r.SawAll(api.TopicContent) {
		return "Saw " + text + "."
	}
	return text + "."
}

func readersText(r *api.Report) string {
	s, subjects := &r.Summary, english.Count(r.Summary.Readers, "subject")
	sawAll := r.SawAll(api.TopicAccess)
	if !sawAll {
		subjects = "At least " + subjects
	}
	switch {
	case s.Readers == 0 && !sawAll:
		return "Who can read Secrets is unknown: no reader is in what was seen."
	case s.Readers == 0:
		return "Only Kubernetes' own identities can read " + joined(" in ", "Secrets", r.NarrowedTo) + "."
	case s.ClusterWideReaders == 0:
		return subjects + " can read some of the Secrets."
	case s.ClusterWideReaders == s.Readers:
		return subjects + " can read every Secret."
	}
	return fmt.Sprintf("%s can read Secrets, and %d of them can read every Secret.", subjects, s.ClusterWideReaders)
}

func changeLine(r *api.Report) string {
	s := &r.Summary
	return fmt.Sprintf("Against %s%s: %d new, %d resolved, %d existing.", r.Base, asSeen(r), s.New, s.Resolved, s.Existing)
}

// asSeen follows a report's claim that something is absent or gone, and is empty where the claim needs no caveat.
func asSeen(r *api.Report) string {
	if leftUnchecked(r) {
		return ", in what was seen"
	}
	return ""
}

func configLine(r *api.Report) string {
	if len(r.ConfigChanges) == 0 {
		return ""
	}
	line := "This change edits the audit's own settings or policies (" + english.List(r.ConfigChanges) + "). "
	if r.ConfigFromBase {
		return line + "The base's were used."
	}
	return line + "The result follows the edited ones: review them."
}

func ruleOf(r *api.Report, id string) api.Rule {
	for _, rule := range r.Rules {
		if rule.ID == id {
			return rule
		}
	}
	return api.Rule{ID: id, Title: id, Description: id, Fix: "See the policy that defines it.", Severity: api.Medium}
}

func subjectText(a *api.Access) string {
	if a.Target != "" {
		return a.Subject.String() + " [" + a.Target + "]"
	}
	return a.Subject.String()
}

// pathOf is where a tool that needs a file points: the file, or for a live object a path made of its name.
func pathOf(at ident.Location, o ident.Object, options Options) (path string, line int) {
	if at.File != "" {
		return options.RepoPath(at.File), max(at.Line, 1)
	}
	return joined("/", "cluster", o.Namespace, cmp.Or(o.Kind, "input"), o.Name), 1
}

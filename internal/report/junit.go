package report

import (
	"encoding/xml"
	"fmt"
	"io"

	"secret-audit/internal/api"
	"secret-audit/internal/util/english"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Failure *junitOutcome `xml:"failure"`
	Error   *junitOutcome `xml:"error"`
	Skipped *junitOutcome `xml:"skipped"`
}

// GitLab shows the element's text, and other readers the attribute.
type junitOutcome struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// GitLab refuses a file of 30 MB.
const mostCases = 20_000

func writeJUnit(w io.Writer, r *api.Report, options Options) error {
	suite := junitSuite{Name: toolName}
	if line := configLine(r); line != "" {
		suite.Cases = append(suite.Cases, junitCase{Class: "settings", Name: Printable(line)})
	}
	for i := range r.Gaps {
		g := &r.Gaps[i]
		c := junitCase{Class: api.GapRule, Name: fmt.Sprintf("%s (%d)", Printable(g.What), i+1)}
		outcome := &junitOutcome{Printable(g.Why), Printable(gapText(g))}
		if !r.Counts(g) {
			c.Skipped = outcome
			suite.Skipped++
		} else {
			c.Error = outcome
			suite.Errors++
		}
		suite.Cases = append(suite.Cases, c)
	}
	for i := range r.Findings[:min(len(r.Findings), mostCases)] {
		suite.add(r, r.Findings[i], options)
	}
	if more := len(r.Findings) - mostCases; more > 0 {
		suite.Cases = append(suite.Cases, junitCase{Class: toolName, Name: english.Count(more, "milder finding") + " left out"})
	}
	if len(suite.Cases) == 0 {
		suite.Cases = []junitCase{{Class: toolName, Name: joined(" for namespace ", "no findings", Printable(r.NarrowedTo))}}
	}
	suite.Tests = len(suite.Cases)
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

func (s *junitSuite) add(r *api.Report, f *api.Finding, options Options) {
	// GitLab drops a test whose name it has seen, so the name ends in the fingerprint.
	c := junitCase{Class: f.Rule, Name: Printable(joined(" ", objectText(f.Object), f.Field, bracketed(f.Fingerprint[:8])))}
	if f.Location.File != "" {
		c.File = Printable(options.RepoPath(f.Location.File))
	}
	outcome := &junitOutcome{Printable(f.Message), Printable(joined(" ", string(f.Severity)+", "+string(f.Status)+":", findingText(f), f.Location.String(), "Fix:", f.Fix))}
	switch {
	case f.Status == api.Resolved:
	case r.Blocks(f), r.FailOn == "" && f.Status == api.New:
		c.Failure = outcome
		s.Failures++
	default:
		c.Skipped = outcome
		s.Skipped++
	}
	s.Cases = append(s.Cases, c)
}

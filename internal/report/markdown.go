package report

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/util/english"
)

// A GitHub comment may have 65,536 characters. Each section keeps some room for those after it.
const (
	markdownLimit = 62_000
	longestItem   = 3000
)

var markdownSigns = regexp.MustCompile("[\\\\`*_\\[\\]<>#|!~&$]|://|www\\.|@")

// prose makes text that starts no markup, link or mention.
func prose(text string) string {
	return markdownSigns.ReplaceAllStringFunc(clip(Printable(text)), func(sign string) string {
		switch sign {
		case "@":
			return "@&#8288;"
		case "www.":
			return "www&#8288;."
		case "://":
			return ":&#8288;//"
		case "<":
			return "&lt;"
		}
		return `\` + sign
	})
}

func clip(text string) string {
	if len(text) > longestItem {
		return strings.ToValidUTF8(text[:longestItem], "") + "…"
	}
	return text
}

// code shows a name. One that could end a code span or a table's cell is shown as prose.
func code(name string) string {
	name = clip(Printable(name))
	if name == "" || strings.ContainsAny(name, "`|<") {
		return prose(name)
	}
	return "`" + name + "`"
}

// codes shows the first of some names.
func codes(names []string, most int) string {
	shown := make([]string, min(len(names), most))
	for i := range shown {
		shown[i] = code(names[i])
	}
	return english.AndMore(shown, len(names)-len(shown))
}

// advice is prose in which commands stand between backticks.
func advice(text string) string {
	parts := strings.Split(text, "`")
	if len(parts)%2 == 0 {
		return prose(text)
	}
	for i, part := range parts {
		if i%2 == 0 {
			parts[i] = prose(part)
		} else {
			parts[i] = code(part)
		}
	}
	return strings.Join(parts, "")
}

type page struct{ strings.Builder }

func (p *page) line(parts ...string) { _, _ = p.WriteString(strings.Join(parts, "") + "\n") }

// list writes a section, with as many of n items as fit into a share of the limit.
func (p *page) list(title string, n, upTo int, item func(i int) string) {
	if n == 0 {
		return
	}
	p.line("\n", title)
	for i := range n {
		text := item(i)
		if p.Len()+len(text) > upTo {
			p.line(fmt.Sprintf("\n… and %d more. The JSON output has them all.", n-i))
			return
		}
		p.line(text)
	}
}

func (p *page) entries(title string, entries []api.Access, upTo int) {
	entries, shared := foldRoutes(unexpectedFirst(entries))
	p.list(strings.TrimSuffix(title, "\n"), len(shared), upTo, func(i int) string {
		route := shared[i]
		item := "- " + prose(route.title()) + ": " + codes(route.subjects(), mostOnPage)
		return item + detail + "For example: " + code(route[0].Subject.String()) + " " + prose(chainText(route[0].Path))
	})
	if len(shared) > 0 {
		title = ""
	}
	p.rows(title, entries, upTo)
}

func (p *page) rows(title string, entries []api.Access, upTo int) {
	p.list(title+"| Subject | Secrets | Level | How | Granted by |\n|---|---|---|---|---|", len(entries), upTo, func(i int) string {
		a := &entries[i]
		grant, at := firstGrant(a.Path)
		level := string(a.Level)
		if a.Expected {
			level += ", expected"
		}
		cells := []string{code(subjectText(a)), code(secretsText(a)), level, prose(chainText(a.Path)), joined(" ", prose(grant), code(at.String()))}
		return "| " + strings.Join(cells, " | ") + " |"
	})
}

func (p *page) gaps(doc api.Document, upTo int) {
	lines := gapLines(doc, false)
	p.list("### Not seen\n", len(lines), upTo, func(i int) string { return "- " + advice(lines[i]) })
}

func writeMarkdown(w io.Writer, doc api.Document, options Options) error {
	var p page
	notes := doc.Head().Notes
	switch d := doc.(type) {
	case *api.Report:
		if !d.IsGate() {
			p.report(d, &options)
			break
		}
		p.gate(d, &options)
		if !options.All {
			notes = newNotes(d)
		}
	case *api.Review:
		p.review(d, &options)
		notes = nil // It has them near its top.
	case *api.Impact:
		p.impact(d)
	case *api.Activity:
		p.activity(d, options.All)
	case *api.Catalogue:
		p.catalogue(d)
	default:
		p.access(doc, &options)
	}
	p.list("### Notes\n", len(notes), markdownLimit, func(i int) string { return "- Note: " + prose(notes[i].String()) })
	_, err := io.WriteString(w, p.String())
	return err
}

func (p *page) access(doc api.Document, options *Options) {
	shown := readers{entries: entriesOf(doc)}
	// An explanation's entries are one subject's routes, which do not fold.
	write := p.rows
	if list, ok := doc.(*api.AccessList); ok {
		shown = foldMeant(list, options)
		write = p.entries
	}
	p.line("## Access to Secrets: ", english.Count(len(shown.entries), "entry"))
	p.gaps(doc, markdownLimit/8)
	write("", shown.entries, markdownLimit-4000)
	if list, ok := doc.(*api.AccessList); ok {
		p.conditionalAccess(list)
	}
	for _, left := range shown.leftOut {
		p.line("\nLeft out: ", prose(left.what), ".")
	}
}

func (p *page) verdict(r *api.Report) {
	p.line("## Secret audit. ", headline(r))
	if line := configLine(r); line != "" {
		p.line("\n> [!WARNING]\n> ", prose(line))
		changes := expectedChanges(r)
		p.list("**It changes who is expected to read Secrets**\n", len(changes), markdownLimit/8, func(i int) string { return "- " + prose(changes[i]) })
	}
	p.line("\nAudited ", code(r.Source), ": ", prose(scopeLine(r)))
	if compares(r) {
		p.line(prose(changeLine(r)))
	}
}

func (p *page) report(r *api.Report, options *Options) {
	p.verdict(r)
	p.fleet(r, options.All)
	p.entries("### Who gains what\n\n", r.Gained, markdownLimit/3)
	p.gaps(r, markdownLimit/2)
	if line := gapAdvice(r); line != "" {
		p.line("\n", prose(line))
	}
	title := "### Findings\n"
	if compares(r) {
		title = "### New findings\n"
	}
	p.findings(title, r, outline(r, api.New, !options.All), markdownLimit*3/4)
	p.improvements(r)
	p.excepted(r)
	p.idleExpectations(r, options.All)
	p.existing(r)
}

func (p *page) improvements(r *api.Report) {
	p.entries("### Who loses what"+asSeen(r)+"\n\n", r.Lost, markdownLimit*4/5)
	p.findings("### Resolved"+asSeen(r)+"\n", r, outline(r, api.Resolved, false), markdownLimit*5/6)
}

func (p *page) excepted(r *api.Report) {
	p.findings("### Excepted\n", r, outline(r, api.Excepted, false), markdownLimit*7/8)
	p.list("### Exceptions\n", len(r.Exceptions), markdownLimit*9/10, func(i int) string {
		return "- " + string(r.Exceptions[i].State) + ": " + prose(exceptionText(&r.Exceptions[i]))
	})
}

func (p *page) idleExpectations(r *api.Report, all bool) {
	lines := idleExpectations(r, all)
	p.list("### Entries of expected\n", len(lines), markdownLimit*9/10, func(i int) string { return "- " + prose(lines[i]) })
}

func (p *page) existing(r *api.Report) {
	existing := runs(inOrder(r, api.Existing))
	p.list("### Existing findings\n\n| Severity | Rule | Count |\n|---|---|---|", len(existing), markdownLimit-2000, func(i int) string {
		return fmt.Sprintf("| %s | %s | %d |", existing[i][0].Severity, code(existing[i][0].Rule), len(existing[i]))
	})
}

func (p *page) catalogue(c *api.Catalogue) {
	p.line("# Rules\n\nThis page is the output of `kubectl secret-audit rules -o markdown`.\n\n| Rule | Severity | Fires when |\n|---|---|---|")
	for _, r := range c.Rules {
		p.line("| ", code(r.ID), " | ", string(r.Severity), " | ", prose(r.Title), " |")
	}
	for _, r := range c.Rules {
		p.line("\n## ", prose(r.ID), "\n\nSeverity: ", string(r.Severity), ". ", advice(r.Description), "\n\n**Fix.** ", advice(r.Fix))
	}
}

// Package reference writes the pages of docs/reference. Each page is made by a test beside the code that it describes,
// from that code's values and comments. `make update` rewrites them.
package reference

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"secret-audit/internal/testutil/golden"
)

// Page is a page of Markdown that is being written.
type Page struct {
	t      *testing.T
	blocks []string
}

// New starts a page.
func New(t *testing.T, title, introduction string) *Page {
	t.Helper()
	return &Page{t: t, blocks: []string{"<!-- " + t.Name() + " writes this page. Edit the code, and run `make update`. -->", "# " + title, introduction}}
}

// Heading starts a section.
func (p *Page) Heading(text string) { p.Text("## " + text) }

// Text adds Markdown, unless it is empty.
func (p *Page) Text(markdown string) {
	if markdown = strings.TrimSpace(markdown); markdown != "" {
		p.blocks = append(p.blocks, markdown)
	}
}

// Table adds a table, whose cells are Markdown.
func (p *Page) Table(header []string, rows [][]string) {
	line := func(cells []string) string {
		oneLine := strings.NewReplacer("|", `\|`, "\n", " ")
		text := "|"
		for _, cell := range cells {
			text += " " + oneLine.Replace(strings.TrimSpace(cell)) + " |"
		}
		return text + "\n"
	}
	table := line(header) + strings.Repeat("|---", len(header)) + "|\n"
	for _, row := range rows {
		table += line(row)
	}
	p.Text(table)
}

var (
	commentHeading = regexp.MustCompile(`(?m)^# `)
	commentIndent  = regexp.MustCompile(`(?m)^  `)
)

// Package adds the sections of a package's comment, which are for users. The text before its first heading is for maintainers.
// dir is below internal/.
func (p *Page) Package(dir string) {
	_, sections, found := strings.Cut(Declarations(p.t, dir).packageComment, "\n# ")
	if !found {
		p.t.Errorf("the comment of %s has no heading", dir)
	}
	p.Text(commentIndent.ReplaceAllString(commentHeading.ReplaceAllString("# "+sections, "## "), ""))
}

// Constants adds a table of the text constants of one type, with their comments.
func (p *Page) Constants(dir, typeName string) {
	var rows [][]string
	for _, constant := range Declarations(p.t, dir).constants[typeName] {
		if last := len(rows) - 1; last >= 0 && (constant.comment == "" || Plain(constant.comment) == rows[last][1]) {
			rows[last][0] += ", " + Code(constant.value)
			continue
		}
		rows = append(rows, []string{Code(constant.value), Plain(constant.comment)})
	}
	if len(rows) == 0 {
		p.t.Errorf("%s has no constant of the type %s", dir, typeName)
	}
	p.Table([]string{"Value", "Meaning"}, rows)
}

// Check fails the test unless the file of that name in docs/reference holds the page.
func (p *Page) Check(name string) {
	p.t.Helper()
	golden.Check(p.t, filepath.Join(Root(p.t), "docs", "reference", name), []byte(strings.Join(p.blocks, "\n\n")+"\n"))
}

// Code is text in a fixed font.
func Code(text string) string { return "`" + text + "`" }

// Plain escapes text that is not Markdown, apart from its spans of code.
func Plain(text string) string {
	parts := strings.Split(text, "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = strings.NewReplacer("*", `\*`, "<", `\<`, "[", `\[`, "$", `\$`).Replace(parts[i])
	}
	return strings.Join(parts, "`")
}

// Root is the folder of the module.
func Root(t *testing.T) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatalf("the working folder is not in the module: %v", err)
	return ""
}

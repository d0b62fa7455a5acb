package report

import (
	"fmt"
	"io"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// diagram is the chains of a document, with each identity and each set of Secrets drawn once.
type diagram struct {
	boxes  []box
	arrows []arrow
}

type box struct {
	label   string
	secrets bool
}

type arrow struct {
	from, to int
	label    string
	level    api.Level
}

func draw(doc api.Document, options Options) *diagram {
	list := asList(gathered(doc, api.Fold{Builtin: !options.Builtin}))
	// target is the Secrets at which every chain ends, where the question names them.
	var target ident.Scope
	if is[*api.Explanation](doc) || list.Subject.Name == "" && list.Secrets.Name != ident.Any {
		target = list.Secrets
	}
	// A diagram has no footer to say what it leaves out, so it draws the add-ons.
	options.Addons = true
	entries := foldOwnIdentities(list, &options).entries
	d, boxes := &diagram{}, map[box]int{}
	place := func(b box) int {
		if _, known := boxes[b]; !known {
			boxes[b] = len(d.boxes)
			d.boxes = append(d.boxes, b)
		}
		return boxes[b]
	}
	for _, entry := range entries {
		from := place(box{label: entry.Subject.String()})
		for i, step := range entry.Path {
			to := box{label: step.Becomes.String()}
			switch {
			case i == len(entry.Path)-1 && target.Name != "":
				to = box{label: target.Phrase(), secrets: true}
			case i == len(entry.Path)-1:
				to = box{label: entry.Secrets.Phrase(), secrets: true}
			case step.Omitted > 0:
				to.label = entry.Path[i+1].Actor.String()
				step.Text = english.Count(step.Omitted+1, "step")
			case step.Becomes.Name == "":
				to.label = step.Actor.String() + " with " + step.Text
			}
			action, _, _ := strings.Cut(step.Text, api.Arrow)
			a := arrow{from: from, to: place(to), label: action, level: step.Level}
			from = a.to
			d.arrows = append(d.arrows, a)
		}
	}
	d.arrows = lists.Distinct(d.arrows)
	return d
}

var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func writeDot(w io.Writer, doc api.Document, options Options) error {
	var out strings.Builder
	d := draw(doc, options)
	out.WriteString("digraph access {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n")
	for i, b := range d.boxes {
		fmt.Fprintf(&out, `  n%d [label="%s"%s];`+"\n", i, dotEscapes.Replace(Printable(b.label)), map[bool]string{true: ", shape=cylinder"}[b.secrets])
	}
	lines := map[api.Level]string{api.Direct: "bold", api.Indirect: "solid", api.Conditional: "dashed"}
	for _, a := range d.arrows {
		fmt.Fprintf(&out, `  n%d -> n%d [label="%s", style=%s];`+"\n", a.from, a.to, dotEscapes.Replace(Printable(a.label)), lines[a.level])
	}
	out.WriteString("}\n")
	_, err := io.WriteString(w, out.String())
	return err
}

// mermaidText writes as an entity every sign that Mermaid, or the HTML of its labels, gives a meaning.
func mermaidText(text string) string {
	var out strings.Builder
	for _, r := range Printable(text) {
		if strings.ContainsRune("\"#&<>`|\\*%;[]{}$", r) {
			fmt.Fprintf(&out, "#%d;", r)
		} else {
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}

func writeMermaid(w io.Writer, doc api.Document, options Options) error {
	var out strings.Builder
	d := draw(doc, options)
	out.WriteString("flowchart LR\n")
	for i, b := range d.boxes {
		fmt.Fprintf(&out, map[bool]string{true: "  n%d[(%s)]\n", false: "  n%d(%s)\n"}[b.secrets], i, mermaidText(b.label))
	}
	lines := map[api.Level]string{api.Direct: "==>", api.Indirect: "-->", api.Conditional: "-.->"}
	for _, a := range d.arrows {
		fmt.Fprintf(&out, "  n%d %s|%s| n%d\n", a.from, lines[a.level], mermaidText(a.label), a.to)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

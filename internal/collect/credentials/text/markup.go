package text

import (
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
)

type element struct {
	at scanPosition
	// name is the setting that the element is about, as its name attribute or child gives it.
	name string
	// namesSecret is set once a child has named a Secret.
	namesSecret bool
}

// markup scans XML, and is false for any other text.
func (s *scanner) markup(at scanPosition, text string) bool {
	trimmed := strings.TrimSpace(text)
	if !strings.HasPrefix(trimmed, "<") || !strings.HasSuffix(trimmed, ">") {
		return false
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil } // It is UTF-8 by now, whatever it declares.
	inner, open := scanner{}, []element{{at: at}}
	for {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			s.found = append(s.found, inner.found...)
			return true
		} else if err != nil {
			return false
		}
		top := &open[len(open)-1]
		here := top.at
		here.line = at.down(line - 1).line
		switch t := token.(type) {
		case xml.StartElement:
			// Fluentd and Apache write their sections as tags too, around lines of their own syntax, and seldom parse.
			child := inner.start(here, t, top.name)
			child.at.besideName = top.namesSecret
			top.namesSecret = top.namesSecret || namesSecret.MatchString(t.Name.Local)
			open = append(open, child)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			content := string(t)
			if len(open) > 1 && (here.key() == "name" || here.key() == "param-name" || here.key() == "key") && hintedKey(content) {
				open[len(open)-2].name = strings.TrimSpace(content)
			} else if strings.TrimSpace(content) != "" {
				inner.assign(here, Assignment, content)
			}
		}
	}
}

func (s *scanner) start(at scanPosition, t xml.StartElement, about string) element {
	item := slices.IndexFunc(t.Attr, func(attr xml.Attr) bool { return slices.Contains(itemKeys, attr.Name.Local) && !hintedKey(attr.Value) })
	if item >= 0 {
		at = at.in(t.Attr[item].Value)
	}
	e := element{at: at.under(t.Name.Local)}
	tag := t.Name.Local
	if about != "" && (tag == "value" || tag == "param-value" || tag == "string") {
		e.at = at.under(about)
	}
	for _, attr := range t.Attr {
		name := strings.ToLower(attr.Name.Local)
		if (name == "name" || name == "key") && hintedKey(attr.Value) {
			e.at = at.under(attr.Value)
			e.name = attr.Value
		}
	}
	for _, attr := range t.Attr {
		switch {
		case attr.Value == e.name:
		case strings.EqualFold(attr.Name.Local, "value"):
			s.assign(e.at, Assignment, attr.Value)
		default:
			s.assign(at.under(t.Name.Local).under(attr.Name.Local), Assignment, attr.Value)
		}
	}
	return e
}

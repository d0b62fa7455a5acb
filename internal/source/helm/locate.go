package helm

import (
	"slices"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
)

// lineMap gives, for each rendered line, the line of the template that wrote it. Both count from 1.
type lineMap []int

// align matches rendered lines to the template's, since Helm keeps no record. A line is matched by
// its text, or else by its key, searching on from the last match. One that an action wrote whole,
// such as a line of toYaml, goes to the next action that writes anything.
func align(template, rendered string) lineMap {
	byText, byKey := map[string][]int{}, map[string][]int{}
	var writers []int
	for i, line := range strings.Split(template, "\n") {
		line = strings.TrimSpace(line)
		byText[line] = append(byText[line], i+1)
		key := keyOf(line)
		if key != "" && strings.Contains(line, "{{") {
			byKey[key] = append(byKey[key], i+1)
		}
		if writes(line) {
			writers = append(writers, i+1)
		}
	}
	lines, at := lineMap{1}, 0
	for line := range strings.SplitSeq(rendered, "\n") {
		line = strings.TrimSpace(line)
		if line != "---" {
			line = strings.TrimPrefix(line, "---") // An action that trims spaces has glued the next line to it.
		}
		if line != "" {
			candidates := slices.Concat(around(byText[line], at+1), around(byKey[keyOf(line)], at+1))
			if len(candidates) == 0 {
				candidates = around(writers, at)
			}
			at = nearest(candidates, at)
		}
		lines = append(lines, max(at, 1))
	}
	return lines
}

// around picks from sorted lines the first at or after a line, and the last before it.
func around(lines []int, from int) []int {
	i, _ := slices.BinarySearch(lines, from)
	return lines[max(i-1, 0):min(i+1, len(lines))]
}

// nearest prefers to go forward. It goes back, as a loop does, only where it must.
func nearest(candidates []int, at int) int {
	if len(candidates) == 0 {
		return at
	}
	slices.Sort(candidates)
	next, _ := slices.BinarySearch(candidates, at+1)
	if next == len(candidates) || next > 0 && candidates[next-1] == at {
		return candidates[next-1]
	}
	return candidates[next]
}

func keyOf(line string) string {
	if end := strings.IndexAny(line, ":="); end > 0 && !strings.Contains(line[:end], "{{") {
		return line[:end]
	}
	return ""
}

func writes(line string) bool {
	_, action, found := strings.Cut(line, "{{")
	words := strings.Fields(strings.TrimPrefix(action, "-"))
	return found && keyOf(line) == "" && len(words) > 0 && !strings.Contains(action, ":=") &&
		!slices.Contains([]string{"if", "else", "end", "range", "with", "define", "/*"}, strings.TrimRight(words[0], "-}"))
}

func (m lineMap) place(rendered ident.Location) ident.Location {
	return ident.Location{File: rendered.File, Line: m[min(rendered.Line, len(m)-1)]}
}

type locator struct {
	rendered source.Locator
	lines    lineMap
}

// Locate implements source.Locator.
func (l locator) Locate(path source.Path, line int) ident.Location {
	return l.lines.place(l.rendered.Locate(path, line))
}

package tree

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
)

// definition is a part of a program that other parts use by name, such as a variable or a block of Terraform.
type definition struct {
	file, text string
	// name is empty where it cannot be told. Such a definition always counts as used.
	name string
}

var (
	identifier = regexp.MustCompile(`[A-Za-z_][\w-]*`)
	// Such as `role = "view"`, `role: view` and `def role():`, at the start of a line.
	opensDefinition = regexp.MustCompile(`^(?:def )?([A-Za-z_][\w-]*)\s*[:=(]`)
)

func identifiers(text string) []string { return identifier.FindAllString(text, -1) }

// definitionsIn splits a file of variables at each line that opens a definition.
func definitionsIn(file string, text []byte) []definition {
	var found []definition
	for line := range strings.Lines(string(text)) {
		if match := opensDefinition.FindStringSubmatch(line); match != nil {
			found = append(found, definition{file: file, name: match[1]})
		} else if len(found) == 0 {
			found = append(found, definition{file: file})
		}
		found[len(found)-1].text += line
	}
	return found
}

// usedBy lists the definitions that a text uses, directly or not, in their own order. uses gives the names in a text.
func usedBy(text string, all []definition, uses func(string) []string) []definition {
	names := sets.New(append(uses(text), "")...)
	taken := make([]bool, len(all))
	for grew := true; grew; {
		grew = false
		for i, d := range all {
			if !taken[i] && names.Has(d.name) {
				taken[i] = true
				grew = true
				names.Insert(uses(d.text)...)
			}
		}
	}
	var used []definition
	for i, d := range all {
		if taken[i] {
			used = append(used, d)
		}
	}
	return used
}

var (
	// Such as ROLE=view, export ROLE := view, ROLE: view and for ROLE in.
	setsVariable = regexp.MustCompile(`^\s*(?:(?:export|local|readonly|override|declare -\w+)\s+)?([A-Za-z_][\w-]*)\s*(?:[:?+]?=|:\s+\S)|\bfor (\w+) in\b`)
	// Such as $ROLE, ${ROLE}, $(ROLE) and {{ .ROLE }}.
	usesVariable = regexp.MustCompile(`\{\{.*?\}\}|\$[{(]?\w+`)
	readsScript  = regexp.MustCompile(`^\s*(source|\.|-?include)\s+\S`)
	hereDocument = regexp.MustCompile(`<<-?\s*["']?(\w+)`)
	// Such as echo "then run kubectl apply", with no pipe or further command.
	onlyPrints = regexp.MustCompile("^\\s*(#|(- )?name:|desc(ription)?:|@?(echo|printf)\\s[^|;&`(]*$)")
	goesOn     = regexp.MustCompile(`(\\|\||&&)\s*$`)
	// Such as `run: |`, in which each line is a command, and `run: >-`, in which all lines are one.
	literalBlock = regexp.MustCompile(`[:-]\s+\|\s*$`)
	foldedBlock  = regexp.MustCompile(`[:-]\s+>[-+]?\s*$`)
)

// deployingCommands is the commands of a script that deploy something, with the variables and the scripts that they may use.
func deployingCommands(text []byte) []byte {
	var commands strings.Builder
	var others []definition
	for _, command := range commandsIn(string(text)) {
		match := setsVariable.FindStringSubmatch(command)
		switch {
		case onlyPrints.MatchString(command):
		case deploys.MatchString(command):
			commands.WriteString(command)
		case match != nil:
			others = append(others, definition{name: match[1] + match[2], text: command})
		case readsScript.MatchString(command):
			others = append(others, definition{text: command})
		}
	}
	if commands.Len() == 0 {
		return nil
	}
	variables := func(text string) []string {
		return identifiers(strings.Join(usesVariable.FindAllString(text, -1), " "))
	}
	for _, d := range usedBy(commands.String(), others, variables) {
		commands.WriteString(d.text)
	}
	return []byte(commands.String())
}

// commandsIn splits a text into lines, and keeps together those of one command, with its here-document.
func commandsIn(text string) []string {
	lines := slices.Collect(strings.Lines(text))
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	var commands []string
	for start := 0; start < len(lines); {
		end, closing := start, ""
		for ; end < len(lines)-1; end++ {
			line, next := lines[end], lines[end+1]
			if match := hereDocument.FindStringSubmatch(line); match != nil && closing == "" {
				closing = match[1]
			} else if strings.TrimSpace(line) == closing {
				closing = ""
			}
			isContinued := goesOn.MatchString(line) && !literalBlock.MatchString(line) || strings.HasPrefix(strings.TrimSpace(next), "--")
			isFolded := foldedBlock.MatchString(lines[start]) && indent(next) > indent(lines[start])
			if closing == "" && !isContinued && !isFolded {
				break
			}
		}
		commands = append(commands, strings.Join(lines[start:end+1], ""))
		start = end + 1
	}
	return commands
}

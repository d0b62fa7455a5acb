package credentials

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"secret-audit/internal/collect/credentials/text"
	"secret-audit/internal/collect/decode"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
)

// podSpec stands for a spec, at the place where a kind has it.
type podSpec struct {
	kind   kinds.Type
	digest uint64
}

// specTexts is what the containers of a spec hold.
type specTexts struct {
	candidates []Candidate
	held       []entryText
}

// containers must run before any other search of the object, since it replaces the candidates.
// The replicas of a pod share one search.
func (x *inspection) containers(pod *decode.Pod) {
	o := x.object
	if o.Source.Origin.Generated != nil || pod.Spec.Digest == 0 || x.shadow {
		x.searchContainers(pod)
		return
	}
	shared := x.specs.Of(podSpec{o.Type, pod.Spec.Digest}, func() specTexts {
		x.searchContainers(pod)
		return specTexts{x.facts.Candidates, x.held}
	})
	x.held = slices.Clip(shared.held)
	x.facts.Candidates = slices.Clone(shared.candidates)
	for i := range x.facts.Candidates {
		if c := &x.facts.Candidates[i]; c.path != nil {
			c.Location = o.Source.Origin.Locate(c.path, c.line)
		}
	}
}

func (x *inspection) searchContainers(pod *decode.Pod) {
	x.inlineVolumes(pod)
	for c := range pod.AllContainers() {
		prefix := c.List + "[" + c.Name + "]."
		for i, env := range c.Env {
			if env.Value != "" {
				x.scan(entryField(InContainer, prefix+"env", env.Name, i, c.Path("env", strconv.Itoa(i), "value")), env.Value)
			}
		}
		wordOf := func(list string, i int) textField {
			return textField{area: InContainer, field: prefix + list, path: c.Path(list, strconv.Itoa(i))}
		}
		program := ""
		if len(c.Command) == 0 {
			program, _, _ = strings.Cut(path.Base(c.Image), ":")
		}
		x.commandLine(program, slices.Concat(c.Command, c.Args), func(i int) textField {
			if i < len(c.Command) {
				return wordOf("command", i)
			}
			return wordOf("args", i-len(c.Command))
		})
		for field, action := range c.Hooks() {
			if action.Exec != nil {
				x.commandLine("", action.Exec.Command, func(i int) textField {
					list := field + ".exec.command"
					return textField{area: InContainer, field: prefix + list, path: c.Path(append(strings.Split(list, "."), strconv.Itoa(i))...)}
				})
			}
			if get := action.HTTPGet; get != nil && (len(get.Headers) > 0 || strings.Contains(get.Path, "?")) {
				x.request(prefix+field+".httpGet", c.Path(strings.Split(field+".httpGet", ".")...), get)
			}
		}
	}
}

// request searches what a probe or hook sends.
func (x *inspection) request(field string, at source.Path, get *decode.HTTPGet) {
	if strings.Contains(get.Path, "?") {
		x.scan(textField{area: InContainer, name: "path", entry: "path", field: field + ".path", path: at.To("path")}, get.Path)
	}
	for i, header := range get.Headers {
		x.scan(entryField(InContainer, field+".httpHeaders", header.Name, i, at.To("httpHeaders", strconv.Itoa(i), "value")), header.Value)
	}
}

// commandLine searches the words of a command. program is its name, where the words leave that out.
func (x *inspection) commandLine(program string, words []string, wordAt func(int) textField) {
	if len(words) == 0 {
		return
	}
	search := func() []text.Value { return text.Words(program, words) }
	for _, v := range x.searched(searchedText{asCommand, program, strings.Join(words, "\x00")}, search) {
		at, word := wordAt(v.Line-1), words[v.Line-1]
		v.Line = 1 + strings.Count(word[:max(0, strings.Index(word, v.Text))], "\n")
		x.keep(at, v)
	}
	for i, word := range words {
		if x.holds(word) {
			x.hold(wordAt(i), word)
		}
	}
}

package tree

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"secret-audit/internal/source"
	"secret-audit/internal/source/named"
)

var (
	// Such as `resource "helm_release" "db" {` and `locals {`.
	opensBlock = regexp.MustCompile(`^\s*(resource|data|module|variable|output|provider)\s+"?([\w-]+)"?(?:\s+"?([\w-]+)"?)?\s*\{|^(locals|terraform|moved|import|removed|check)\b.*\{`)
	// Such as `  role = "view"`, at the first level of a block.
	opensLocal = regexp.MustCompile(`^ {0,2}([\w-]+)\s*=`)
	// Resources are left out, and so are remote modules. They give the cloud's names and addresses, and lead to all the rest.
	terraformReference = regexp.MustCompile(`\b(?:(?:var|local|module)\.[\w-]+|data\.[\w-]+\.[\w-]+)`)
	moduleSource       = regexp.MustCompile(`\bsource\s*=\s*"([^"]+)"`)
	// These say when and how patiently something is deployed.
	terraformTiming = regexp.MustCompile(`^ {2}(depends_on\s*=\s*\[.*\]|(timeout|wait|wait_for_jobs|atomic|cleanup_on_fail|max_history|description)\s*=\s*(\w+|"[^"]*"))\s*$`)
)

// terraform makes a gap of each module that deploys to Kubernetes. Its inputs are only the blocks that do so and what they
// use, since the rest of a module is about the cloud.
func (p *programs) terraform(names []string) {
	modules := map[string][]definition{}
	for _, name := range names {
		modules[path.Dir(name)] = append(modules[path.Dir(name)], blocksIn(name, p.texts[name])...)
	}
	deploying := map[string][]definition{}
	// A module that calls such a module deploys too, so this goes on until no further block is found.
	for grew := true; grew; {
		grew = false
		for dir, blocks := range modules {
			own := slices.DeleteFunc(slices.Clone(blocks), func(b definition) bool {
				return b.name == unused || !terraform.sign.MatchString(b.text) && len(deploying[calledModule(b, modules)]) == 0
			})
			grew = grew || len(own) > len(deploying[dir])
			deploying[dir] = own
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(deploying)) {
		if own := deploying[dir]; len(own) > 0 {
			p.report(terraform, own[0].file, p.moduleInputs(own, modules))
		}
	}
}

func (p *programs) moduleInputs(own []definition, modules map[string][]definition) *source.Inputs {
	dir := path.Dir(own[0].file)
	var using strings.Builder
	for _, block := range own {
		using.WriteString(block.text)
	}
	usable := slices.DeleteFunc(slices.Clone(modules[dir]), func(b definition) bool {
		return slices.Contains(own, b) || strings.HasPrefix(b.name, "module.") && calledModule(b, modules) == ""
	})
	blocks := slices.Concat(own, usedBy(using.String(), usable, func(text string) []string { return terraformReference.FindAllString(text, -1) }))
	for _, name := range p.names {
		if !terraform.variables.MatchString(name) || p.finder.Ignores(name) || path.Dir(name) != dir && modules[path.Dir(name)] != nil {
			continue
		}
		for _, d := range definitionsIn(name, source.WithoutComments(name, p.Tree.Text(name))) {
			if d.name == "" || slices.ContainsFunc(blocks, func(b definition) bool { return b.name == "var."+d.name }) {
				blocks = append(blocks, d)
			}
		}
	}
	in, search := &source.Inputs{}, &named.Search{Finder: p.finder}
	for _, block := range blocks {
		in.Of(p.Tree.Show(block.file)).Text([]byte(aligned.ReplaceAllString(block.text, " =")))
		// A module that deploys is a gap of its own. Any other is read for its outputs.
		text := block.text
		if slices.Contains(own, block) {
			text = moduleSource.ReplaceAllString(text, "")
		}
		search.Text(block.file, []byte(text))
	}
	return search.AddTo(in)
}

// aligned matches the spaces that terraform fmt puts before an equals sign.
var aligned = regexp.MustCompile(` {2,}=`)

// unused is the name of the blocks that neither deploy anything nor are used by name.
const unused = "-"

// blocksIn splits a file into blocks, and locals into their values. Each has the name by which others use it.
func blocksIn(file string, text []byte) []definition {
	blocks := []definition{{file: file}}
	if !strings.HasSuffix(file, ".tf") && !strings.HasSuffix(file, ".tofu") {
		blocks[0].text = string(text)
		return blocks
	}
	inLocals := false
	for line := range strings.Lines(string(text)) {
		if match := opensBlock.FindStringSubmatch(line); match != nil {
			inLocals = match[4] == "locals"
			names := map[string]string{"variable": "var." + match[2], "module": "module." + match[2], "data": "data." + match[2] + "." + match[3], "resource": match[2]}
			name, isNamed := names[match[1]]
			if !isNamed && !inLocals {
				name = unused
			}
			blocks = append(blocks, definition{file: file, name: name})
		} else if match := opensLocal.FindStringSubmatch(line); match != nil && inLocals {
			blocks = append(blocks, definition{file: file, name: "local." + match[1]})
		}
		isFrame := strings.TrimSpace(line) == "locals {" || strings.TrimRight(line, "\r\n") == "}"
		if !isFrame && (inLocals || !terraformTiming.MatchString(line)) {
			blocks[len(blocks)-1].text += line
		}
	}
	return slices.DeleteFunc(blocks, func(b definition) bool { return b.text == "" })
}

// calledModule is the folder of the module here that a block or a file of Terragrunt calls, or "".
func calledModule(block definition, modules map[string][]definition) string {
	match := moduleSource.FindStringSubmatch(block.text)
	if match == nil {
		return ""
	}
	written, _, _ := strings.Cut(match[1], "?")
	// The root of the repository may be a function's result, or the repository's own address.
	fromRoot := written[strings.LastIndex(written, "}")+1:]
	if at := strings.LastIndex(written, "//"); at >= 0 && !strings.Contains(written, "}") {
		fromRoot = written[at:]
	}
	for _, dir := range []string{path.Join(path.Dir(block.file), written), path.Clean("/" + fromRoot)[1:]} {
		if modules[dir] != nil {
			return dir
		}
	}
	return ""
}

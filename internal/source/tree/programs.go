package tree

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"secret-audit/internal/source"
	"secret-audit/internal/source/named"
)

// isTemplate reports whether a file's name says that it holds a template's actions. README.md.gotmpl is plainly no manifest.
func isTemplate(name string) bool {
	result := strings.TrimSuffix(path.Base(name), path.Ext(name))
	return helmfiles.files.MatchString(name) || templateFile.MatchString(name) && !unrelated.MatchString(result)
}

// finder finds the files that something which is not rendered names.
func (r *Reader) finder() *named.Finder {
	return &named.Finder{
		Tree:     r.Tree,
		Roots:    r.Roots,
		Excluded: func(name string) bool { return r.Excluded(r.Tree.Show(name)) },
		Built:    r.isBuilt,
		Taken:    r.markTaken,
	}
}

// isBuilt reports whether a kustomization above a file builds it, or makes an object of it.
func (r *Reader) isBuilt(name string) bool {
	for dir := name; dir != "."; {
		dir = path.Dir(dir)
		l := r.kustomizations().Layer(dir)
		if l != nil && slices.Contains(slices.Concat(l.Resources, l.Inputs, l.Sources), name) {
			return true
		}
	}
	return false
}

// programs are the files of a walk that no chart or kustomization answers for. None is ever run.
type programs struct {
	*Reader
	finder *named.Finder
	names  []string
	// texts has those of the files that belong to a language, without comments.
	texts map[string][]byte
	// data has the files that may give a template its variables. It is nil until a template uses one.
	data []dataFile
}

// programs makes gaps of the files that show a sign of deploying to Kubernetes. The rest plainly deploy nothing.
func (r *Reader) programs(names []string) {
	p := &programs{Reader: r, finder: r.finder(), names: names, texts: map[string][]byte{}}
	byLanguage := map[*language][]string{}
	for _, name := range names {
		r.mark(noted, name)
		l := p.languageOf(name)
		// The gap of the Application that deploys some Jsonnet has that among its inputs, with its imports.
		isDeployed := l == jsonnet && r.wasTaken(name)
		if l != nil && !isDeployed {
			byLanguage[l] = append(byLanguage[l], name)
		}
	}
	for _, l := range languages {
		switch {
		case l == terraform:
			p.terraform(byLanguage[l])
		case l.project != nil:
			p.projects(l, byLanguage[l])
		default:
			for _, name := range byLanguage[l] {
				p.single(l, name)
			}
		}
	}
	for _, name := range names {
		if _, isProgram := p.texts[name]; isProgram {
			continue
		}
		if isTemplate(name) {
			p.template(name)
		}
		if !named.IsHousekeeping(name) {
			r.strayValues(name)
		}
	}
}

var objectAtTop = regexp.MustCompile(`(?m)^metadata:`)

// languageOf is nil for a file of no language.
func (p *programs) languageOf(name string) *language {
	content := sync.OnceValue(func() []byte { return p.textIfSmall(name) })
	for _, l := range languages {
		if !l.files.MatchString(name) || l.needsProject && p.projectOf(l, name) == "" {
			continue
		}
		isMarked := l.mark == nil || l.mark.Match(content())
		isObject := l.commands && isManifest(name) && objectAtTop.Match(content())
		if isMarked && !isObject && !p.finder.Ignores(name) {
			p.texts[name] = source.WithoutComments(name, content())
			return l
		}
	}
	return nil
}

// projectOf is the nearest folder above a file that is the root of a project, or "".
func (p *programs) projectOf(l *language, name string) string {
	for dir := name; dir != "."; {
		dir = path.Dir(dir)
		if slices.ContainsFunc(l.project, func(marker string) bool { return p.Tree.Exists(path.Join(dir, marker)) }) {
			return dir
		}
	}
	return ""
}

func (p *programs) report(l *language, name string, in *source.Inputs) {
	gap := p.gapOf(name, "it is "+l.what+", and nothing is run", l.hint, in)
	// Nearly every repository has such commands for its tests. They matter where a change edits them.
	gap.Tolerated = l.commands && !p.Authored
	p.Sink.Gap(gap)
}

// single makes a gap of a file that is a program by itself.
func (p *programs) single(l *language, name string) {
	text := p.texts[name]
	search := &named.Search{Finder: p.finder, Applies: l.commands}
	in := &source.Inputs{}
	switch {
	case l == jsonnet:
		search.File(name)
		showsSign := func(name string) bool {
			return !strings.Contains(name, "jsonnetfile.") && l.sign.Match(p.Tree.Text(name))
		}
		if p.isVendoredJsonnet(name) || !slices.ContainsFunc(search.Found(), showsSign) {
			return
		}
	case !l.sign.Match(text):
		return
	case l == helmfiles:
		search.Releases = releasesOf(text)
		search.Text(name, text)
		in.Text(helmfileTiming.ReplaceAll(text, nil))
	case l.commands:
		commands := deployingCommands(text)
		if len(commands) == 0 {
			return
		}
		search.Text(name, commands)
		if l.excerpt || testScript.MatchString(name) {
			text = commands
		}
		if p.installsChartsAsTheyAre(name, commands, search.Found()) {
			search = &named.Search{Finder: p.finder}
		}
		in.Text(text)
	default:
		search.Text(name, text)
		in.Text(text)
	}
	p.report(l, name, p.withVariables(l, search.AddTo(in)))
}

var (
	// Such as test/setup.sh and hack/e2e-kind.sh, most of which is about the tests.
	testScript = regexp.MustCompile(`(^|[/_.-])(tests?|e2e)[/_.-]`)
	// Such as the dot of `helm upgrade web . -f values.yaml`.
	ownFolder = regexp.MustCompile(`\s\./?(\s|$)`)
	// These give a chart values that lie in no file of the repository, or change what it renders.
	altersChart = regexp.MustCompile(`--set|--post-renderer|--reuse-values|<\(|(-f|--values)[\s=]+["']?(-\s|/|\$|\w+://)`)
)

// installsChartsAsTheyAre reports whether all the files that some commands name are a chart's own, and the commands give
// it no other values. That chart is rendered and judged here, so an edit of it need not stop a gate on the commands' account.
func (p *programs) installsChartsAsTheyAre(script string, commands []byte, files []string) bool {
	isNamed := func(chart string) bool {
		return slices.Contains(files, path.Join(chart, "Chart.yaml")) || chart == path.Dir(script) && ownFolder.Match(commands)
	}
	isOther := func(name string) bool {
		for dir := name; dir != "."; {
			dir = path.Dir(dir)
			if p.was(read, path.Join(dir, "Chart.yaml")) && isNamed(dir) {
				return name != path.Join(dir, "values.yaml") && !p.was(claimed, name)
			}
		}
		return true
	}
	return !altersChart.Match(commands) && !slices.ContainsFunc(files, isOther)
}

// projects makes one gap of each project that touches Kubernetes, in the name of its first file that does.
func (p *programs) projects(l *language, names []string) {
	projects := map[string][]string{}
	for _, name := range names {
		root := p.projectOf(l, name)
		projects[root] = append(projects[root], name)
	}
	for _, root := range slices.Sorted(maps.Keys(projects)) {
		signed := slices.DeleteFunc(slices.Clone(projects[root]), func(name string) bool { return !l.sign.Match(p.texts[name]) })
		if len(signed) == 0 {
			continue
		}
		search := &named.Search{Finder: p.finder}
		for _, name := range projects[root] {
			// A project at the top of the repository has the application's code below it too.
			isBeside := func(other string) bool { return path.Dir(other) == path.Dir(name) }
			if !l.needsProject || root != "." || path.Dir(name) == "." || slices.ContainsFunc(signed, isBeside) {
				search.File(name)
				search.Text(name, p.texts[name])
			}
		}
		p.report(l, signed[0], p.withVariables(l, search.AddTo(&source.Inputs{})))
	}
}

// withVariables adds the definitions that some inputs use, from the language's files of variables.
func (p *programs) withVariables(l *language, in *source.Inputs) *source.Inputs {
	if l.variables == nil {
		return in
	}
	var all []definition
	for _, name := range p.names {
		if l.variables.MatchString(name) && !p.finder.Ignores(name) {
			all = append(all, definitionsIn(name, source.WithoutComments(name, p.Tree.Text(name)))...)
		}
	}
	var using strings.Builder
	for _, text := range in.Done().Texts {
		using.WriteString(text.Text + "\n")
	}
	for _, d := range usedBy(using.String(), all, identifiers) {
		in.Of(p.Tree.Show(d.file)).Exact(p.Tree.Show(d.file)).Text([]byte(d.text))
	}
	return in.Of("")
}

// isVendoredJsonnet reports whether a file is one of the examples and tests that come with a library.
func (r *Reader) isVendoredJsonnet(name string) bool {
	project, _, isVendored := strings.Cut("/"+name, "/vendor/")
	return isVendored && r.Tree.IsFile(path.Join(".", project, "jsonnetfile.json"))
}

var (
	// These say how patiently a release is deployed.
	helmfileTiming = regexp.MustCompile(`(?m)^ {1,4}(wait|waitForJobs|timeout|atomic|cleanupOnFail|historyMax): (true|false|\d+)\r?\n`)
	releaseField   = regexp.MustCompile(`\bname(?:space)?["']?:[ \t]*["']?([^\s"',}]*)`)
	literalName    = regexp.MustCompile(`^[\w.-]+$`)
)

// releasesOf lists the names and namespaces in a helmfile. A * stands for those that it does not spell out.
func releasesOf(text []byte) []string {
	names := []string{"default"}
	if !bytes.Contains(text, []byte("namespace")) || !bytes.Contains(text, []byte("releases")) {
		return []string{"*"}
	}
	for _, match := range releaseField.FindAllSubmatch(text, -1) {
		if !literalName.Match(match[1]) {
			return []string{"*"}
		}
		names = append(names, string(match[1]))
	}
	return names
}

package helm

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"
)

var (
	failedAt      = regexp.MustCompile(`([^\s()"]+/templates/[^\s:()"]+):(\d+)`)
	missingHelper = regexp.MustCompile(`no template "([\w./-]+)"`)
)

// Helm stops at the first template that fails, so each failure costs a render of the whole chart.
// After this many, the templates are tried one by one.
const failuresBeforeProbing = 8

// renderWhatWorks drops each template that fails, with a gap, and renders the rest.
func (r *renderer) renderWhatWorks(random *fixedRandom) (map[string]string, bool) {
	for failures := 1; ; failures++ {
		rendered, err := r.run(random)
		if err == nil {
			return rendered, true
		}
		if name, _ := failedTemplate(err); r.origins[name] == nil {
			r.fail("Helm cannot render it", "run `helm template` on it to see the error")
			return nil, false
		}
		if failures == 1 {
			r.SharedInputs = r.sharedInputs()
		}
		r.drop(err)
		if failures%failuresBeforeProbing == 0 {
			r.dropFailing()
		}
	}
}

// failedTemplate is the template and the line at which an error arose. The name is empty if it does not say.
func failedTemplate(err error) (name string, line int) {
	place := failedAt.FindStringSubmatch(err.Error())
	if place == nil {
		return "", 0
	}
	line, _ = strconv.Atoi(place[2])
	return place[1], line
}

// drop makes a gap of the template at which an error arose.
func (r *renderer) drop(err error) {
	name, line := failedTemplate(err)
	t := r.origins[name]
	// Notes deploy nothing, and on an upgrade they often insist on the passwords of the install.
	if !r.Release.Established || !strings.HasSuffix(name, "NOTES.txt") {
		r.Problems = append(r.Problems, problem{
			Template: r.places[t.file], Line: line, Why: whyItFails(err), Inputs: r.templateInputs(t),
			Hint: "pass the chart's values with --values or --set, or " + pipeHint,
		})
	}
	t.chart.Templates = slices.DeleteFunc(slices.Clone(t.chart.Templates), func(f *common.File) bool { return f == t.file })
	delete(r.origins, name)
}

// templateProber renders single templates of a chart, each with the helpers.
type templateProber struct {
	*renderer
	// carried are values that go from one template to the next, since one may set what a later one reads.
	carried common.Values
	// helpers has an entry for each chart with templates, though it may be empty.
	helpers map[*chart.Chart][]*common.File
	// holders gives, for a name that can be included, the template that is no helper and has it.
	holders map[string]string
}

// dropFailing drops the templates that fail by themselves.
func (r *renderer) dropFailing() {
	p := &templateProber{renderer: r, carried: r.freshValues(), helpers: map[*chart.Chart][]*common.File{}, holders: map[string]string{}}
	var names []string
	for _, name := range slices.SortedFunc(maps.Keys(r.origins), helmOrder) {
		t := r.origins[name]
		switch {
		case !slices.Contains(t.chart.Templates, t.file):
		case strings.HasPrefix(path.Base(name), "_"):
			p.helpers[t.chart] = append(p.helpers[t.chart], t.file)
		default:
			names = append(names, name)
			if p.helpers[t.chart] == nil {
				p.helpers[t.chart] = []*common.File{}
			}
			p.holders[name] = name
			for _, defined := range definition.FindAllSubmatch(t.file.Data, -1) {
				p.holders[string(defined[1])] = name
			}
		}
	}
	for _, name := range names {
		if err := p.try(name); err != nil {
			r.drop(err)
		}
	}
}

// helmOrder is the order in which Helm runs templates: the deepest first, and then backwards by name.
func helmOrder(a, b string) int {
	return cmp.Or(strings.Count(b, "/")-strings.Count(a, "/"), cmp.Compare(b, a))
}

// try renders one template, with those that it turns out to include. It returns only an error of that template itself.
func (p *templateProber) try(name string) error {
	for names := []string{name}; ; {
		err := p.renderOnly(names)
		if err == nil {
			return nil
		}
		if missing := missingHelper.FindStringSubmatch(err.Error()); missing != nil {
			if holder := p.holders[missing[1]]; p.origins[holder] != nil && !slices.Contains(names, holder) {
				names = append(names, holder)
				continue
			}
		}
		if failed, _ := failedTemplate(err); failed != name {
			return nil
		}
		return err
	}
}

func (p *templateProber) renderOnly(names []string) error {
	for c, helpers := range p.helpers {
		defer func(all []*common.File) { c.Templates = all }(c.Templates)
		c.Templates = slices.Clone(helpers)
	}
	for _, name := range names {
		t := p.origins[name]
		t.chart.Templates = append(t.chart.Templates, t.file)
	}
	_, err := p.runWith(&fixedRandom{}, p.carried)
	return err
}

// whyItFails uses our own words, since Helm's errors quote values.
func whyItFails(err error) string {
	switch {
	case missingHelper.MatchString(err.Error()):
		return "the template includes one that the chart does not hold"
	case strings.Contains(err.Error(), "execution error at"):
		return "the template refuses these values, or needs one that is not set"
	}
	return "the template fails"
}

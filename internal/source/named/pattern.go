package named

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"secret-audit/internal/util/lists"
)

// pattern is a path in which anyText and releaseName stand for what is not known.
type pattern string

const (
	// anyText may hold slashes.
	anyText = "*"
	// releaseName is the name or the namespace of one of a helmfile's releases.
	releaseName = "\x01"
)

var (
	// Such as {{ .name }}, ${NAME}, ${{ env.NAME }}, $(NAME), $NAME, << inputs.name >>, \(name), %s and %(name)s.
	variable = regexp.MustCompile(`\$?\{\{.*?\}\}|\$\{[^}\n]*\}|\$\([^)\n]*\)|\$\w+|<<[^<>\n]*>>|\\\([^)\n]*\)|%(\(\w+\)|\[\d\])?[svdq]`)
	// Such as **/, ?, [a-z] and {dev,prod}.
	glob      = regexp.MustCompile(`\*\*/|\?|\[[^\]/]*\]|\{[^}/]*\}`)
	wildcards = regexp.MustCompile(`\*+`)
	letter    = regexp.MustCompile(`[\pL\d]`)
)

// hasVariable tries only the lines in which a variable can start, since the expression is slow on a long text.
func hasVariable(text []byte) bool {
	for line := range bytes.Lines(text) {
		if bytes.ContainsAny(line, `${<\%`) && variable.Match(line) {
			return true
		}
	}
	return false
}

func patternOf(written string) pattern {
	written = glob.ReplaceAllString(variable.ReplaceAllString(written, anyText), anyText)
	return pattern(wildcards.ReplaceAllString(written, anyText))
}

// from starts the pattern at a folder, which may be a pattern too.
func (p pattern) from(dir string) pattern {
	// Any number of folders may hide behind a variable, so nothing says where a step upwards ends.
	if fixed, _, isVariable := strings.Cut(dir, anyText); isVariable && strings.HasPrefix(string(p), "../") {
		upwards := path.Dir(path.Join(path.Dir(fixed+"x"), "x", strings.Repeat("../", strings.Count(string(p), "../")), "x"))
		return pattern(path.Join(strings.TrimLeft(upwards, "./"), anyText+path.Clean("/" + string(p))[1:]))
	}
	return pattern(path.Join(dir, string(p)))
}

// fixedPart is the whole of a literal path, and else the folder before the first unknown.
func (p pattern) fixedPart() (fixed string, isLiteral bool) {
	at := strings.IndexAny(string(p), anyText+releaseName)
	if at < 0 {
		return string(p), true
	}
	return path.Dir(string(p[:at]) + "x"), false
}

// saysNothing reports whether the pattern is all unknowns and separators.
func (p pattern) saysNothing() bool { return !letter.MatchString(string(p)) }

// spellsFileName reports whether more of a file's name is known than its ending.
func (p pattern) spellsFileName() bool {
	base := path.Base(string(p))
	return !pattern(strings.TrimSuffix(base, path.Ext(base))).saysNothing() || strings.Contains(base, releaseName)
}

// expression matches a file. Its one group has the rest of the path where the pattern matches a folder above the file.
func (p pattern) expression(releases []string) *regexp.Regexp {
	if p == "." {
		return regexp.MustCompile(`(.+)`)
	}
	release := `.*`
	if releases != nil && !slices.Contains(releases, anyText) {
		release = `(?:` + strings.Join(lists.Map(releases, regexp.QuoteMeta), "|") + `)`
	}
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(string(p), anyText))
	// A variable that is a whole step of the path may be empty, or a dot.
	quoted = strings.NewReplacer(`/\*/`, `/(?:.*/)?`, `\*`, `.*`, releaseName, release).Replace("/" + quoted)
	return regexp.MustCompile(`^` + quoted[1:] + `(/.+)?$`)
}

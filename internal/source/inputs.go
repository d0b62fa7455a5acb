package source

import (
	"bytes"
	"crypto/sha256"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// Digest stands for some content, in memory only.
type Digest = [sha256.Size]byte

// Inputs gathers what decides the unseen part behind a gap. The zero value is empty.
//
// A gate lets an old gap pass while its digest stays the same. So two edits that are made every day and
// grant nothing leave it alone: a change of line endings, and a new tag or digest of the same image.
type Inputs struct {
	texts []api.InputText
	// digests has the digests of all that was added, one after another.
	digests []byte
	of      string
}

// Of names the file or object of what is added next, for the reviewer who is told which keys have changed.
// The name is no input, so a file may move.
func (in *Inputs) Of(name string) *Inputs {
	in.of = name
	return in
}

// Add adds other inputs, in any order.
func (in *Inputs) Add(others ...api.GapInput) *Inputs {
	byDigest := func(a, b api.GapInput) int { return bytes.Compare(a.Digest[:], b.Digest[:]) }
	for _, other := range slices.SortedFunc(slices.Values(others), byDigest) {
		in.digests = append(in.digests, other.Digest[:]...)
		in.texts = append(in.texts, other.Texts...)
	}
	return in
}

// Content is one input with its digest. It is costly to make, and may be added to the inputs of many gaps.
type Content struct {
	text   api.InputText
	digest Digest
}

func newContent(text string, form api.InputForm) Content {
	input := api.InputText{Text: text, Form: form}
	return Content{text: input, digest: sha256.Sum256([]byte(CountedText(input)))}
}

// ContentOf is the content of a file without its comments, where the ending of its name tells its language.
func ContentOf(name string, text []byte) Content {
	return newContent(string(WithoutComments(name, text)), api.ContentInput)
}

// Content adds what ContentOf has made.
func (in *Inputs) Content(added Content) *Inputs {
	added.text.Of = in.of
	in.digests = append(in.digests, added.digest[:]...)
	in.texts = append(in.texts, added.text)
	return in
}

func (in *Inputs) add(text string, form api.InputForm) *Inputs {
	return in.Content(newContent(text, form))
}

// CountedText is what counts of one input.
func CountedText(in api.InputText) string {
	if in.Form == api.ExactInput || in.Form == api.VersionInput {
		return in.Text
	}
	return withoutImageVersions(in.Text)
}

// Exact adds text of which every byte counts, such as a name or a path.
func (in *Inputs) Exact(text string) *Inputs { return in.add(text, api.ExactInput) }

// Version adds the version of a chart or the revision of a source.
func (in *Inputs) Version(version string) *Inputs { return in.add(version, api.VersionInput) }

// Text adds the content of a file or document.
func (in *Inputs) Text(text []byte) *Inputs { return in.add(string(text), api.ContentInput) }

// File adds the content of a file without its comments, where its name tells its language.
func (in *Inputs) File(name string, text []byte) *Inputs { return in.Content(ContentOf(name, text)) }

// Value adds parsed data, so that comments and the order of keys do not count.
func (in *Inputs) Value(value any) *Inputs {
	text, _ := yaml.Marshal(value) // It was decoded from YAML or JSON.
	return in.Text(text)
}

// Secret adds inputs that hold a Secret's values.
func (in *Inputs) Secret(values *Inputs) *Inputs {
	secret := values.Done()
	secret.Texts = slices.Clone(secret.Texts)
	for i := range secret.Texts {
		if secret.Texts[i].Form == api.ContentInput {
			secret.Texts[i].Form = api.SecretInput
		}
	}
	return in.Add(secret)
}

// Done is all that was added.
func (in *Inputs) Done() api.GapInput {
	return api.GapInput{Digest: sha256.Sum256(in.digests), Texts: slices.Clip(in.texts)}
}

// OfGap is Done as a Gap holds it.
func (in *Inputs) OfGap() []api.GapInput { return []api.GapInput{in.Done()} }

// Unrendered is the gap of something that would deploy objects which were not seen.
func Unrendered(what string, at ident.Location, why, hint string, in *Inputs) api.Gap {
	return api.Gap{What: what, Reason: api.Unrendered, Why: why, Hint: hint, Location: at, Inputs: in.OfGap()}
}

const (
	// Such as `: "`, between a key and its value.
	assigned = `["']?\s*[:=]\s*["']?`
	// Such as ghcr.io:443/shop/api, or api.
	imageName = `(?:[\w.:-]+/)*[\w.-]+`
	// Such as :1.2, @sha256:4d7a or both.
	imageVersion = `(?::[\w.-]+)?(?:@sha\d+:[0-9a-f]+)?`
	// Such as 1.2, sha256:4d7a or 1.2@sha256:4d7a.
	bareVersion = `[\w.-]*(?:@?sha\d+)?(?::[0-9a-f]{8,})?`
	versionKey  = `(?:tag|digest|sha)`
)

var (
	// Such as `image: api:1.2` and `initImage: api:1.2`.
	wholeImage = regexp.MustCompile(`(?i)(image` + assigned + imageName + `)` + imageVersion)
	// Such as `imageTag: 1.2` and `image: {name: api, tag: 1.2}`.
	versionOnItsLine = regexp.MustCompile(`(?i)(image(?:[_.]?|` + assigned + `\{(?:[^{}]*[\s,"'])?)` + versionKey + `)` + assigned + bareVersion + `["']?`)
	// Such as `tag: 1.2`, which counts only below an image: elsewhere it may be a chart's version.
	versionBelow = regexp.MustCompile(`(?i)^(\s*["']?` + versionKey + `)` + assigned + bareVersion + `["']?`)
	opensImage   = regexp.MustCompile(`(?i)image["']?\s*:\s*\{?\s*(?:#.*)?$`)
	// Such as `value: api:1.2`, after a JSON patch's path that ends in /image.
	patchedImage = regexp.MustCompile(`^(\s*value` + assigned + imageName + `)` + imageVersion)
)

// withoutImageVersions works on lines and not on parsed data, since templates and broken documents cannot be parsed.
func withoutImageVersions(text string) string {
	var out strings.Builder
	// imageIndent is that of the image's key above this line, or -1.
	imageIndent, previous := -1, ""
	for line := range strings.Lines(strings.TrimRight(text, "\r\n")) {
		line = strings.TrimRight(line, "\r\n")
		indent := len(line) - len(strings.TrimLeft(line, " -"))
		if indent <= imageIndent && line != "" {
			imageIndent = -1
		}
		switch {
		case imageIndent >= 0 && versionBelow.MatchString(line):
			line = versionBelow.ReplaceAllString(line, "$1")
		case strings.HasSuffix(strings.TrimRight(previous, `"' `), "/image"):
			line = patchedImage.ReplaceAllString(line, "$1")
		case !strings.Contains(strings.ToLower(line), "image"):
		case opensImage.MatchString(line):
			imageIndent = indent
		default:
			line = versionOnItsLine.ReplaceAllString(line, "$1")
			line = wholeImage.ReplaceAllString(line, "$1")
		}
		previous = line
		out.WriteString(line)
		out.WriteByte('\n')
	}
	return out.String()
}

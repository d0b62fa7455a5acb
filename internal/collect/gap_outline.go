package collect

import (
	"crypto/sha256"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/api"
	"secret-audit/internal/collect/credentials"
	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/util/redact"
)

// withOutlines takes the texts out of a gap's inputs. Later stages can ask for their outline, and for nothing else.
func withOutlines(inputs []api.GapInput) []api.GapInput {
	inputs = slices.Clone(inputs)
	for i := range inputs {
		texts := inputs[i].Texts
		inputs[i].Texts = nil
		inputs[i].Outline = sync.OnceValue(func() api.InputOutline { return outlineOf(texts) })
	}
	return inputs
}

var (
	// holdsSecret matches the text of a Secret, or of a kustomization that generates one.
	holdsSecret = regexp.MustCompile(`(?m)kind["']?\s*:\s*["']?Secret["']?\s*(,|\}|#|$)|secretGenerator`)
	// versionKey matches where Flux, Argo CD and Kustomize pick the version of a chart or a source.
	versionKey = regexp.MustCompile(`^(spec\.chart\.spec\.version|spec\.version|spec\.ref\.(tag|semver|commit|digest|branch|name)|(.*\.)?targetRevision|version)$`)
	// showsVersion matches the versions and ranges that are shown, such as v1.2.3-rc.1, >=1.0 <2.0 or a commit.
	showsVersion = regexp.MustCompile(`^([\^~<>=!| ,]*v?(\d{1,8}|[x*])(\.(\d{1,8}|[xX*])){0,3}(-[a-z]+\.?\d*|-\d+)?)+$|^[0-9a-f]{40}$`)
)

func outlineOf(texts []api.InputText) api.InputOutline {
	o := outliner{api.InputOutline{Keys: map[api.InputKey]api.KeyState{}}}
	for _, in := range texts {
		counted := source.CountedText(in)
		public := credentials.Masked(counted)
		if isSecret := in.Form == api.SecretInput || holdsSecret.MatchString(counted); isSecret && !strings.Contains(counted, "ENC[") {
			public = ""
		}
		o.Public = extend(o.Public, public)
		if public != counted {
			o.Withheld = extend(o.Withheld, counted)
		}
		o.addKeys(in)
	}
	return o.InputOutline
}

func extend(digest source.Digest, text string) source.Digest {
	return sha256.Sum256(append(digest[:], text...))
}

type outliner struct{ api.InputOutline }

func (o *outliner) addKeys(in api.InputText) {
	at := api.InputKey{Of: in.Of}
	switch root := structureOf(in.Text); {
	case in.Form == api.VersionInput:
		at.Key = "version"
		o.add(at, in.Text)
	case in.Form == api.ExactInput || root == nil:
		o.add(at, source.CountedText(in))
	default:
		o.walk(at, root, 0)
	}
}

// structureOf parses text as YAML. It is nil for any that holds no mapping or list, or whose aliases expand without bound.
func structureOf(text string) *yaml.Node {
	all := &yaml.Node{Kind: yaml.SequenceNode}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if decoder.Decode(&document) != nil {
			break
		}
		all.Content = append(all.Content, document.Content...)
	}
	if len(all.Content) == 1 {
		all = all.Content[0]
	}
	expanded, err := manifest.JSON(all)
	if err != nil || len(all.Content) == 0 {
		return nil
	}
	root, _ := manifest.ParseJSON(expanded, 1)
	return root
}

// walk adds the keys below a node. depth counts the texts within texts, such as a patch within a Kustomization.
func (o *outliner) walk(at api.InputKey, node *yaml.Node, depth int) {
	const deepestText = 3
	below := func(step string) api.InputKey {
		return api.InputKey{Of: at.Of, Key: strings.TrimPrefix(at.Key+step, ".")}
	}
	switch {
	case node.Kind == yaml.MappingNode && len(node.Content) > 0:
		for pair := range slices.Chunk(node.Content, 2) {
			o.walk(below("."+redact.Name(pair[0].Value, redact.Withheld)), pair[1], depth)
		}
	case node.Kind == yaml.SequenceNode && len(node.Content) > 0:
		for i, item := range node.Content {
			o.walk(below("["+strconv.Itoa(i)+"]"), item, depth)
		}
	case node.Tag == "!!null":
		o.add(at, "")
	case strings.Contains(node.Value, "\n") && depth < deepestText && structureOf(node.Value) != nil:
		o.walk(at, structureOf(node.Value), depth+1)
	default:
		o.add(at, node.Value)
	}
}

func (o *outliner) add(at api.InputKey, value string) {
	// As one line, such as `image.tag: 1.2`, an image's version can be told from any other value.
	line := source.CountedText(api.InputText{Text: at.Key + ": " + value})
	state := o.Keys[at]
	state.Digest = extend(state.Digest, line)
	state.OnRights = state.OnRights || source.BearsOnRights(at.Key, value)
	if versionKey.MatchString(at.Key) && !strings.Contains(at.Key, "values") {
		state.OnRights = true
		if showsVersion.MatchString(value) || redact.IsName(value) && at.Key != "version" {
			state.Version = value
		}
	}
	o.Keys[at] = state
}

package credentials

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"secret-audit/internal/api"
	"secret-audit/internal/collect/credentials/text"
	"secret-audit/internal/collect/decode"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
	"secret-audit/internal/util/cache"
)

// Inspector finds the facts of objects. It is safe for concurrent use.
type Inspector struct {
	// Copies, when set, is given every text and every Secret value.
	Copies *Copies
	// Shared, when set, remembers every search. It is for the clusters of a repository, which mostly deploy the same.
	Shared *cache.Shared

	// scanned holds the values of recent texts. A workload's pods all have the same texts.
	scanned cache.Results[searchedText, []text.Value]
	specs   cache.Results[podSpec, specTexts]
}

// inspection is the work on one object.
type inspection struct {
	*Inspector
	object *decode.Object
	facts  *Facts
	gaps   []api.Gap
	held   []entryText
	// shadow is set for one of Origin.Shadowed, which no server would store.
	shadow bool
}

// Inspect returns an object's facts, and the parts of it that could not be read.
func (in *Inspector) Inspect(o *decode.Object) (*Facts, []api.Gap) {
	x := in.inspect(o, false)
	for _, raw := range o.Source.Origin.Shadowed {
		other, err := decode.Decode(raw, o.ID.Namespace)
		if err != nil {
			continue // The reading that counts has been decoded.
		}
		for _, c := range in.inspect(other, true).facts.Candidates {
			if !slices.ContainsFunc(x.facts.Candidates, func(d Candidate) bool { return d.Field == c.Field && d.value == c.value }) {
				x.facts.Candidates = append(x.facts.Candidates, c)
			}
		}
	}
	return x.finished(), x.gaps
}

// finished gives the facts, and clears the candidates' values.
func (x *inspection) finished() *Facts {
	if len(x.held) > 0 {
		x.Copies.hold(x.object, x.held)
	}
	dropNeedlessItems(x.facts.Candidates)
	x.facts.Literals = literalAreas(x.facts.Candidates)
	for i := range x.facts.Candidates {
		x.facts.Candidates[i].value = ""
	}
	return x.facts
}

func (in *Inspector) inspect(o *decode.Object, shadow bool) *inspection {
	x := &inspection{Inspector: in, object: o, shadow: shadow, facts: &Facts{
		Object: o.ID, APIVersion: o.Source.APIVersion, Observed: o.Observed(), Labels: o.Meta.Labels, Annotations: shownKeys(o.Meta.Annotations),
	}}
	switch {
	case o.Type.Core(kinds.Secret):
		x.secret()
	case o.Data != nil:
		x.configMap()
	case o.Pod != nil:
		x.containers(o.Pod)
	case o.Record != nil:
		x.record()
		return x
	}
	if isResource(o.Type) {
		x.resource()
	}
	x.storage()
	x.encryption()
	x.annotations()
	x.status()
	return x
}

func (x *inspection) configMap() {
	data := x.object.Data
	x.facts.Keys = slices.Concat(shownKeys(data.Data), shownKeys(data.BinaryData))
	for i, key := range sortedKeys(data.Data) {
		at := entryField(InData, "data", key, i, source.Path{"data", key})
		if key != "release" || !x.helmRelease(at, data.Data[key]) {
			x.scan(at, data.Data[key])
		}
	}
	for i, key := range sortedKeys(data.BinaryData) {
		at := entryField(InData, "binaryData", key, i, source.Path{"binaryData", key})
		raw, _ := text.Base64(data.BinaryData[key])
		x.scanBytes(at, x.unpack(at, raw))
	}
}

func (x *inspection) scanBytes(at textField, raw []byte) {
	if text.IsPrivateKey(raw) {
		x.keep(at, text.Value{Path: []string{text.Safe(at.name)}, Text: string(raw), Kind: text.PrivateKey, Context: text.Pattern})
		return
	}
	plain, _ := io.ReadAll(source.Text(bytes.NewReader(raw))) // Reading from memory cannot fail.
	if utf8.Valid(plain) {
		x.scan(at, string(plain))
	} else {
		x.scan(at, strings.ToValidUTF8(string(raw), "\n"))
	}
}

func (x *inspection) scan(at textField, content string) {
	x.hold(at, content)
	at.lines = strings.Contains(strings.TrimSpace(content), "\n")
	values := x.searched(searchedText{asEntry, at.name, content}, func() []text.Value { return text.Entry(at.name, content) })
	x.facts.Candidates = slices.Grow(x.facts.Candidates, len(values))
	for _, v := range values {
		x.keep(at, v)
	}
}

// searchedText holds all that decides what a search finds. The name is that of a key, a program or a kind.
type searchedText struct {
	as            textForm
	name, content string
}

type textForm uint8

const (
	asEntry textForm = iota
	asSecretValue
	asCommand
	asBody
	asTemplateBody
)

// searched gives what a search finds in a text, and remembers that.
func (x *inspection) searched(key searchedText, search func() []text.Value) []text.Value {
	return x.scanned.Of(key, func() []text.Value { return cache.Once(x.Shared, key, search) })
}

func (x *inspection) hold(at textField, content string) {
	if x.holds(content) {
		x.held = append(x.held, entryText{field: at.field, path: at.path, content: content})
	}
}

// holds reports whether a text is to be searched for Secrets' values.
func (x *inspection) holds(content string) bool {
	return x.Copies != nil && !x.shadow && len(content) >= anchorSize
}

// keep records a value, unless a chart makes it anew each time it is rendered.
func (x *inspection) keep(at textField, v text.Value) {
	c, origin := at.candidate(v), x.object.Source.Origin
	if v.Kind.Literal() || at.area == InSecret {
		if origin.Generated != nil && origin.Generated(at.path, v.Line) {
			return
		}
		c.path = at.path
		c.line = v.Line
		c.Location = origin.Locate(c.path, c.line)
	}
	x.facts.Candidates = append(x.facts.Candidates, c)
}

package manifest

import (
	"hash/maphash"

	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/source"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/jsonscan"
)

// outline is the top level of an object.
type outline struct {
	apiVersion, kind string
	// These are set whatever the field holds.
	hasKind, hasMetadata, hasItems bool
	// mayHaveName is set where the metadata is a mapping.
	mayHaveName bool
}

// outlineOf is empty for what is no mapping.
func outlineOf(object []byte) outline {
	var checker jsonscan.Checker
	_, _ = checker.Check(object) // It has been read once already.
	return outlineFrom(checker.Members)
}

func outlineFrom(members []jsonscan.Member) (top outline) {
	for _, member := range members {
		switch string(member.Name) {
		case "apiVersion":
			top.apiVersion = textOf(member.Value)
		case "kind":
			top.kind = textOf(member.Value)
			top.hasKind = true
		case "metadata":
			top.hasMetadata = true
			top.mayHaveName = member.Value[0] == '{'
		case "items":
			top.hasItems = true
		}
	}
	return top
}

func (top outline) object(text []byte, at source.Locator) source.Object {
	return source.Object{APIVersion: top.apiVersion, Kind: top.kind, JSON: text, Origin: source.Origin{Locator: at}}
}

// textOf is empty for a value that is no string. Equal texts share their bytes, since the inventory keeps each object's kind.
func textOf(value []byte) string {
	return recentTexts.Of(maphash.Bytes(seed, value), func() string {
		text, _ := jsontext.AppendUnquote(nil, value) // It mends invalid UTF-8, and only then reports an error.
		return string(text)
	})
}

var (
	recentTexts cache.Results[uint64, string]
	seed        = maphash.MakeSeed()
)

// HasMetadata reports whether an object could have a name, without which nothing is deployed.
func HasMetadata(o source.Object) bool { return outlineOf(o.JSON).mayHaveName }

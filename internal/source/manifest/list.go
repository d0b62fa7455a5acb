package manifest

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
	"secret-audit/internal/util/laxjson"
)

// deepestList bounds the nesting of Lists, since each level is copied once more. Real files have two levels at most.
const deepestList = 8

var (
	errListsTooDeep = errors.New("lists of objects are nested deeper than the limit of " + strconv.Itoa(deepestList) + " levels")
	errVariableType = errors.New("its apiVersion or kind is no plain name (if it is a variable or a template, render it first)")
	errRetyped      = errors.New("a list gives its kind or apiVersion twice")
)

// list is the List around some items. Those of a typed list have no kind, and wait for the list's.
type list struct {
	apiVersion, kind string
	waiting          []source.Object
	// lent is the apiVersion and kind that the list had when an item took them.
	lent string
	// isListing is Origin.InListing of its items.
	isListing bool
	// depth counts the lists around it.
	depth int
}

func isList(kind string) bool { return strings.HasSuffix(kind, "List") }

// mayHoldItems is false where none of the items can have a name.
func mayHoldItems(object []byte) bool {
	_, rest, found := bytes.Cut(object, []byte(`"items"`))
	return found && bytes.Contains(rest, []byte(`"metadata"`)) || hasEscapedLetter(object)
}

// hasEscapedLetter reports whether JSON may spell a key as in "\u0069tems".
func hasEscapedLetter(text []byte) bool {
	first := bytes.Index(text, []byte(`\u00`))
	return first >= 0 && (bytes.Contains(text[first:], []byte(`\u006`)) || bytes.Contains(text[first:], []byte(`\u007`)))
}

// item takes an object. kubectl applies the items of whatever has that field, of any kind and at any depth,
// while other deployers apply the object itself unless it is a List. So both are handed on.
func (r *Reader) item(o source.Object, hasItems bool, in *list) {
	if hasItems && (isList(o.Kind) || mayHoldItems(o.JSON)) {
		r.children(o, "items", &list{apiVersion: o.APIVersion, kind: o.Kind, depth: in.depth + 1})
		if isList(o.Kind) {
			return
		}
	}
	r.typed(o, in)
}

// typed gives an item without a kind that of its list.
func (r *Reader) typed(o source.Object, in *list) {
	switch {
	case o.Kind != "":
	case in.kind == "" || in.apiVersion == "":
		in.waiting = append(in.waiting, o)
		return
	case in.kind == "List":
		r.failAt(o, errors.New("an item of a List has no kind"))
		return
	case !isList(in.kind) && !HasMetadata(o):
		return
	default:
		r.checkType(in, 0)
		in.lent = in.apiVersion + " " + in.kind
		o.APIVersion = in.apiVersion
		o.Kind = strings.TrimSuffix(in.kind, "List")
	}
	o.Origin.InListing = in.isListing
	r.emit(o, in.depth)
}

// checkType refuses a list that changes its type after items have gone on with the first one.
func (r *Reader) checkType(in *list, line int) {
	if in.lent != "" && in.lent != in.apiVersion+" "+in.kind {
		r.fail(line, errRetyped)
	}
}

func (r *Reader) closeList(in *list, line int) {
	r.checkType(in, line)
	waiting := in.waiting
	in.waiting = nil
	if in.kind != "" && in.apiVersion != "" {
		for _, o := range waiting {
			r.typed(o, in)
		}
	}
}

// children takes the objects in a field of another.
func (r *Reader) children(parent source.Object, field string, in *list) {
	entries := entriesOf(parent, field)
	if len(entries) > 0 && in.depth > deepestList {
		r.failAt(parent, errListsTooDeep)
		return
	}
	var shadows [][]source.Object
	for _, shadow := range parent.Origin.Shadowed {
		shadows = append(shadows, entriesOf(shadow, field))
	}
	for i, child := range entries {
		top := outlineOf(child.JSON)
		if !top.hasKind && !top.hasMetadata && !top.hasItems {
			continue
		}
		for _, others := range shadows {
			if i < len(others) && !bytes.Equal(others[i].JSON, child.JSON) {
				child.Origin.Shadowed = append(child.Origin.Shadowed, others[i])
			}
		}
		child.Origin.Chart = parent.Origin.Chart
		r.item(child, top.hasItems, in)
	}
}

func entriesOf(parent source.Object, field string) []source.Object {
	var fields map[string]jsontext.Value
	var values []jsontext.Value
	_ = laxjson.Unmarshal(parent.JSON, &fields)   // It has been read once already.
	_ = laxjson.Unmarshal(fields[field], &values) // What is no list has no entries.
	entries := make([]source.Object, len(values))
	for i, value := range values {
		entries[i] = outlineOf(value).object(value, source.Below{Outer: parent.Origin.Locator, Field: source.Path{field, strconv.Itoa(i)}})
	}
	return entries
}

// isVariable is false for rbac.authorization.k8s.io/v1 and RoleBinding, and true for ${API} or __KIND__.
func isVariable(apiVersion, kind string) bool {
	isOdd := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '.' && r != '/' && r != '-'
	}
	return strings.ContainsFunc(apiVersion, isOdd) || strings.ContainsFunc(kind, isOdd)
}

func (r *Reader) emit(o source.Object, depth int) {
	switch {
	case isVariable(o.APIVersion, o.Kind):
		if o.APIVersion != "" && HasMetadata(o) {
			r.failAt(o, errVariableType)
		}
		return
	case o.APIVersion == "":
		if kinds.Audited(o.Kind) && HasMetadata(o) {
			r.failAt(o, errors.New("a "+o.Kind+" has no apiVersion"))
		}
		return
	case isTemplate(o):
		o.Origin = r.process(o, depth)
	}
	meant, misspelt := kinds.TypeOf(o.APIVersion, o.Kind).Misspelt()
	if misspelt {
		r.warn(o.Origin.Locate([]string{"kind"}, 0).Line, "the kind is not spelt "+meant+", so the object is not audited as one")
	}
	o.Origin.Via = source.File
	o.Origin.Authored = r.Authored
	for i := range o.Origin.Shadowed {
		shadow := &o.Origin.Shadowed[i]
		shadow.APIVersion = o.APIVersion
		shadow.Kind = o.Kind
		shadow.Origin.Via = source.File
		shadow.Origin.Authored = r.Authored
	}
	r.Object(o)
}

package rules

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"reflect"
	"slices"
	"strconv"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"secret-audit/internal/api/ident"
)

// The tenants of a large cluster run the same charts, the clusters of a fleet the same workloads, and the two sides of a
// comparison nearly the same of everything. So a rule may list, as custom.reads, the only fields that it is to be given:
//
//	reads: [object.kind, sources]
//
// It is then run once for all the inputs in which those are equal. Their locations always differ, so the rule is given a
// stand-in for each, which it can only pass on. The fields of custom.quotes are given too, with a stand-in for each
// name, so that one run words the finding for a thousand subjects. BenchmarkReads shows the gain.

// givenField is a field of custom.reads or custom.quotes.
type givenField struct {
	path   []string
	quoted bool
}

// memory holds what a rule has said, by the fields that it was given.
type memory struct {
	sync.Mutex
	said map[digest][]Verdict
}

type digest = [sha256.Size]byte

// Objects come by namespace, so those that are alike are seldom further apart than this.
const mostRemembered = 4096

var locationType = reflect.TypeFor[ident.Location]()

// recall appends the rule's verdicts to some others.
func (r *rule) recall(ctx context.Context, verdicts []Verdict, facts reflect.Value) ([]Verdict, error) {
	p, _ := projections.Get().(*projection)
	defer projections.Put(p)
	p.key = p.key[:0]
	p.reset()
	for _, f := range r.reads {
		p.quoted = f.quoted
		p.describe(fieldAt(facts, f.path))
	}
	key := sha256.Sum256(p.key)
	r.memory.Lock()
	said, known := r.memory.said[key]
	r.memory.Unlock()
	if !known {
		var err error
		said, err = r.evaluate(ctx, nil, r.given(facts))
		if err != nil {
			return nil, err
		}
		r.memory.remember(key, said)
	}
	for _, v := range said {
		verdicts = append(verdicts, v)
		p.restore(&verdicts[len(verdicts)-1])
	}
	return verdicts, nil
}

func (m *memory) remember(key digest, said []Verdict) {
	m.Lock()
	defer m.Unlock()
	if m.said == nil || len(m.said) == mostRemembered {
		m.said = map[digest][]Verdict{}
	}
	m.said[key] = said
}

// given is the input with only the fields that the rule reads. It numbers the stand-ins as describe does.
func (r *rule) given(facts reflect.Value) ast.Value {
	input := ast.NewObject()
	c := converter{standIns: &standIns{}}
	for _, f := range r.reads {
		if value := fieldAt(facts, f.path); value.IsValid() {
			c.quoted = f.quoted
			term := c.term(value)
			for _, name := range slices.Backward(f.path) {
				term = ast.ObjectTerm(ast.Item(ast.StringTerm(name), term))
			}
			part, _ := term.Value.(ast.Object) // A path is never empty.
			input, _ = input.MergeWith(part, mergeFields)
		}
	}
	return input
}

// mergeFields joins the fields of object.kind and object.name. Of two equal paths it keeps the first.
func mergeFields(first, second *ast.Term) (merged *ast.Term, stop bool) {
	a, both := first.Value.(ast.Object)
	b, isObject := second.Value.(ast.Object)
	if !both || !isObject {
		return first, false
	}
	joined, _ := a.MergeWith(b, mergeFields)
	return ast.NewTerm(joined), false
}

// fieldAt follows a path through structs. It is invalid where a pointer on the way is nil.
func fieldAt(v reflect.Value, path []string) reflect.Value {
	v = reflect.Indirect(v)
	if len(path) == 0 || v.Kind() != reflect.Struct {
		return v
	}
	for _, f := range fieldsOf(v.Type()) {
		if f.key == path[0] {
			return fieldAt(v.FieldByIndex(f.index), path[1:])
		}
	}
	return reflect.Value{}
}

// projection is some fields as bytes that are equal only for equal fields, apart from what has a stand-in.
type projection struct {
	standIns
	key []byte
	// quoted is that of the field in hand.
	quoted bool
}

var projections = sync.Pool{New: func() any { return new(projection) }}

// These stand where a length would, which is never negative.
const (
	absentField = -1
	quotedName  = -2
)

func (p *projection) number(n int) { p.key = binary.AppendVarint(p.key, int64(n)) }

func (p *projection) text(s string) {
	p.number(len(s))
	p.key = append(p.key, s...)
}

func (p *projection) describe(v reflect.Value) {
	switch v.Kind() {
	case reflect.Invalid:
		p.number(absentField)
	case reflect.Pointer:
		p.describe(v.Elem())
	case reflect.String:
		if p.quoted && isPlain(v.String()) {
			p.names = append(p.names, v.String())
			p.number(quotedName)
			return
		}
		p.text(v.String())
	case reflect.Bool:
		p.key = strconv.AppendBool(p.key, v.Bool())
	case reflect.Int:
		p.number(int(v.Int()))
	case reflect.Slice:
		p.number(v.Len())
		for i := range v.Len() {
			p.describe(v.Index(i))
		}
	case reflect.Map:
		p.number(v.Len())
		for _, key := range sortedKeys(v) {
			p.text(key.String())
			p.describe(v.MapIndex(key))
		}
	default:
		if v.Type() == locationType {
			at, _ := reflect.TypeAssert[ident.Location](v)
			p.locations = append(p.locations, at)
			return
		}
		p.number(0) // That tells it from an absent one.
		for _, f := range fieldsOf(v.Type()) {
			p.describe(v.FieldByIndex(f.index))
		}
	}
}

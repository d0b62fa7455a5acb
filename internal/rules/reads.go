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

// The tenants of a large cluster run the same charts, the clusters of a fleet the same workloads, and the two revisions of a
// comparison nearly the same of everything. So a rule may list, as custom.reads, the only fields that it is to be given:
//
//	reads: [object.kind, sources]
//
// It is then run once for all the inputs in which those are equal. Their locations always differ, so the rule is given a
// stand-in for each, which it can only pass on. The fields of custom.quotes are given too, with a stand-in for each
// name, so that one run words the finding for a thousand subjects. BenchmarkReads shows the gain.

// listedField is a field of custom.reads or custom.quotes.
type listedField struct {
	path   []string
	quoted bool
}

// verdictCache holds a rule's verdicts by the hash of a cacheKey.
type verdictCache struct {
	sync.Mutex
	verdicts map[digest][]Verdict
}

type digest = [sha256.Size]byte

// Objects come by namespace, so inputs that are alike are seldom further apart than this.
const mostCached = 4096

var locationType = reflect.TypeFor[ident.Location]()

// evaluateCached is evaluate for a rule that lists what it reads.
func (r *rule) evaluateCached(ctx context.Context, verdicts []Verdict, facts reflect.Value) ([]Verdict, error) {
	k, _ := cacheKeys.Get().(*cacheKey)
	defer cacheKeys.Put(k)
	k.bytes = k.bytes[:0]
	k.reset()
	for _, f := range r.reads {
		k.quoted = f.quoted
		k.write(fieldAt(facts, f.path))
	}
	hash := sha256.Sum256(k.bytes)
	r.cache.Lock()
	cached, known := r.cache.verdicts[hash]
	r.cache.Unlock()
	if !known {
		var err error
		cached, err = r.evaluate(ctx, nil, r.listedFields(facts))
		if err != nil {
			return nil, err
		}
		r.cache.store(hash, cached)
	}
	for _, v := range cached {
		verdicts = append(verdicts, v)
		k.restore(&verdicts[len(verdicts)-1])
	}
	return verdicts, nil
}

func (c *verdictCache) store(hash digest, verdicts []Verdict) {
	c.Lock()
	defer c.Unlock()
	if c.verdicts == nil || len(c.verdicts) == mostCached {
		c.verdicts = map[digest][]Verdict{}
	}
	c.verdicts[hash] = verdicts
}

// listedFields is the input with only the fields that the rule reads. It numbers the stand-ins as cacheKey.write does.
func (r *rule) listedFields(facts reflect.Value) ast.Value {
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

// cacheKey is some fields as bytes that are equal only for equal fields, apart from what has a stand-in.
type cacheKey struct {
	standIns
	bytes []byte
	// quoted is set while a field of custom.quotes is written.
	quoted bool
}

var cacheKeys = sync.Pool{New: func() any { return new(cacheKey) }}

// These stand where a length would, which is never negative.
const (
	absentField = -1
	quotedName  = -2
)

func (k *cacheKey) number(n int) { k.bytes = binary.AppendVarint(k.bytes, int64(n)) }

func (k *cacheKey) text(s string) {
	k.number(len(s))
	k.bytes = append(k.bytes, s...)
}

func (k *cacheKey) write(v reflect.Value) {
	switch v.Kind() {
	case reflect.Invalid:
		k.number(absentField)
	case reflect.Pointer:
		k.write(v.Elem())
	case reflect.String:
		if k.quoted && isPlain(v.String()) {
			k.names = append(k.names, v.String())
			k.number(quotedName)
			return
		}
		k.text(v.String())
	case reflect.Bool:
		k.bytes = strconv.AppendBool(k.bytes, v.Bool())
	case reflect.Int:
		k.number(int(v.Int()))
	case reflect.Slice:
		k.number(v.Len())
		for i := range v.Len() {
			k.write(v.Index(i))
		}
	case reflect.Map:
		k.number(v.Len())
		for _, key := range sortedKeys(v) {
			k.text(key.String())
			k.write(v.MapIndex(key))
		}
	default:
		if v.Type() == locationType {
			at, _ := reflect.TypeAssert[ident.Location](v)
			k.locations = append(k.locations, at)
			return
		}
		k.number(0) // The 0 tells a struct from a nil pointer to one.
		for _, f := range fieldsOf(v.Type()) {
			k.write(v.FieldByIndex(f.index))
		}
	}
}

package manifest

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"secret-audit/internal/source"
)

// A key that stands more often than this in one mapping is refused.
const mostDuplicates = 8

var errExpansion = fmt.Errorf("its aliases expand past the limit of %d MiB", MaxObjectSize>>20)

// converter writes a node as the JSON that kubectl would send.
type converter struct {
	out     []byte
	reading int
	// steps bounds the work of merges, which may write nothing.
	steps int
	// repeated is the key that stands most often in one mapping, and repeats how many times too many.
	repeated *yaml.Node
	repeats  int
}

func (r *Reader) convert(root *yaml.Node) (source.Object, error) {
	o, c, err := reading(r.File, root, latest)
	if err != nil || c.repeats == 0 {
		return o, err
	}
	if c.repeats >= mostDuplicates {
		return o, r.errorAt(c.repeated.Line, fmt.Sprintf("a key stands more than %d times in one mapping", mostDuplicates))
	}
	if r.Warn != nil {
		r.Warn(r.errorAt(c.repeated.Line, "duplicate key: the last one wins").Error())
	}
	for n := range c.repeats {
		if earlier, _, err := reading(r.File, root, n); err == nil {
			o.Origin.Shadowed = append(o.Origin.Shadowed, earlier)
		}
	}
	return o, nil
}

func reading(file string, root *yaml.Node, n int) (source.Object, *converter, error) {
	c := &converter{reading: n}
	err := c.value(root, 0)
	return source.Object{
		APIVersion: Text(root, "apiVersion"), Kind: Text(root, "kind"), JSON: c.out,
		Origin: source.Origin{Via: source.File, Locator: &Tree{File: file, Root: root, reading: n}},
	}, c, err
}

func (c *converter) spend(depth int) error {
	c.steps++
	switch {
	case depth > MaxDepth:
		return errTooDeep
	case len(c.out) > 2*MaxObjectSize || c.steps > MaxObjectSize:
		return errExpansion
	}
	return nil
}

func (c *converter) value(n *yaml.Node, depth int) error {
	if err := c.spend(depth); err != nil {
		return err
	}
	n = resolve(n)
	switch n.Kind {
	case yaml.MappingNode:
		return c.mapping(n, depth)
	case yaml.SequenceNode:
		c.out = append(c.out, '[')
		for i, item := range n.Content {
			if i > 0 {
				c.out = append(c.out, ',')
			}
			if err := c.value(item, depth+1); err != nil {
				return err
			}
		}
		c.out = append(c.out, ']')
	default:
		c.scalar(n)
	}
	return nil
}

type member struct {
	name  string
	value *yaml.Node
	count int
}

func (c *converter) mapping(n *yaml.Node, depth int) error {
	members, err := c.members(n, depth)
	if err != nil {
		return err
	}
	c.out = append(c.out, '{')
	for i, m := range members {
		if i > 0 {
			c.out = append(c.out, ',')
		}
		c.text(m.name)
		c.out = append(c.out, ':')
		if err := c.value(m.value, depth+1); err != nil {
			return err
		}
	}
	c.out = append(c.out, '}')
	return nil
}

// members lists a mapping's entries once each. Its own win over merged ones, and an earlier merge over a later.
func (c *converter) members(n *yaml.Node, depth int) ([]member, error) {
	var members []member
	var merges []*yaml.Node
	index := map[string]int{}
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, value := resolve(n.Content[i]), n.Content[i+1]
		switch at, again := index[key.Value]; {
		case key.Kind != yaml.ScalarNode:
			return nil, errors.New("a key is not text (if it is a template, render it first)")
		case isMerge(key):
			merges = append(merges, merged(value)...)
		case !again:
			index[key.Value] = len(members)
			members = append(members, member{name: key.Value, value: value})
		default:
			m := &members[at]
			m.count++
			if c.reading == latest || m.count <= c.reading {
				m.value = value
			}
			if m.count > c.repeats {
				c.repeated = key
				c.repeats = m.count
			}
		}
	}
	for _, from := range merges {
		c.steps += len(resolve(from).Content)
		if err := c.spend(depth); err != nil {
			return nil, err
		}
		if resolve(from).Kind != yaml.MappingNode {
			return nil, errors.New("a merge key (<<) does not lead to a mapping")
		}
		more, err := c.members(resolve(from), depth+1)
		if err != nil {
			return nil, err
		}
		for _, m := range more {
			if _, taken := index[m.name]; !taken {
				index[m.name] = len(members)
				members = append(members, m)
			}
		}
	}
	return members, nil
}

// kubectl reads YAML 1.1, which has these booleans too.
var oldBooleans = map[string]bool{
	"y": true, "Y": true, "yes": true, "Yes": true, "YES": true, "on": true, "On": true, "ON": true,
	"n": false, "N": false, "no": false, "No": false, "NO": false, "off": false, "Off": false, "OFF": false,
}

func (c *converter) scalar(n *yaml.Node) {
	truth, isOldBoolean := oldBooleans[n.Value]
	var number int64
	switch tag := n.ShortTag(); {
	case tag == "!!null":
		c.out = append(c.out, "null"...)
	case isOldBoolean && n.Style == 0, tag == "!!bool" && n.Decode(&truth) == nil:
		c.out = strconv.AppendBool(c.out, truth)
	case tag == "!!int" && n.Decode(&number) == nil:
		c.out = strconv.AppendInt(c.out, number, 10)
	default:
		c.text(n.Value)
	}
}

func (c *converter) text(s string) {
	c.out, _ = jsontext.AppendQuote(c.out, s) // It mends invalid UTF-8, and only then reports an error.
}

package manifest

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

// A key that stands more often than this in one mapping is refused.
const mostDuplicates = 8

var (
	errExpansion  = fmt.Errorf("its aliases expand past the limit of %d MiB", 2*MaxObjectSize>>20)
	errDuplicates = fmt.Errorf("a key stands more than %d times in one mapping", mostDuplicates)
	errKeyNotText = errors.New("a key is not text (if it is a template, render it first)")
	// The parser drops the tag of `! "<<"`, for which kubectl merges.
	errQuotedMerge = errors.New("a merge key (<<) is quoted or is an alias, and parsers differ on what that means")
)

// converter writes a node as the JSON that kubectl would send.
type converter struct {
	out     []byte
	reading reading
	// steps bounds the work of merges, which may write nothing.
	steps int
	// repeated is the key that stands most often in one mapping, and repeats how many times too many.
	repeated *yaml.Node
	repeats  int
}

// JSON is a node as kubectl would send it. It fails for one whose aliases expand without bound,
// so it can guard a parser that has no such limit.
func JSON(n *yaml.Node) ([]byte, error) {
	c := &converter{reading: asKubectl}
	err := c.value(n, 0)
	return c.out, err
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
	// count is how often the mapping itself has the key.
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

// members is a mapping's entries, once each.
type members struct {
	list  []member
	index map[string]int
}

// of gives the entry of a name, which has no value if it is new.
func (m *members) of(name string) *member {
	at, known := m.index[name]
	if !known {
		at = len(m.list)
		m.index[name] = at
		m.list = append(m.list, member{name: name})
	}
	return &m.list[at]
}

func (c *converter) members(n *yaml.Node, depth int) ([]member, error) {
	found := &members{index: map[string]int{}}
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, value := resolve(n.Content[i]), n.Content[i+1]
		var err error
		switch {
		case key.Kind != yaml.ScalarNode:
			err = errKeyNotText
		case isMerge(n.Content[i]):
			err = c.merge(found, value, depth)
		case key.Value == "<<" && resolve(value).Kind != yaml.ScalarNode:
			err = errQuotedMerge
		default:
			c.own(found.of(keyOf(key)), key, value)
		}
		if err != nil {
			return nil, err
		}
	}
	return found.list, nil
}

func (c *converter) own(m *member, key, value *yaml.Node) {
	if c.reading.nth == latest || m.count <= c.reading.nth {
		m.value = value
	}
	if m.count > c.repeats {
		c.repeated = key
		c.repeats = m.count
	}
	m.count++
}

// merge adds what one merge key brings. Of a list of mappings, the earlier wins in every reading.
func (c *converter) merge(into *members, value *yaml.Node, depth int) error {
	brought := map[string]bool{}
	for _, from := range merged(value) {
		from = resolve(from)
		c.steps += len(from.Content)
		if err := c.spend(depth); err != nil {
			return err
		}
		if from.Kind != yaml.MappingNode {
			return errors.New("a merge key (<<) does not lead to a mapping")
		}
		more, err := c.members(from, depth+1)
		if err != nil {
			return err
		}
		for _, entry := range more {
			m := into.of(entry.name)
			if m.value == nil || !c.reading.ownKeyWins && !brought[entry.name] {
				m.value = entry.value
			}
			brought[entry.name] = true
		}
	}
	return nil
}

func (c *converter) scalar(n *yaml.Node) {
	text, isString := scalarOf(n)
	if isString {
		c.text(text)
	} else {
		c.out = append(c.out, text...)
	}
}

func (c *converter) text(s string) {
	c.out, _ = jsontext.AppendQuote(c.out, s) // It mends invalid UTF-8, and only then reports an error.
}

package text

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

// Leaf is where in a tree a value's text stands.
type Leaf struct {
	// Steps lead to it from the root: keys as written, and indexes. They are for finding its line, and never for showing.
	Steps []string
	// Keys are the keys on that way, each as Safe gives it. A name stands in for the "value" beside it.
	Keys []string
	// Inner counts the keys of the Value's Path that stand within the text.
	Inner int
}

// treeStep is the last step of a path in a tree. Most paths lead to no value, so they share the steps above them.
type treeStep struct {
	above *treeStep
	// step is a key or an index, and key what it adds to a Leaf's Keys, if anything.
	step, key string
}

// Tree scans parsed fields, such as the body of a custom resource. Each Value has a Leaf, and its Line counts in that leaf's text.
func Tree(root *yaml.Node) []Value {
	var s scanner
	s.node(scanPosition{inTree: true, line: 1}, root)
	return s.finish()
}

// along takes a step in the tree that is being scanned. Within a text it does nothing, since lines tell places apart there.
func (p scanPosition) along(step string, keyed bool) scanPosition {
	if !p.inTree {
		return p
	}
	p.step = &treeStep{above: p.step, step: step}
	if keyed {
		p.step.key = p.key()
	}
	return p
}

func (p *scanPosition) leaf() *Leaf {
	if p.step == nil {
		return nil
	}
	leaf := &Leaf{Inner: min(p.inner, p.known)}
	for t := p.step; t != nil; t = t.above {
		leaf.Steps = append(leaf.Steps, t.step)
		if t.key != "" {
			leaf.Keys = append(leaf.Keys, Safe(t.key))
		}
	}
	slices.Reverse(leaf.Steps)
	slices.Reverse(leaf.Keys)
	return leaf
}

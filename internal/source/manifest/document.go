package manifest

import (
	"bytes"
	"crypto/sha256"
	"slices"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/source"
)

// pass reads a parsed document in one of the two ways in which deployers read merge keys.
//
//	roleRef: {name: view, <<: {name: cluster-admin}}
//
// kubectl, Helm and Argo CD go through the entries in order, and bind cluster-admin. Kustomize, and so Flux,
// follows YAML's standard, in which the mapping's own key wins, and binds view. A file does not say which
// of them deploys it, so an object on which they differ is handed on in both forms.
type pass struct {
	*Reader
	doc *document
	reading
	// taken holds the objects of the first pass. It is nil where no second one follows.
	taken map[source.Digest]bool
	// spent counts the work on the document, all of whose items may be aliases of one large object.
	spent int
}

// readNode reads a document, which may be an object, a List or a bare list of objects.
func (r *Reader) readNode(root *yaml.Node, doc *document) {
	first := &pass{Reader: r, doc: doc, reading: asKubectl}
	if !bytes.Contains(doc.text, []byte("<<")) || !hasMerge(root) {
		first.read(root, &doc.list)
		return
	}
	first.taken = map[source.Digest]bool{}
	first.read(root, &doc.list)
	if r.faults == 0 {
		second := &pass{Reader: r, doc: doc, reading: asStandard, taken: first.taken}
		second.read(root, &list{})
	}
}

func hasMerge(n *yaml.Node) bool { return isMerge(n) || slices.ContainsFunc(n.Content, hasMerge) }

func (p *pass) field(n *yaml.Node, name string) *yaml.Node {
	p.spent += len(resolve(n).Content)
	_, value := lookup(n, name, p.reading, nil)
	return value
}

func (p *pass) text(n *yaml.Node, name string) string {
	value := p.field(n, name)
	if value == nil || value.Kind != yaml.ScalarNode || value.Tag == "!!null" {
		return ""
	}
	return keyOf(value)
}

func (p *pass) read(root *yaml.Node, in *list) {
	in.apiVersion = p.text(root, "apiVersion")
	in.kind = p.text(root, "kind")
	items := root
	if root.Kind != yaml.SequenceNode {
		items = p.field(root, "items")
	}
	// Items are taken one by one, since a List may be larger than any object.
	oneByOne := items != nil && (in.kind == "" || isList(in.kind) || p.doc.cut)
	if oneByOne && items.Kind == yaml.SequenceNode {
		p.items(items, in)
	}
	switch {
	case p.doc.unfinished:
		return
	case in.kind == "":
		p.checkTyped(root)
	case oneByOne && !isList(in.kind):
		items.Content = nil
		p.take(root, &list{})
	case !oneByOne:
		p.take(root, &list{})
	}
	p.closeList(in, root.Line)
}

func (p *pass) items(items *yaml.Node, in *list) {
	for _, item := range items.Content {
		if p.spent > 8*max(MaxObjectSize, len(p.doc.text)) {
			p.fail(item.Line, errExpansion)
			return
		}
		if p.field(item, "kind") != nil || p.field(item, "metadata") != nil || p.field(item, "items") != nil {
			p.take(resolve(item), in)
		}
	}
}

// checkTyped refuses an object whose type is there but is no text, as with `kind: {{ kind }}`.
func (p *pass) checkTyped(n *yaml.Node) bool {
	isObject := p.field(n, "apiVersion") != nil && p.field(n, "kind") != nil && p.field(n, "metadata") != nil
	if isObject && p.text(n, "kind") == "" {
		p.fail(n.Line, errVariableType)
		return false
	}
	return true
}

func (p *pass) take(n *yaml.Node, in *list) {
	o, err := p.convert(n)
	if p.doc.unbounded && len(o.JSON) > MaxObjectSize {
		err = errTooLarge
	}
	if err != nil {
		p.fail(n.Line, err)
		return
	}
	if o.Kind == "" && !p.checkTyped(n) || !p.isNew(o, in, n.Line) {
		return
	}
	if p.doc.template != "" {
		o.Origin.Locator = source.At{File: p.doc.template}
	}
	p.item(o, p.field(n, "items") != nil, in)
}

// isNew is false in the second pass for what the first has taken.
func (p *pass) isNew(o source.Object, in *list, line int) bool {
	if p.taken == nil {
		return true
	}
	digest := sha256.Sum256(slices.Concat([]byte(in.apiVersion+" "+in.kind), o.JSON))
	switch {
	case !p.ownKeyWins:
		p.taken[digest] = true
	case p.taken[digest]:
		return false
	default:
		p.warn(line, "kubectl and Kustomize differ on a merge key (<<) that follows a key of its own, so the object is audited in both forms")
	}
	return true
}

// convert gives an object, with its other readings where a key stands twice.
func (p *pass) convert(root *yaml.Node) (source.Object, error) {
	o, c, err := p.convertAs(root, p.reading)
	if err != nil || c.repeats == 0 {
		return o, err
	}
	if c.repeats >= mostDuplicates {
		return o, p.errorAt(c.repeated.Line, errDuplicates.Error())
	}
	if !p.ownKeyWins {
		p.warn(c.repeated.Line, "duplicate key: the last one wins")
	}
	for nth := range c.repeats {
		earlier, _, err := p.convertAs(root, reading{ownKeyWins: p.ownKeyWins, nth: nth})
		if err == nil {
			o.Origin.Shadowed = append(o.Origin.Shadowed, earlier)
		}
	}
	return o, nil
}

func (p *pass) convertAs(root *yaml.Node, how reading) (source.Object, *converter, error) {
	c := &converter{reading: how}
	err := c.value(root, 0)
	p.spent += len(c.out) + c.steps
	return outlineOf(c.out).object(c.out, &Tree{File: p.File, Root: root, reading: how}), c, err
}

package credentials

import (
	"hash/maphash"
	"slices"
	"sync"

	"github.com/klauspost/compress/s2"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect/decode"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
)

// Copies finds the values of Secrets in other objects. Objects come in any order, so it keeps each
// distinct text, in memory only, until all have been read. It is safe for concurrent use.
type Copies struct {
	mu      sync.Mutex
	sought  []*soughtValue
	texts   packedTexts
	holders []*holderTexts
	// replicas has the holders of pods by a hash of their owner and texts.
	replicas map[uint64]*holderTexts
	// fields lets equal names of fields share their bytes.
	fields map[string]*string
}

// NewCopies starts an empty search.
func NewCopies() *Copies {
	return &Copies{texts: packedTexts{known: map[uint64]struct{}{}}, replicas: map[uint64]*holderTexts{}, fields: map[string]*string{}}
}

// Holder is an object with texts. The pods of one owner are one Holder, which has that owner's ID.
type Holder struct {
	ID, Owner ident.Object
}

// holderTexts says which texts one object has.
type holderTexts struct {
	Holder
	at     ident.Location
	places []heldText
	// A file that a person wrote is small enough to keep, and worth the exact line.
	sourceFile *sourceFile
}

type heldText struct {
	// text is the hash of what stands in the field.
	text  uint64
	field *string
}

type sourceFile struct {
	locator source.Locator
	// paths has one for each place.
	paths []source.Path
}

// entryText is a text of the object in hand.
type entryText struct {
	field   string
	path    source.Path
	content string
}

func (c *Copies) hold(o *decode.Object, texts []entryText) {
	h := holderTexts{Holder: Holder{ID: o.ID}, at: o.Locate()}
	h.Owner, _ = o.Controller()
	isReplica := o.Type.Core(kinds.Pod) && h.Owner.Name != "" && h.Owner.Kind != kinds.Node
	if isReplica {
		h.ID = h.Owner
	}
	if !o.Observed() {
		h.sourceFile = &sourceFile{locator: o.Source.Origin.Locator}
		for _, t := range texts {
			h.sourceFile.paths = append(h.sourceFile.paths, t.path)
		}
	}
	if !isReplica || h.sourceFile != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.add(h, texts)
		return
	}
	key := maphash.Comparable(markSeed, h.Owner)
	for _, t := range texts {
		key = key*31 + maphash.Comparable(markSeed, [2]string{t.field, t.content})
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if first := c.replicas[key]; first == nil {
		c.replicas[key] = c.add(h, texts)
	} else if h.at.Compare(first.at) < 0 {
		first.at = h.at
	}
}

func (c *Copies) add(h holderTexts, texts []entryText) *holderTexts {
	h.places = make([]heldText, len(texts))
	for i, t := range texts {
		if c.fields[t.field] == nil {
			c.fields[t.field] = new(t.field)
		}
		h.places[i] = heldText{text: c.texts.add(t.content), field: c.fields[t.field]}
	}
	c.holders = append(c.holders, &h)
	return &h
}

// packedTexts holds distinct texts, compressed, in large blocks that the garbage collector need not look into.
type packedTexts struct {
	known  map[uint64]struct{}
	blocks [][]byte
	all    []packedText
	// plain and packed are room for add.
	plain, packed []byte
}

type packedText struct {
	hash            uint64
	block, from, to int
}

// add gives the text's hash.
func (p *packedTexts) add(content string) uint64 {
	hash := maphash.String(markSeed, content)
	if _, known := p.known[hash]; known {
		return hash
	}
	p.known[hash] = struct{}{}
	p.plain = append(p.plain[:0], content...)
	p.packed = s2.Encode(slices.Grow(p.packed[:0], s2.MaxEncodedLen(len(content))), p.plain)
	if n := len(p.blocks); n == 0 || len(p.blocks[n-1])+len(p.packed) > cap(p.blocks[n-1]) {
		const blockSize = 256 << 10
		p.blocks = append(p.blocks, make([]byte, 0, max(blockSize, len(p.packed))))
	}
	last := len(p.blocks) - 1
	from := len(p.blocks[last])
	p.blocks[last] = append(p.blocks[last], p.packed...)
	p.all = append(p.all, packedText{hash: hash, block: last, from: from, to: len(p.blocks[last])})
	return hash
}

// unpack reuses the room of an earlier text.
func (p *packedTexts) unpack(t packedText, room []byte) []byte {
	content, _ := s2.Decode(room[:cap(room)], p.blocks[t.block][t.from:t.to]) // add has packed it.
	return content
}

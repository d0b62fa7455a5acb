package repo

import (
	"fmt"
	"regexp"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
)

var mountFolder = regexp.MustCompile(fmt.Sprintf("%s[0-9a-f]{%d}", regexp.QuoteMeta(mountPrefix), idLength))

// Plain puts its title for each mount's folder in a text. That is the same at every revision.
func (t Tree) Plain(text string) string {
	if t.mounts == nil {
		return text
	}
	return mountFolder.ReplaceAllStringFunc(text, func(dir string) string {
		mount, _ := t.mounts.find(dir)
		return mount.Title
	})
}

// Pointing is a sink that points all that comes from a mount at the line that names it, since nobody here can edit a download.
func (t Tree) Pointing(sink source.Sink) source.Sink { return pointing{Sink: sink, tree: t} }

type pointing struct {
	source.Sink
	tree Tree
}

func (p pointing) Object(o source.Object) {
	if p.tree.mounts.count() == 0 || o.Origin.Locator == nil {
		p.Sink.Object(o)
		return
	}
	// Values that are only searched, and what a duplicate key hides, are neither deployed nor in this repository.
	if (o.Origin.Via == source.Values || o.Origin.Shadowed != nil) && MountOf(o.Origin.Locate(nil, 0).File) != "" {
		if o.Origin.Via == source.Values {
			return
		}
		o.Origin.Shadowed = nil
	}
	o.Origin.Locator = pointer{Locator: o.Origin.Locator, mounts: p.tree.mounts}
	o.Origin.Chart = p.tree.Plain(o.Origin.Chart)
	p.Sink.Object(o)
}

func (p pointing) Gap(gap api.Gap) {
	for _, text := range []*string{&gap.What, &gap.Name, &gap.Why, &gap.Hint} {
		*text = p.tree.Plain(*text)
	}
	gap.Location, _ = p.tree.mounts.origin(gap.Location)
	p.Sink.Gap(gap)
}

func (p pointing) Note(text string) { p.Sink.Note(p.tree.Plain(text)) }

type pointer struct {
	source.Locator
	mounts *mounts
}

func (p pointer) Locate(path source.Path, line int) ident.Location {
	at, _ := p.mounts.origin(p.Locator.Locate(path, line))
	return at
}

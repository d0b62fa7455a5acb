package git

import (
	"context"
	"io/fs"
	"strings"
)

// The modes that git gives to what is no plain file.
const (
	modeLink      = "120000"
	modeSubmodule = "160000"
)

// record is one file, link or submodule of a commit or of the index.
type record struct {
	name, mode, id string
	unmerged       bool
}

func (r repository) listCommit(ctx context.Context, commit string) ([]record, error) {
	listing, err := r.output(ctx, "ls-tree", "-r", "-z", "--full-tree", commit)
	return parseListing(listing, func(name string, about []string) record {
		return record{name: name, mode: about[0], id: about[2]}
	}), err
}

func (r repository) listIndex(ctx context.Context) ([]record, error) {
	listing, err := r.output(ctx, "ls-files", "--stage", "-z")
	return parseListing(listing, func(name string, about []string) record {
		return record{name: name, mode: about[0], id: about[1], unmerged: about[2] != "0"}
	}), err
}

// parseListing reads entries of three fields, a tab and a path.
func parseListing(listing string, read func(name string, about []string) record) []record {
	var records []record
	for entry := range strings.SplitSeq(listing, "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(about)
		if len(fields) == 3 && fs.ValidPath(name) && name != "." {
			records = append(records, read(name, fields))
		}
	}
	return records
}

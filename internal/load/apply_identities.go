package load

import (
	"errors"
	"slices"

	"secret-audit/internal/model"
	"secret-audit/internal/model/iam"
)

// identities is what --identities says. A nil one changes no model.
type identities struct {
	files   []iam.File
	exports *iam.Exports
}

func readIdentities(r *Request) (*identities, error) {
	if len(r.Identities) == 0 {
		return nil, nil
	}
	files, err := IdentityFiles(r.Dir, r.Identities, r.Files.Stdin)
	if err != nil {
		return nil, err
	}
	exports, err := iam.Read(files)
	return &identities{files: files, exports: exports}, err
}

func (ids *identities) apply(m *model.Model) (*model.Model, error) {
	if ids == nil {
		return m, nil
	}
	return ids.exports.Apply(m)
}

// ofOneCluster reports whether the identities hold a cloud's grants, which cannot be true of several clusters.
func (ids *identities) ofOneCluster() bool { return ids != nil && ids.exports.OfOneCluster() }

// applyToAll adds the identities to both sides of each cluster. base is the side that they were compared with, or nil.
func (ids *identities) applyToAll(comparisons []model.Comparison, base *Revision) (err error) {
	if ids == nil {
		return nil
	}
	clusters := slices.DeleteFunc(slices.Clone(comparisons), func(p model.Comparison) bool { return p.Role == model.OtherValues })
	if len(clusters) > 1 && ids.ofOneCluster() {
		return errors.New("an export of a cloud's grants is of one cluster, and the files hold several: choose its cluster with --target")
	}
	before, err := iam.Read(base.Earlier(ids.files))
	if err != nil {
		before = ids.exports // The change mends the file.
	}
	baseIsSnapshot := base != nil && base.Snapshot != ""
	for i := range comparisons {
		comparison := &comparisons[i]
		if comparison.Head, err = ids.apply(comparison.Head); err != nil {
			return err
		}
		// A snapshot that has the grants of its day keeps them.
		if comparison.Base == nil || baseIsSnapshot && comparison.Base.Inventory.Cloud != nil {
			continue
		}
		if comparison.Base, err = before.Apply(comparison.Base); err != nil {
			return err
		}
	}
	return nil
}

package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"secret-audit/internal/load"
	"secret-audit/internal/model"
	"secret-audit/internal/model/iam"
)

// identities holds the paths of --identities, and what was read from them.
type identities struct {
	paths []string
	files []iam.File
	read  *iam.Exports
}

func (a *app) identitiesFlag(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&a.identities.paths, "identities", nil, "a `file` or folder with groups' members as CSV, or an export of the grants of EKS, GKE or AKS")
}

// readIdentities comes before the input is read, so that a wrong file is told at once.
func (a *app) readIdentities() (err error) {
	in := &a.identities
	if len(in.paths) == 0 || in.read != nil {
		return nil
	}
	if slices.Contains(in.paths, "-") && slices.Contains(slices.Concat(a.files.Paths, a.logs.paths), "-") {
		return errors.New("only one of -f, --audit-log and --identities can read standard input")
	}
	if in.files, err = load.IdentityFiles(a.dir, in.paths, a.In); err == nil {
		in.read, err = iam.Read(in.files)
	}
	return err
}

// withIdentities adds what --identities says to a model that has just been read, unless that failed.
func (a *app) withIdentities(m *model.Model, err error) (*model.Model, error) {
	if err != nil || a.identities.read == nil {
		return m, err
	}
	return a.identities.read.Apply(m)
}

// identifyPairs is withIdentities for the clusters of files. base is the side that they are compared with, or nil.
func (a *app) identifyPairs(pairs []model.Pair, base *load.Side) error {
	now := a.identities.read
	if now == nil {
		return nil
	}
	clusters := slices.DeleteFunc(slices.Clone(pairs), func(p model.Pair) bool { return p.Role == model.OtherValues })
	if len(clusters) > 1 && now.OfOneCluster() {
		return errors.New("an export of a cloud's grants is of one cluster, and the files hold several: choose its cluster with --target")
	}
	before, err := iam.Read(base.Earlier(a.identities.files))
	if err != nil {
		before = now // The change mends the file.
	}
	for i := range pairs {
		p := &pairs[i]
		if p.Head, err = now.Apply(p.Head); err != nil {
			return err
		}
		// A snapshot that has the grants of its day keeps them.
		if p.Base == nil || base != nil && base.Snapshot != "" && p.Base.Inventory.Cloud != nil {
			continue
		}
		if p.Base, err = before.Apply(p.Base); err != nil {
			return err
		}
	}
	return nil
}

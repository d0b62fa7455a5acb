package load

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/model"
	"secret-audit/internal/model/iam"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
	"secret-audit/internal/source/live"
	"secret-audit/internal/source/repo"
)

// IdentityFiles reads the files of --identities. A folder stands for the files in it, and - for standard input.
func IdentityFiles(dir repo.WorkDir, names []string, stdin io.Reader) ([]iam.File, error) {
	var files []iam.File
	for _, name := range names {
		inner, err := filesIn(dir, name)
		if err != nil {
			return nil, err
		}
		for _, name := range inner {
			text, err := readIdentityFile(dir, name, stdin)
			if err != nil {
				return nil, fmt.Errorf("%s: %s", name, source.Cause(err))
			}
			files = append(files, iam.File{Name: name, Text: text})
		}
	}
	return files, nil
}

func filesIn(dir repo.WorkDir, name string) ([]string, error) {
	if info, err := os.Stat(dir.Abs(name)); name == "-" || err != nil || !info.IsDir() {
		return []string{name}, nil //nolint:nilerr // Opening it gives the error again.
	}
	var names []string
	err := fs.WalkDir(os.DirFS(dir.Abs(name)), ".", func(inner string, entry fs.DirEntry, err error) error {
		switch hidden := err == nil && inner != "." && strings.HasPrefix(entry.Name(), "."); {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case err == nil && !hidden && !entry.IsDir():
			names = append(names, filepath.ToSlash(filepath.Join(name, inner)))
		}
		return err
	})
	if err == nil && len(names) == 0 {
		err = errors.New("the folder is empty")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %s", name, source.Cause(err))
	}
	return names, nil
}

func readIdentityFile(dir repo.WorkDir, name string, from io.Reader) ([]byte, error) {
	if name != "-" {
		file, err := os.Open(dir.Abs(name))
		if err != nil {
			return nil, err
		}
		defer file.Close()
		from = file
	}
	return io.ReadAll(io.LimitReader(source.Text(from), iam.MaxSize+1))
}

// Earlier gives files as a base has them. One that the base lacks is taken to be an export made for the run, which holds for both sides.
func (s *Revision) Earlier(files []iam.File) []iam.File {
	files = slices.Clone(files)
	for i, f := range files {
		if s == nil || s.Snapshot != "" || f.Name == "-" {
			continue
		}
		if text, err := s.ReadFile(f.Name); err == nil {
			files[i].Text = text
		}
	}
	return files
}

// awsAuth lists that one ConfigMap, where a question has left out those of its namespace. It reports whether that failed.
func (l *listing) awsAuth(ctx context.Context) (unread bool, err error) {
	home := inventory.AWSAuth.Namespace
	switch {
	case l.Only != nil:
		return false, nil
	case slices.Contains(l.Skip, live.ConfigMaps.Resource):
		return true, nil
	case l.content && (l.namespace == "" || l.namespace == home), slices.Contains(l.settingsRead, home):
		return false, nil
	}
	one := live.ConfigMaps.Where("metadata.name=" + inventory.AWSAuth.Name)
	one.Optional = true
	failed, err := l.Client.Read(ctx, l.collector, []live.Kind{one}, home)
	return len(failed) > 0, err
}

// withoutAWSAuth says that aws-auth was not read, which matters on EKS alone.
func (l *listing) withoutAWSAuth(m *model.Model) {
	switch {
	case m.Inventory.Platform != "EKS":
	case slices.Contains(l.Skip, live.ConfigMaps.Resource):
		m.AddGaps(model.SkippedGap(live.ConfigMaps.Resource))
	default:
		m.AddGaps(api.Gap{
			What: inventory.AWSAuth.String(), Reason: api.Unlisted, Kind: kinds.ConfigMap, Namespace: inventory.AWSAuth.Namespace,
			Why: "it could not be listed, so the IAM principals that it lets in are unknown", Hint: "grant list on configmaps in kube-system, or give the ConfigMap to --identities",
		})
	}
}

package load

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"secret-audit/internal/api"
	"secret-audit/internal/graph"
	"secret-audit/internal/rules"
	"secret-audit/internal/settings"
	"secret-audit/internal/source/repo"
)

// Config is the settings and the rules of a run.
type Config struct {
	Settings *settings.Settings
	// SettingsFile names the file that the settings came from, and is empty where there is none.
	SettingsFile string
	// Engine compiles the rules, once.
	Engine func() (*rules.Engine, error)

	dir repo.WorkDir
	// root is the folder from which the paths in the settings start.
	root string
}

// ConfigEdits says what a change does to the audit's own settings and policies.
type ConfigEdits struct {
	Files    []string
	Expected []api.ExpectedChange
	// FromBase is set when the base's settings and policies were used, so that the edits had no effect.
	FromBase bool
}

// ReadConfig is the first step of Load, for the commands that read no cluster.
func ReadConfig(ctx context.Context, request *Request) (*Config, error) {
	config := &Config{}
	return config, request.readConfigOf(ctx, WorkTree(request.Dir, nil), config)
}

// readConfig reads the head's settings and policies, or the base's where a change must not except itself.
//
// The head's settings are checked either way, since they are the base's once the change is merged. Where the base's are
// broken already, the head's are used: no change could mend them otherwise.
func (l *loader) readConfig(ctx context.Context, head, base *Revision) error {
	in := l.input
	baseHasFiles := base != nil && !base.isSnapshot()
	if baseHasFiles {
		head.other, base.other = base, head
	} else if l.plan.Change != nil && l.plan.Change.RequireBaseConfig {
		return errors.New("--config-from-base needs a --base that is a git ref or a folder")
	}
	if err := l.readConfigOf(ctx, head, &in.Config); err != nil {
		return err
	}
	if !baseHasFiles {
		if base != nil && in.SettingsFile != "" {
			in.Notes = append(in.Notes, "A snapshot holds no settings file, so the change is judged by its own: review any edit of "+in.SettingsFile+".")
		}
		return nil
	}
	var before Config
	brokenBase := l.readConfigOf(ctx, base, &before)
	if brokenBase != nil {
		before.Settings = &settings.Settings{}
	}
	edited, err := changedConfig(head, base, []string{in.SettingsFile, before.SettingsFile}, l.Policies)
	if err != nil {
		return err
	}
	in.Edits = ConfigEdits{Files: edited, FromBase: l.plan.Change.ConfigFromBase && brokenBase == nil}
	if len(edited) > 0 {
		in.Edits.Expected = in.Settings.ExpectedChanges(before.Settings)
	}
	if in.Edits.FromBase {
		in.Read = append(in.Read, in.SettingsFile)
		in.Config = before
	}
	return nil
}

// readConfigOf reads the settings and policies as one side has them.
func (r *Request) readConfigOf(ctx context.Context, revision *Revision, config *Config) (err error) {
	config.dir = r.Dir
	config.root = "."
	config.SettingsFile = r.SettingsFile
	if config.SettingsFile == "" {
		if config.SettingsFile, err = r.findSettings(revision); err != nil {
			return err
		}
		config.root = filepath.Dir(config.SettingsFile)
	}
	if err := config.readSettings(revision); err != nil {
		return err
	}
	options := rules.Options{
		Data:       rules.Data{Parameters: config.Settings.Parameters, Run: r.Advice},
		Unfiltered: r.Unfiltered,
	}
	for id, override := range config.Settings.Rules {
		if !override.Off {
			options.Data.Rated = append(options.Data.Rated, id)
		}
	}
	if options.Policies, err = policiesOf(revision, r.Policies); err != nil {
		return err
	}
	config.Engine = sync.OnceValues(func() (*rules.Engine, error) { return rules.Load(ctx, options) })
	return nil
}

func (c *Config) readSettings(revision *Revision) error {
	var text []byte
	if c.SettingsFile != "" {
		var err error
		text, err = revision.forConfig(c.SettingsFile).ReadFile(c.SettingsFile)
		if revision.onlyOtherHas(c.SettingsFile, err) {
			c.SettingsFile = ""
		} else if err != nil {
			return FileError{Name: c.SettingsFile, Err: err}
		}
	}
	var err error
	c.Settings, err = settings.Parse(c.SettingsFile, text, graph.RoleRoutes())
	return err
}

func policiesOf(revision *Revision, folders []string) ([]rules.Policy, error) {
	var policies []rules.Policy
	for _, name := range folders {
		folder, err := revision.forConfig(name).Folder(name)
		if revision.onlyOtherHas(name, err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		policies = append(policies, rules.Policy{Name: name, FS: folder})
	}
	return policies, nil
}

// excludes reports whether the settings leave out a file or folder, which is named as reports name it.
func (c *Config) excludes(name string) bool {
	if len(c.Settings.Exclude) == 0 {
		return false
	}
	// A name is relative to the working folder, or absolute, and the patterns are relative to the root.
	fromRoot, within := repo.Within(filepath.Clean(c.dir.Abs(c.root)), filepath.Clean(c.dir.Abs(name)))
	if within && c.Settings.Excludes(fromRoot) {
		return true
	}
	return (!within || filepath.IsAbs(name)) && c.Settings.Excludes(name)
}

// targets are those of the settings, with paths that start from the working folder.
func (c *Config) targets() []settings.Target {
	fromWorkDir := func(names []string) []string {
		names = slices.Clone(names)
		for i, name := range names {
			if c.root != "." && !filepath.IsAbs(name) {
				names[i] = filepath.Join(c.root, name)
			}
		}
		return names
	}
	targets := slices.Clone(c.Settings.Targets)
	for i := range targets {
		targets[i].Paths = fromWorkDir(targets[i].Paths)
		targets[i].Values = fromWorkDir(targets[i].Values)
	}
	return targets
}

// changedConfig lists which of some settings files, and of the policies in some folders, differ between two sides.
func changedConfig(head, base *Revision, settingsFiles, policies []string) ([]string, error) {
	names := slices.DeleteFunc(settingsFiles, func(name string) bool { return name == "" })
	for _, dir := range policies {
		for _, revision := range []*Revision{head, base} {
			found, err := regoFiles(revision.forConfig(dir), dir)
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
			names = append(names, found...)
		}
	}
	textOf := func(revision *Revision, name string) []byte {
		text, _ := revision.forConfig(name).ReadFile(name) // A file that is not there is as good as an empty one.
		return bytes.ReplaceAll(text, []byte("\r"), nil)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return bytes.Equal(textOf(head, name), textOf(base, name))
	}), nil
}

func regoFiles(revision *Revision, dir string) ([]string, error) {
	folder, err := revision.Folder(dir)
	if err != nil {
		return nil, err
	}
	var names []string
	err = fs.WalkDir(folder, ".", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".rego" {
			names = append(names, path.Join(filepath.ToSlash(dir), name))
		}
		return err
	})
	return names, err
}

package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"secret-audit/internal/api"
	"secret-audit/internal/collect"
	"secret-audit/internal/model"
	"secret-audit/internal/source/repo"
)

// readOneTarget reads the files of a command that looks at one cluster.
func (l *loader) readOneTarget(ctx context.Context, head *Revision) ([]model.Comparison, error) {
	targets := l.splitByTarget(true)
	if len(targets) > 1 {
		return nil, errors.New("the settings split these files into targets: choose one with --target")
	}
	comparisons, err := targets[0].read(ctx, head, nil, l.collectOptions())
	if err != nil {
		return nil, err
	}
	only := comparisons[0].Head
	return []model.Comparison{{Head: only}}, requireObjects(only)
}

// readTargets reads each cluster's files, on both sides at once. base may be nil.
// asOne takes the clusters that Flux and Argo CD tell apart for one.
func (l *loader) readTargets(ctx context.Context, head, base *Revision, asOne bool) ([]model.Comparison, error) {
	targets := l.splitByTarget(asOne || base.isSnapshot())
	if len(targets) > 1 && base.isSnapshot() {
		return nil, errors.New("a snapshot is one cluster: choose the target to compare it with, with --target")
	}
	shareDependencies(ctx, head, base)
	var comparisons []model.Comparison
	for _, target := range targets {
		more, err := target.read(ctx, head, base, l.collectOptions())
		if err != nil {
			return nil, err
		}
		comparisons = append(comparisons, more...)
	}
	var read []*model.Model
	for _, comparison := range comparisons {
		read = append(read, comparison.Head)
		if comparison.Base != nil && len(comparison.Head.Gaps) == 0 && !base.isSnapshot() {
			read = append(read, comparison.Base) // A change may delete the last manifest.
		}
	}
	// A repository of helmfiles or Terraform has no objects. A gate judges it by what the change does to the gaps.
	if l.plan.Change != nil && slices.ContainsFunc(read, hasPartToJudge) {
		return comparisons, nil
	}
	return comparisons, requireObjects(read...)
}

func hasPartToJudge(m *model.Model) bool {
	return m.HasValues || slices.ContainsFunc(m.Gaps, func(gap api.Gap) bool { return gap.Reason == api.Unrendered && !gap.Tolerated })
}

// requireObjects fails a run that read nothing, since it could only say that it found nothing. The error gives the reasons.
func requireObjects(models ...*model.Model) error {
	var sources, reasons, notes []string
	for _, m := range models {
		isOnlyValues := m.HasValues && !slices.ContainsFunc(m.Gaps, func(gap api.Gap) bool { return !gap.Tolerated })
		if m.Inventory.Objects > 0 || isOnlyValues {
			return nil
		}
		if !slices.Contains(sources, m.Source) {
			sources = append(sources, m.Source)
		}
		for _, gap := range m.Gaps {
			line := fmt.Sprintf("  %s: %s", cmp.Or(gap.Location.String(), gap.What), gap.Why)
			if gap.Hint != "" {
				line += " (" + gap.Hint + ")"
			}
			reasons = append(reasons, line)
		}
		notes = append(notes, m.Notes...)
	}
	const mostReasons = 8
	if more := len(reasons) - mostReasons; more > 0 {
		reasons = append(reasons[:mostReasons], fmt.Sprintf("  … and %d more", more))
	}
	headline := "there is no Kubernetes object in " + strings.Join(sources, ", ")
	if len(reasons) > 0 {
		headline += " that could be read:"
	}
	return errors.New(strings.Join(slices.Concat([]string{headline}, reasons, slices.Compact(notes)), "\n"))
}

// targetFiles is the files of one cluster.
type targetFiles struct {
	name  string
	files Files
	// rest is set for what no target has.
	rest bool
	// asOne takes the clusters that the files tell apart for one.
	asOne bool
	// cluster, when set, is the only one of those that the files tell apart which is wanted.
	cluster string
}

func (p *targetFiles) read(ctx context.Context, head, base *Revision, options collect.Options) ([]model.Comparison, error) {
	now, before, err := p.models(ctx, head, base, options)
	if err != nil {
		return nil, err
	}
	comparisons := matchModels(now, before, p.name)
	if p.cluster == "" {
		return comparisons, nil
	}
	comparisons = slices.DeleteFunc(comparisons, func(comparison model.Comparison) bool { return comparison.Target != p.cluster })
	if len(comparisons) > 0 {
		return comparisons, nil
	}
	return nil, fmt.Errorf("the settings have no target %s, nor do the files deploy to a cluster of that name\nAdd it under targets. A gate reads the settings of its base, so merge that first", p.cluster)
}

// models reads both sides at once. before is nil where base is.
func (p *targetFiles) models(ctx context.Context, head, base *Revision, options collect.Options) (now, before models, err error) {
	headFiles, baseFiles := p.files, p.files
	if base == nil {
		only := headFiles.read(ctx, head, newClusters(ctx, options, false), p.rest)
		p.sort(only.clusters, nil)
		now, err = only.finish(ctx)
		return now, nil, err
	}
	options.Shared = base.parsed // A gate holds every object anyway.
	var baseRead func()
	baseFiles.Fetcher, headFiles.Fetcher, baseRead = p.files.Fetcher.Sides()
	var earlier *reading
	var reader sync.WaitGroup
	var isHeadRead atomic.Bool
	reader.Go(func() {
		earlier = baseFiles.readBase(ctx, base, newClusters(ctx, options, true), p.rest)
		baseRead()
		earlier.clusters.locateUntil(isHeadRead.Load)
	})
	later := headFiles.read(ctx, head, newClusters(ctx, options, true), p.rest)
	isHeadRead.Store(true)
	reader.Wait()
	p.sort(later.clusters, earlier.clusters)
	now, err = later.finish(ctx)
	before, failure := earlier.finish(ctx)
	if err = cmp.Or(err, failure); err != nil {
		return nil, nil, err
	}
	for _, name := range earlier.clusters.untouched {
		before[name] = new(*now[name])
	}
	return now, before, nil
}

// sort hands what is held to its models. base may be nil.
func (p *targetFiles) sort(head, base *clusters) {
	if !p.asOne {
		sortApart(head, base)
		return
	}
	head.sortTogether()
	if base != nil {
		base.sortTogether()
	}
}

// splitByTarget splits the named folders by the settings' targets. asOne is for the files that no target has.
func (l *loader) splitByTarget(asOne bool) []targetFiles {
	named := l.namedFiles()
	var parts []targetFiles
	for _, target := range l.input.targets() {
		isWanted := l.Target == target.Name || l.Target == "" && slices.ContainsFunc(target.Paths, l.inNamedFolder)
		if !isWanted {
			continue
		}
		files := named
		files.Paths = target.Paths
		files.Kustomizations = nil
		files.Charts = nil
		files.Unconfigured = false
		files.Values = slices.Concat(target.Values, files.Values)
		files.Release.Namespace = cmp.Or(target.Namespace, files.Release.Namespace)
		parts = append(parts, targetFiles{name: target.Name, files: files, asOne: true})
	}
	switch {
	case l.Target == "":
		return append(parts, targetFiles{files: named, rest: len(parts) > 0, asOne: asOne})
	case len(parts) == 0:
		return []targetFiles{{files: named, cluster: l.Target}}
	}
	return parts
}

// inNamedFolder reports whether a target's path lies below a folder given to -f. The folder itself counts only where it is the whole repository.
func (l *loader) inNamedFolder(name string) bool {
	return slices.ContainsFunc(l.Files.Paths, func(dir string) bool {
		rel, within := repo.Within(l.Dir.Resolve(dir), l.Dir.Resolve(name))
		return within && (rel != "." || filepath.Clean(name) == l.input.root)
	})
}

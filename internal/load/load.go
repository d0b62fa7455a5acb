// Package load turns a command line into models. Every command gets its clusters, baselines, identities, audit logs and
// settings from Load, so none can ignore a flag.
package load

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync/atomic"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"secret-audit/internal/auditlog"
	"secret-audit/internal/collect"
	"secret-audit/internal/model"
	"secret-audit/internal/source/fetch"
	"secret-audit/internal/source/live"
)

// Input is all that a command answers from.
type Input struct {
	Config
	// Log is nil without --audit-log.
	Log *auditlog.Log
	// Clusters holds each cluster with what it is compared with. It is empty for a fleet, which has Members.
	Clusters []model.Comparison
	Members  []Member
	// Base names what the clusters are compared with, and is empty where that is nothing.
	Base string
	// Commit is the one that is checked out, where a change is compared with an earlier commit.
	Commit string
	// Notes are remarks on the loading itself.
	Notes []string
	// Edits is set where a change is compared with an earlier version of its files.
	Edits ConfigEdits
	// BaseLacksInput is set where the only input is a pipe, of which a commit holds no earlier version.
	BaseLacksInput bool
	// Server is the live cluster's client, and Caller whom that cluster takes the user to be, where the plan asks for them.
	Server *live.Client
	Caller authenticationv1.UserInfo
	// Read lists the files that were read although no flag of the Request names them.
	Read []string
}

// Model is the only cluster. It is nil where the plan goes on without one.
func (in *Input) Model() *model.Model {
	if len(in.Clusters) == 0 {
		return nil
	}
	return in.Clusters[0].Head
}

// ClusterUID is the identity of the only cluster. It is empty where there are several, or the input does not show it.
func (in *Input) ClusterUID() string {
	if len(in.Clusters) != 1 {
		return ""
	}
	return clusterUID(in.Model())
}

// loader is one call of Load.
type loader struct {
	*Request
	plan       Plan
	input      *Input
	identities *identities
	// metChart is set once a chart has been given the request's values.
	metChart atomic.Bool
}

// Load reads what a request names, as far as a plan needs it. What is quick to read comes first, so that a mistake in
// it is told before a large cluster is listed.
func Load(ctx context.Context, request *Request, plan Plan) (*Input, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	l := &loader{Request: request, plan: plan, input: &Input{}}
	head, base, err := l.openRevisions(ctx)
	if err != nil {
		return nil, err
	}
	defer head.Close() //nolint:errcheck // It was only read.
	defer base.Close() //nolint:errcheck // It was only read.

	if err := l.readConfig(ctx, head, base); err != nil {
		return nil, err
	}
	if plan.Content {
		go l.input.Engine() //nolint:errcheck // The rules compile meanwhile, and give their error again when they are needed.
	}
	if l.identities, err = request.readIdentities(); err != nil {
		return nil, err
	}
	if l.input.Log, err = request.readLogs(ctx); err != nil {
		return nil, err
	}
	if plan.Fleet != nil {
		return l.input, l.findMembers()
	}
	if err := l.readClusters(ctx, head, base); err != nil {
		return nil, err
	}
	if plan.Change != nil {
		// The policies may come from a commit, so they must be compiled before that is closed.
		_, err = l.input.Engine()
	}
	return l.input, err
}

func (l *loader) readClusters(ctx context.Context, head, base *Revision) (err error) {
	in := l.input
	if l.plan.Server {
		if in.Server, err = l.Server(); err != nil {
			return err
		}
	}
	if l.FromFiles() {
		in.Clusters, err = l.readFiles(ctx, head, base)
	} else {
		in.Clusters, err = l.readLive(ctx)
	}
	if err != nil {
		return err
	}
	if l.hasValues() && !l.metChart.Load() {
		return errors.New("--values and --set have no effect, since the input has no chart that takes them: name one with --chart, or leave them out")
	}
	if len(in.Clusters) > 1 && in.Log != nil {
		return errors.New("an audit log is of one cluster, and the files hold several: choose its cluster with --target")
	}
	for i := range in.Clusters {
		if err := requireOneCluster(in.Clusters[i].Head); err != nil {
			return err
		}
	}
	if err := l.identities.applyToAll(in.Clusters, base); err != nil {
		return err
	}
	return l.addBaseline()
}

func (l *loader) readFiles(ctx context.Context, head, base *Revision) ([]model.Comparison, error) {
	switch {
	case l.plan.Change != nil:
		return l.readChange(ctx, head, base)
	case l.plan.Several && len(l.plan.Baselines) == 0:
		return l.readTargets(ctx, head, nil, false)
	}
	return l.readOneTarget(ctx, head)
}

// namedFiles is the request's files, with the defaults and the settings applied.
func (l *loader) namedFiles() Files {
	files, config := l.Files, &l.input.Config
	files.Unconfigured = !l.hasValues() && files.Release.Namespace == "" && l.FileNamespace() == metav1.NamespaceDefault
	files.Release.Namespace = cmp.Or(files.Release.Namespace, l.FileNamespace())
	files.OnChart = func() { l.metChart.Store(true) }
	files.Authored = l.plan.Change != nil
	files.Excluded = config.excludes
	files.GitOps = config.Settings.GitOps
	files.Fetcher = fetch.New(fetch.Options{
		Online: l.Fetch,
		Cache:  l.cacheFolder(),
		// A gate reads a change that nobody may have reviewed yet.
		Guarded: l.plan.Change != nil,
		Hosts:   config.Settings.FetchHosts,
		Say:     l.Progress.Say,
		Home:    fetch.UserHome(l.Getenv),
	})
	return files
}

// cacheFolder is empty for a user who has no cache folder.
func (l *loader) cacheFolder() string {
	if l.Cache != "" {
		return l.Dir.Abs(l.Cache)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "secret-audit", "charts")
}

func (l *loader) collectOptions() collect.Options {
	options := l.inventoryOptions()
	if l.plan.Content {
		options.Engine = l.input.Engine
		options.FindCopies = l.FromFiles() || l.ReadValues
		options.Observe = l.plan.Observe
	}
	return options
}

func (l *loader) inventoryOptions() collect.Options {
	return collect.Options{
		DefaultNamespace: l.FileNamespace(),
		Addons:           l.input.Settings.Addons,
		OwnerAnnotation:  l.input.Settings.Owners.Annotation,
	}
}

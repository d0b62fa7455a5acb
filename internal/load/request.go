package load

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"secret-audit/internal/collect/credentials"
	"secret-audit/internal/rules"
	"secret-audit/internal/source/live"
	"secret-audit/internal/source/repo"
)

// Request is what a command line says to read.
type Request struct {
	Dir    repo.WorkDir
	Getenv func(name string) string
	// Now is the real time, from which --since and --until count back.
	Now      func() time.Time
	Progress Progress

	// Kube chooses the live cluster, which is read where no files are named.
	Kube *genericclioptions.ConfigFlags
	// Skip lists the resources not to list, and ReadValues fetches Secrets' values.
	Skip       []string
	ReadValues bool

	Files Files
	// Target, when set, is the only target of the settings that is read.
	Target string
	// DefaultNamespace is that of --default-namespace.
	DefaultNamespace string
	// Fetch allows downloads, and Cache is the folder that keeps them.
	Fetch bool
	Cache string

	Identities []string
	Logs       Logs

	// SettingsFile is that of --config. Without it the file is found from the input.
	SettingsFile string
	Policies     []string
	// Advice holds the flags that an advised command repeats.
	Advice rules.Flags
	// Unfiltered runs every rule on every input.
	Unfiltered bool
}

// Progress is told how a long reading goes.
type Progress interface {
	// Objects reports that more objects of a cluster have been listed.
	Objects(more int)
	// LogBytes reports how much of the audit logs has been read.
	LogBytes(done, total int64)
	// Say prints a line, such as the address of a download.
	Say(line string)
}

// Plan is what a command needs of its input. The zero value is the inventory of one whole cluster.
type Plan struct {
	// Content runs the rules on the content of objects. Observe, when set, is shown their input.
	Content bool
	Observe func(*credentials.Facts)
	// Lists, when set, narrows what is listed of a live cluster. It is given the settings and the logs.
	Lists func(*Input) ListPlan
	// Several reads the clusters that files tell apart as several, where there is no baseline.
	Several bool
	// Baselines are snapshots to compare with. The first that is whole and of the same cluster is taken.
	Baselines []string
	// BaselineRequired makes an error of a baseline that cannot be used.
	BaselineRequired bool
	// Change is set by gate, and Fleet by fleet.
	Change *Change
	Fleet  *Fleet
	// Caller asks the live cluster who the caller is, and for the caller's own rights where roles cannot be listed.
	Caller bool
	// Server connects to the live cluster even where files are read.
	Server bool
	// ClusterOptional goes on without a live cluster that is absent or cannot be read.
	ClusterOptional bool
}

// FromFiles reports whether the input is files, and not a live cluster.
func (r *Request) FromFiles() bool { return len(r.Files.Names()) > 0 || r.Target != "" }

// FromSnapshotAlone reports whether the whole input is one snapshot file.
func (r *Request) FromSnapshotAlone() bool {
	names := r.Files.Names()
	return len(names) == 1 && !r.Dir.IsPipe(names[0]) && isSnapshotFile(r.Dir.Abs(names[0]))
}

// FileNamespace is where the objects of files go that name no namespace. As in kubectl, -n places them.
func (r *Request) FileNamespace() string {
	return cmp.Or(r.DefaultNamespace, *r.Kube.Namespace, metav1.NamespaceDefault)
}

// HomeNamespace is where a Secret lies that is named without its namespace.
func (r *Request) HomeNamespace() string {
	if r.FromFiles() {
		return cmp.Or(*r.Kube.Namespace, r.FileNamespace())
	}
	ofContext, _, _ := r.Kube.ToRawKubeConfigLoader().Namespace() // A broken kubeconfig is reported on connecting.
	return cmp.Or(*r.Kube.Namespace, ofContext, metav1.NamespaceDefault)
}

// Named lists the files and folders that the request names.
func (r *Request) Named() []string {
	return slices.Concat(r.Files.Names(), r.Files.Values, r.Identities, r.Logs.Paths, []string{r.SettingsFile, *r.Kube.KubeConfig})
}

// check refuses flags that are wrong by themselves or together.
func (r *Request) check() error {
	for _, resource := range r.Skip {
		if !slices.Contains(live.Skippable, resource) {
			return fmt.Errorf("--skip takes %s", strings.Join(live.Skippable, ", "))
		}
	}
	release := r.Files.Release
	if _, err := version.ParseGeneric(release.KubeVersion); err != nil && release.KubeVersion != "" {
		return errors.New("--kube-version must be a version such as 1.35")
	}
	if r.ReadValues && slices.Contains(r.Skip, live.Secrets.Resource) {
		return errors.New("--read-values and --skip secrets exclude each other: leave one out")
	}
	readersOfStdin := 0
	for _, paths := range [][]string{r.Files.Paths, r.Logs.Paths, r.Identities} {
		if slices.Contains(paths, stdinName) {
			readersOfStdin++
		}
	}
	if readersOfStdin > 1 {
		return errors.New("only one of -f, --audit-log and --identities can read standard input: save the others to files")
	}
	return nil
}

// stdinName stands for standard input among paths.
const stdinName = "-"

func (r *Request) hasValues() bool { return len(r.Files.Release.Set)+len(r.Files.Values) > 0 }

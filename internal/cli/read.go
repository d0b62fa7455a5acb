package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"secret-audit/internal/collect"
	"secret-audit/internal/input"
	"secret-audit/internal/model"
	"secret-audit/internal/source/live"
	"secret-audit/internal/source/repo"
)

var errNoInput = errors.New(`there is no cluster in your kubeconfig, and no files were named. Audit either one:

  kubectl secret-audit --kubeconfig FILE    a live cluster
  kubectl secret-audit -f FOLDER            manifests, kustomizations and charts`)

func (a *app) connect() (*input.Cluster, error) {
	loader := a.kube.ToRawKubeConfigLoader()
	raw, err := loader.RawConfig()
	if err != nil {
		// The parser's reason may quote the file.
		if file, _, parsing := strings.Cut(err.Error(), `": `); parsing {
			return nil, errors.New(file + `": it is not a valid kubeconfig`)
		}
		return nil, err
	}
	name := cmp.Or(*a.kube.Context, raw.CurrentContext, *a.kube.ClusterName)
	var config *rest.Config
	if name == "" && *a.kube.APIServer == "" && os.Getenv("KUBERNETES_MASTER") == "" {
		// kubectl would now try localhost:8080.
		config, err = rest.InClusterConfig()
		if err != nil {
			return nil, errNoInput
		}
		config.Impersonate = rest.ImpersonationConfig{UserName: *a.kube.Impersonate, Groups: *a.kube.ImpersonateGroup}
		config.Timeout, err = clientcmd.ParseTimeout(*a.kube.Timeout)
	} else {
		config, err = a.kube.ToRESTConfig()
	}
	if err != nil {
		return nil, err
	}
	client, err := live.Connect(config)
	if err != nil {
		return nil, err
	}
	client.Namespace = a.homeNamespace()
	client.Progress = a.progress.objects
	return &input.Cluster{Client: client, Name: cmp.Or(name, "the cluster"), Skip: a.skip, ReadValues: a.readValues}, nil
}

// homeNamespace is where a Secret lies that is named without its namespace.
func (a *app) homeNamespace() string {
	if a.fromFiles() {
		return cmp.Or(*a.kube.Namespace, a.defaultNamespace)
	}
	namespace, _, _ := a.kube.ToRawKubeConfigLoader().Namespace() // A broken kubeconfig is reported on connecting.
	return cmp.Or(*a.kube.Namespace, namespace, "default")
}

// collecting says what is done with each object. content adds the content rules.
func (a *app) collecting(content bool) collect.Options {
	options := collect.Options{DefaultNamespace: a.defaultNamespace}
	if content {
		options.Engine = a.engine
		options.FindCopies = a.fromFiles() || a.readValues
	}
	return options
}

// readCluster lists the live cluster. narrow may leave out what a question does not need.
func (a *app) readCluster(ctx context.Context, content bool, narrow func(*input.Cluster)) (*model.Model, error) {
	cluster, err := a.connect()
	if err != nil {
		return nil, err
	}
	if narrow != nil {
		narrow(cluster)
	}
	return cluster.Read(ctx, a.collecting(content))
}

// readOne reads the input of a command that looks at one cluster.
func (a *app) readOne(ctx context.Context, content bool, narrow func(*input.Cluster)) (*model.Model, error) {
	var in *model.Model
	parts, err := a.parts()
	switch {
	case err != nil:
	case !a.fromFiles():
		in, err = a.readCluster(ctx, content, narrow)
	case len(parts) > 1:
		err = errors.New("the settings split these files into targets: choose one with --target")
	default:
		in, err = parts[0].files.Read(ctx, input.WorkTree(a.dir, nil), a.collecting(content), false)
	}
	if err != nil {
		return nil, err
	}
	return in, requireObjects(in)
}

func requireObjects(inputs ...*model.Model) error {
	faults := []error{errors.New("there is no Kubernetes object in the input")}
	for _, in := range inputs {
		if in.Inventory.Objects > 0 {
			return nil
		}
		for _, gap := range in.Gaps {
			faults = append(faults, fmt.Errorf("  %s: %s (%s)", cmp.Or(gap.Location.String(), gap.What), gap.Why, gap.Hint))
		}
	}
	return errors.Join(faults...)
}

// part is the files of one cluster.
type part struct {
	name  string
	files input.Files
	// rest is set for what no target has.
	rest bool
}

// parts splits the named folders by the settings' targets.
func (a *app) parts() ([]part, error) {
	var parts []part
	for _, target := range a.settings.Targets {
		if a.target != target.Name && (a.target != "" || !slices.ContainsFunc(target.Paths, a.inNamedFolder)) {
			continue
		}
		files := a.files
		files.Paths = target.Paths
		files.Kustomizations = nil
		files.Charts = nil
		files.Values, files.Release.Namespace = slices.Concat(target.Values, files.Values), cmp.Or(target.Namespace, files.Release.Namespace)
		parts = append(parts, part{name: target.Name, files: files})
	}
	if a.target == "" {
		return append(parts, part{files: a.files, rest: len(parts) > 0}), nil
	} else if len(parts) == 0 {
		return nil, fmt.Errorf("the settings have no target %s", a.target)
	}
	return parts, nil
}

// inNamedFolder reports whether a path lies below, and is not itself, a folder given to -f.
func (a *app) inNamedFolder(name string) bool {
	return slices.ContainsFunc(a.files.Paths, func(dir string) bool {
		rel, within := repo.Within(a.dir.Resolve(dir), a.dir.Resolve(name))
		return within && (rel != "." || name == ".")
	})
}

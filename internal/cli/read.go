package cli

import (
	"cmp"
	"context"
	"errors"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"secret-audit/internal/collect"
	"secret-audit/internal/load"
	"secret-audit/internal/model"
	"secret-audit/internal/source/live"
)

var errNoInput = errors.New(`there is no cluster in your kubeconfig, and no files were named. Audit either one:

  kubectl secret-audit --kubeconfig FILE    a live cluster
  kubectl secret-audit -f FOLDER            manifests, kustomizations and charts`)

func (a *app) connect() (*load.Cluster, error) {
	raw, err := a.kube.ToRawKubeConfigLoader().RawConfig()
	if err != nil {
		return nil, live.KubeconfigError(err)
	}
	name := cmp.Or(*a.kube.Context, raw.CurrentContext, *a.kube.ClusterName)
	config, err := a.restConfig(name)
	if err != nil {
		return nil, err
	}
	cluster, err := a.clusterAt(config, cmp.Or(name, "the cluster"))
	if err != nil {
		return nil, err
	}
	cluster.Client.Namespace = a.homeNamespace()
	return cluster, nil
}

func (a *app) clusterAt(config *rest.Config, name string) (*load.Cluster, error) {
	client, err := live.Connect(config)
	if err != nil {
		return nil, err
	}
	client.Progress = a.progress.objects
	return &load.Cluster{Client: client, Name: name, Skip: a.skip, ReadValues: a.readValues}, nil
}

func (a *app) restConfig(contextName string) (*rest.Config, error) {
	if contextName != "" || *a.kube.APIServer != "" || a.Getenv("KUBERNETES_MASTER") != "" {
		config, err := a.kube.ToRESTConfig()
		if err != nil {
			return nil, live.KubeconfigError(err)
		}
		return config, nil
	}
	// kubectl would now try localhost:8080.
	config, err := rest.InClusterConfig()
	if err != nil {
		return nil, errNoInput
	}
	config.Impersonate = rest.ImpersonationConfig{UserName: *a.kube.Impersonate, Groups: *a.kube.ImpersonateGroup}
	config.Timeout, err = clientcmd.ParseTimeout(*a.kube.Timeout)
	return config, err
}

// homeNamespace is where a Secret lies that is named without its namespace.
func (a *app) homeNamespace() string {
	if a.fromFiles() {
		return cmp.Or(*a.kube.Namespace, a.defaultNamespace)
	}
	namespace, _, _ := a.kube.ToRawKubeConfigLoader().Namespace() // A broken kubeconfig is reported on connecting.
	return cmp.Or(*a.kube.Namespace, namespace, "default")
}

func (a *app) selection() *load.Selection {
	files := a.files
	files.Fetcher = a.fetcher(false)
	return &load.Selection{Files: files, Dir: a.dir, Targets: a.settings.Targets, Target: a.target}
}

// inventoryOnly collects what a question needs, and withContent also runs the rules on content.
func (a *app) inventoryOnly() collect.Options {
	return collect.Options{DefaultNamespace: a.defaultNamespace, Addons: a.settings.Addons, OwnerAnnotation: a.settings.Owners.Annotation}
}

func (a *app) withContent() collect.Options {
	options := a.inventoryOnly()
	options.Engine = a.engine
	options.FindCopies = a.fromFiles() || a.readValues
	return options
}

func (a *app) readCluster(ctx context.Context, need load.Need, options collect.Options) (*model.Model, error) {
	cluster, err := a.connect()
	if err != nil {
		return nil, err
	}
	return cluster.Read(ctx, need, options)
}

// readOne reads the input of a command that looks at one cluster.
func (a *app) readOne(ctx context.Context, need load.Need, options collect.Options) (*model.Model, error) {
	if a.fromFiles() {
		return a.withIdentities(a.selection().One(ctx, options))
	}
	return a.withIdentities(a.readCluster(ctx, need, options))
}

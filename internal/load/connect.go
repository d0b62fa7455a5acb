package load

import (
	"cmp"
	"context"
	"errors"

	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model"
	"secret-audit/internal/source/live"
)

var errNoInput = errors.New(`there is no cluster in your kubeconfig, and no files were named. Audit either one:
  kubectl secret-audit --kubeconfig FILE    a live cluster
  kubectl secret-audit -f FOLDER            manifests, kustomizations and charts`)

// readLive lists the cluster of the current context. It gives no cluster where that fails and the plan can do without.
func (l *loader) readLive(ctx context.Context) ([]model.Comparison, error) {
	m, err := l.listCurrent(ctx)
	switch {
	case err == nil:
		return []model.Comparison{{Head: m}}, nil
	case !l.plan.ClusterOptional || ctx.Err() != nil:
		return nil, err
	case !errors.Is(err, errNoInput):
		l.input.Notes = append(l.input.Notes, "The answer is from the log alone, since the cluster could not be read: "+err.Error())
	}
	return nil, nil
}

func (l *loader) listCurrent(ctx context.Context) (*model.Model, error) {
	cluster, err := l.connect()
	if err != nil {
		return nil, err
	}
	if l.plan.Caller {
		if l.input.Caller, err = cluster.Client.WhoAmI(ctx); err != nil {
			return nil, err
		}
	}
	var lists ListPlan
	if l.plan.Lists != nil {
		lists = l.plan.Lists(l.input)
	}
	m, err := cluster.Read(ctx, lists, l.collectOptions())
	switch {
	case err != nil:
		return nil, err
	case l.plan.Caller:
		// The server tells even those who may list nothing what their own rights are.
		return m, cluster.addOwnRules(ctx, m, ident.User(l.input.Caller.Username), lists.Secrets)
	}
	return m, requireObjects(m)
}

// Server connects to the live cluster, and lists nothing.
func (r *Request) Server() (*live.Client, error) {
	cluster, err := r.connect()
	if errors.Is(err, errNoInput) {
		return nil, errors.New("this command asks a live API server, and there is no cluster in your kubeconfig: add --kubeconfig FILE")
	}
	if err != nil {
		return nil, err
	}
	return cluster.Client, nil
}

// connect opens the cluster that kubectl's flags choose.
func (r *Request) connect() (*liveSource, error) {
	raw, err := r.Kube.ToRawKubeConfigLoader().RawConfig()
	if err != nil {
		return nil, live.KubeconfigError(err)
	}
	name := cmp.Or(*r.Kube.Context, raw.CurrentContext, *r.Kube.ClusterName)
	config, err := r.restConfig(name)
	if err != nil {
		return nil, err
	}
	return r.clusterAt(config, cmp.Or(name, "the cluster"), r.HomeNamespace())
}

func (r *Request) restConfig(contextName string) (*rest.Config, error) {
	if contextName != "" || *r.Kube.APIServer != "" || r.Getenv("KUBERNETES_MASTER") != "" {
		config, err := r.Kube.ToRESTConfig()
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
	config.Impersonate = rest.ImpersonationConfig{UserName: *r.Kube.Impersonate, Groups: *r.Kube.ImpersonateGroup}
	config.Timeout, err = clientcmd.ParseTimeout(*r.Kube.Timeout)
	return config, err
}

// connectTo opens one context of a fleet, with those of kubectl's flags that hold for every cluster.
func (r *Request) connectTo(contextName string) (*liveSource, error) {
	kube := genericclioptions.NewConfigFlags(true)
	kube.Context = &contextName
	kube.KubeConfig = r.Kube.KubeConfig
	kube.Impersonate = r.Kube.Impersonate
	kube.ImpersonateGroup = r.Kube.ImpersonateGroup
	kube.Timeout = r.Kube.Timeout
	config, err := kube.ToRESTConfig()
	if err != nil {
		return nil, live.KubeconfigError(err)
	}
	namespace, _, _ := kube.ToRawKubeConfigLoader().Namespace() // The kubeconfig has just been read.
	return r.clusterAt(config, contextName, namespace)
}

func (r *Request) clusterAt(config *rest.Config, name, namespace string) (*liveSource, error) {
	client, err := live.Connect(config)
	if err != nil {
		return nil, err
	}
	client.Progress = r.Progress.Objects
	client.Namespace = namespace
	return &liveSource{Client: client, Name: name, Skip: r.Skip, ReadValues: r.ReadValues}, nil
}

// Package testenv runs a real Kubernetes control plane for tests. Every address
// is in the loopback range and admission webhooks are off, so it dials no other host.
package testenv

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// AssetsVariable names the folder that holds etcd, kube-apiserver and the other programs.
const AssetsVariable = "KUBEBUILDER_ASSETS"

// OldAssetsVariable names a folder with the kube-apiserver and kube-controller-manager of the oldest version that is supported.
const OldAssetsVariable = "SECRET_AUDIT_OLD_ASSETS"

// Program is the path of one of those programs.
func Program(name string) string { return filepath.Join(os.Getenv(AssetsVariable), name) }

// Plane is a running control plane.
type Plane struct {
	Dir string
	// Kubeconfig, Config and Client are those of a member of system:masters.
	Kubeconfig string
	Config     *rest.Config
	Client     *kubernetes.Clientset
	// Etcd is the URL of its etcd.
	Etcd string

	// assets, when set, is the folder of another version's servers.
	assets  string
	ports   *ports
	running map[string]*exec.Cmd
}

// Start runs etcd and kube-apiserver, with their files in dir.
func Start(ctx context.Context, dir string, serverFlags ...string) (*Plane, error) {
	return StartFrom(ctx, "", dir, serverFlags...)
}

// StartFrom is Start with the Kubernetes servers of another folder.
func StartFrom(ctx context.Context, assets, dir string, serverFlags ...string) (*Plane, error) {
	claimed, err := claimPorts(ctx)
	if err != nil {
		return nil, err
	}
	p := &Plane{
		Dir:        dir,
		Kubeconfig: filepath.Join(dir, "admin.kubeconfig"),
		Etcd:       "http://127.0.0.1:" + claimed.etcd,
		assets:     assets,
		ports:      claimed,
		running:    map[string]*exec.Cmd{},
	}
	peer := "http://127.0.0.1:" + claimed.peer
	err = errors.Join(p.writeCredentials(), p.run(ctx, "etcd", "--data-dir=etcd", "--unsafe-no-fsync", "--quota-backend-bytes=8000000000",
		"--listen-client-urls="+p.Etcd, "--advertise-client-urls="+p.Etcd,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer))
	if err == nil {
		err = p.RestartServer(ctx, serverFlags...)
	}
	if err != nil {
		p.Stop()
		return nil, err
	}
	return p, nil
}

func (p *Plane) writeCredentials() error {
	serving, servingKey, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	if err != nil {
		return err
	}
	keyPEM, err := keyutil.MakeEllipticPrivateKeyPEM()
	if err != nil {
		return err
	}
	authority, err := selfSigned(keyPEM)
	if err != nil {
		return err
	}
	token := rand.Text()
	p.Config = &rest.Config{
		Host: "https://127.0.0.1:" + p.ports.server, BearerToken: token, QPS: -1,
		TLSClientConfig: rest.TLSClientConfig{CAData: serving}, WarningHandler: rest.NoWarnings{},
	}
	p.Client, err = kubernetes.NewForConfig(p.Config)
	if err != nil {
		return err
	}
	for name, content := range map[string][]byte{
		"serving.crt": serving, "serving.key": servingKey, "ca.key": keyPEM, "ca.crt": authority,
		"tokens.csv": []byte(token + ",admin,admin,system:masters\n"),
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(p.Dir, name), content, 0o600))
	}
	return errors.Join(err, WriteKubeconfig(p.Kubeconfig,
		&api.Cluster{Server: p.Config.Host, CertificateAuthorityData: serving}, &api.AuthInfo{Token: token}))
}

// WriteKubeconfig writes a kubeconfig with one context, named "test".
func WriteKubeconfig(path string, cluster *api.Cluster, user *api.AuthInfo) error {
	return clientcmd.WriteToFile(api.Config{
		CurrentContext: "test",
		Clusters:       map[string]*api.Cluster{"test": cluster},
		AuthInfos:      map[string]*api.AuthInfo{"test": user},
		Contexts:       map[string]*api.Context{"test": {Cluster: "test", AuthInfo: "test"}},
	}, path)
}

// RestartServer starts kube-apiserver anew on the same etcd, and waits until it is ready.
func (p *Plane) RestartServer(ctx context.Context, flags ...string) error {
	p.kill("kube-apiserver")
	err := p.run(ctx, "kube-apiserver", append([]string{
		"--etcd-servers=" + p.Etcd, "--bind-address=127.0.0.1", "--secure-port=" + p.ports.server, "--advertise-address=127.0.0.1",
		"--endpoint-reconciler-type=none", "--service-cluster-ip-range=127.96.0.0/16", "--enable-aggregator-routing",
		"--disable-admission-plugins=MutatingAdmissionWebhook,ValidatingAdmissionWebhook",
		"--enable-admission-plugins=NodeRestriction", "--authorization-mode=Node,RBAC", "--allow-privileged",
		"--tls-cert-file=serving.crt", "--tls-private-key-file=serving.key", "--token-auth-file=tokens.csv", "--client-ca-file=ca.crt",
		"--service-account-issuer=https://kubernetes.default.svc", "--service-account-key-file=ca.key",
		"--service-account-signing-key-file=ca.key",
	}, flags...)...)
	if err != nil {
		return err
	}
	err = Await(ctx, func() error { return p.Client.RESTClient().Get().AbsPath("/readyz").Do(ctx).Error() })
	if err != nil {
		log, _ := os.ReadFile(filepath.Join(p.Dir, "kube-apiserver.log"))
		return fmt.Errorf("kube-apiserver is not ready: %w\n%s", err, log[max(0, len(log)-2000):])
	}
	return nil
}

// StartControllers runs kube-controller-manager, and waits until it has aggregated the roles.
func (p *Plane) StartControllers(ctx context.Context) error {
	err := p.run(ctx, "kube-controller-manager", "--kubeconfig="+p.Kubeconfig, "--secure-port=0", "--leader-elect=false",
		"--service-account-private-key-file=ca.key", "--root-ca-file=serving.crt", "--use-service-account-credentials",
		"--cluster-signing-cert-file=ca.crt", "--cluster-signing-key-file=ca.key", "--kube-api-qps=500", "--kube-api-burst=500",
		// With no kubelet, these would evict the pods that tests place on nodes.
		"--controllers=*,-node-lifecycle-controller,-pod-garbage-collector-controller,-taint-eviction-controller")
	if err != nil {
		return err
	}
	return Await(ctx, func() error { return p.aggregated(ctx) })
}

func (p *Plane) run(ctx context.Context, name string, args ...string) error {
	log, err := os.Create(filepath.Join(p.Dir, name+".log"))
	if err != nil {
		return err
	}
	defer log.Close()
	program := Program(name)
	if p.assets != "" && name != "etcd" {
		program = filepath.Join(p.assets, name)
	}
	cmd := exec.CommandContext(context.WithoutCancel(ctx), program, args...)
	cmd.Dir = p.Dir
	cmd.Stdout = log
	cmd.Stderr = log
	if err := cmd.Start(); err != nil {
		return err
	}
	p.running[name] = cmd
	return nil
}

func (p *Plane) kill(name string) {
	if cmd := p.running[name]; cmd != nil {
		_ = cmd.Process.Kill() // It may have ended by itself.
		_ = cmd.Wait()
		delete(p.running, name)
	}
}

// Stop ends the programs that the plane started, and frees its ports.
func (p *Plane) Stop() {
	for name := range p.running {
		p.kill(name)
	}
	p.ports.release()
}

// Await calls try until it succeeds, for at most two minutes.
func Await(ctx context.Context, try func() error) error {
	deadline := time.Now().Add(2 * time.Minute)
	for {
		err := try()
		if err == nil || ctx.Err() != nil || time.Now().After(deadline) {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
}

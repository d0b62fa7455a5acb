package extract

import (
	"cmp"
	"strings"

	"secret-audit/internal/ident"
	"secret-audit/internal/inventory"
	"secret-audit/internal/kinds"
	"secret-audit/internal/kube"
)

type linker struct {
	from  inventory.Entry
	links []inventory.Link
}

func (l *linker) add(how, name string) {
	secret := ident.Scope{Namespace: l.from.ID.Namespace, Name: name}
	if ns, rest, found := strings.Cut(name, "/"); found {
		secret = ident.Scope{Namespace: ns, Name: rest}
	}
	if secret.Name != "" {
		l.links = append(l.links, inventory.Link{Entry: l.from, Secret: secret, How: how})
	}
}

func accountLinks(o *kube.Object, e inventory.Entry) []inventory.Link {
	l := linker{from: e}
	for _, pull := range o.Account.ImagePullSecrets {
		l.add(inventory.HowPull, pull.Name)
	}
	for _, secret := range o.Account.Secrets {
		l.add(inventory.HowToken, secret.Name)
	}
	return l.links
}

// referrer has the fields by which the kinds in linksOf name a Secret.
type referrer struct {
	Spec struct {
		TLS []struct {
			SecretName string `json:"secretName"`
		} `json:"tls"`
		SecretName    string     `json:"secretName"`
		SecretRef     kube.Named `json:"secretRef"`
		Target        kube.Named `json:"target"`
		SecretObjects []struct {
			SecretName string `json:"secretName"`
		} `json:"secretObjects"`
		Selector struct {
			Secret kube.Named `json:"secret"`
		} `json:"selector"`
		Listeners []struct {
			TLS struct {
				CertificateRefs []inventory.BindingSubject `json:"certificateRefs"`
			} `json:"tls"`
		} `json:"listeners"`
	} `json:"spec"`
}

var linkReaders = map[kinds.Type]func(l *linker, o *kube.Object, r *referrer){
	{Group: "networking.k8s.io", Kind: kinds.Ingress}: func(l *linker, o *kube.Object, r *referrer) {
		for _, tls := range r.Spec.TLS {
			l.add(inventory.HowTLS, tls.SecretName)
		}
		for _, key := range []string{"auth-secret", "auth-tls-secret", "proxy-ssl-secret"} {
			l.add(inventory.HowReference, o.Meta.Annotations["nginx.ingress.kubernetes.io/"+key])
		}
	},
	{Group: "gateway.networking.k8s.io", Kind: "Gateway"}: func(l *linker, o *kube.Object, r *referrer) {
		for _, listener := range r.Spec.Listeners {
			for _, ref := range listener.TLS.CertificateRefs {
				l.add(inventory.HowTLS, cmp.Or(ref.Namespace, o.ID.Namespace)+"/"+ref.Name)
			}
		}
	},
	{Group: "bitnami.com", Kind: "SealedSecret"}: func(l *linker, o *kube.Object, _ *referrer) {
		l.add(inventory.HowProduces, o.ID.Name)
	},
	{Group: "external-secrets.io", Kind: "ExternalSecret"}: func(l *linker, o *kube.Object, r *referrer) {
		l.add(inventory.HowProduces, cmp.Or(r.Spec.Target.Name, o.ID.Name))
	},
	{Group: "external-secrets.io", Kind: "PushSecret"}: func(l *linker, _ *kube.Object, r *referrer) {
		l.add(inventory.HowReference, r.Spec.Selector.Secret.Name)
	},
	{Group: "secrets-store.csi.x-k8s.io", Kind: "SecretProviderClass"}: func(l *linker, _ *kube.Object, r *referrer) {
		for _, synced := range r.Spec.SecretObjects {
			l.add(inventory.HowProduces, synced.SecretName)
		}
	},
	{Group: "cert-manager.io", Kind: "Certificate"}: func(l *linker, _ *kube.Object, r *referrer) {
		l.add(inventory.HowProduces, r.Spec.SecretName)
	},
	{Group: "source.toolkit.fluxcd.io", Kind: "GitRepository"}:  fluxSource,
	{Group: "source.toolkit.fluxcd.io", Kind: "HelmRepository"}: fluxSource,
	{Group: "source.toolkit.fluxcd.io", Kind: "OCIRepository"}:  fluxSource,
}

func fluxSource(l *linker, _ *kube.Object, r *referrer) {
	l.add(inventory.HowReference, r.Spec.SecretRef.Name)
}

// linksOf finds the Secrets that an object of another kind uses or produces.
func linksOf(o *kube.Object, e inventory.Entry) []inventory.Link {
	read, known := linkReaders[o.Type]
	if !known {
		return nil
	}
	fields, err := kube.Fields[referrer](o.Source)
	if err != nil {
		return nil // Its own controller would refuse it, so it neither uses nor produces anything.
	}
	l := linker{from: e}
	read(&l, o, fields)
	return l.links
}

package testenv

import (
	"context"
	"crypto"
	"errors"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

func selfSigned(keyPEM []byte) ([]byte, error) {
	key, err := keyutil.ParsePrivateKeyPEM(keyPEM)
	if err != nil {
		return nil, err
	}
	signer, _ := key.(crypto.Signer)
	authority, err := cert.NewSelfSignedCACert(cert.Config{CommonName: "test-ca"}, signer)
	if err != nil {
		return nil, err
	}
	return cert.EncodeCertificates(authority)
}

// aggregated succeeds once view's rules have reached admin, by way of edit, and the default account exists.
func (p *Plane) aggregated(ctx context.Context) error {
	admin, err := p.Client.RbacV1().ClusterRoles().Get(ctx, "admin", metav1.GetOptions{})
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(admin.Rules, func(r rbacv1.PolicyRule) bool { return slices.Contains(r.Resources, "pods/log") }) {
		return errors.New("the admin role is not aggregated yet")
	}
	_, err = p.Client.CoreV1().ServiceAccounts("default").Get(ctx, "default", metav1.GetOptions{})
	return err
}

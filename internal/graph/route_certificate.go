package graph

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

const (
	certificatesGroup = "certificates.k8s.io"
	clientSigner      = "kubernetes.io/kube-apiserver-client"
)

var (
	certificateRoute = &route{name: api.Certificate, level: indirect}
	requestWriter    = writing(permissionTo("create", certificatesGroup, "certificatesigningrequests").onCluster())
	approveRequests  = permissionTo("update patch", certificatesGroup, "certificatesigningrequests/approval").onCluster()
	approveSigners   = permissionTo("approve", certificatesGroup, "signers").onCluster()
	kubeletSigner    = when(api.SignsKubeletCertificates)
)

// certificate: admission refuses a request for system:masters, and for no other name.
func (b *builder) certificate(who *principal) {
	for _, signer := range who.all(approveSigners) {
		var to *vertex
		var d *detail
		switch signer.name {
		case "", clientSigner, "kubernetes.io/*":
			to = b.everyone("certified", func(s ident.Subject) bool { return s != ident.Masters })
		case clientSigner + "-kubelet":
			to = b.allNodes()
			d = kubeletSigner
		default:
			continue
		}
		for p := range pairs(who.creates(requestWriter.create, requestWriter.patch), who.all(approveRequests)) {
			if _, same := narrower(p.a.name, p.b.name); same {
				who.addTogether(certificateRoute, []right{p.a, p.b, signer}, to, d)
			}
		}
	}
}

var (
	nodeCertificateRoute = &route{name: api.Certificate, variant: api.NodeCertificate, level: indirect}
	autoApproval         = permissionTo("create", certificatesGroup, "certificatesigningrequests/nodeclient").onCluster()
)

// nodeCertificate: the controller manager approves a kubelet's request, for any node's name, if its sender has this subresource.
func (b *builder) nodeCertificate(who *principal) {
	// Its access review has no name, and whoever may do anything needs no certificate.
	approved := slices.DeleteFunc(who.all(autoApproval), func(r right) bool { return r.name != "" || r.grant.role.AllowsEverything() })
	if len(approved) == 0 {
		return
	}
	for p := range pairs(who.creates(requestWriter.create, requestWriter.patch), approved) {
		who.addTogether(nodeCertificateRoute, []right{p.a, p.b}, b.allNodes(), nil)
	}
}

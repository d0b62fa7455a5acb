package graph

import "secret-audit/internal/ident"

const (
	certificatesGroup = "certificates.k8s.io"
	clientSigner      = "kubernetes.io/kube-apiserver-client"
)

var (
	certificateRoute = &route{name: "certificate", level: indirect, becomes: "signs in as", action: func(*stepParts) string {
		return "requests and approves a client certificate"
	}}
	requestWriter   = writing(wanting("create", certificatesGroup, "certificatesigningrequests", "CertificateSigningRequest").onCluster())
	approveRequests = wanting("update patch", certificatesGroup, "certificatesigningrequests/approval", "approval").onCluster()
	approveSigners  = wanting("approve", certificatesGroup, "signers", "signer").onCluster()
	kubeletSigner   = when("the cluster signs kubelet client certificates")
)

// certificate: admission refuses a request for system:masters, and for no other name.
func (b *builder) certificate(h *holder) {
	for _, signer := range h.all(approveSigners) {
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
		for p := range pairs(h.creates(requestWriter.create, requestWriter.patch), h.all(approveRequests)) {
			if _, same := narrower(p.a.name, p.b.name); same {
				h.addJoint(certificateRoute, []right{p.a, p.b, signer}, to, d)
			}
		}
	}
}

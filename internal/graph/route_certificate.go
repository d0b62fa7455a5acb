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

// Whoever may create CertificateSigningRequests, update their approval and `approve` the signer `kubernetes.io/kube-apiserver-client`
// becomes any user or group but `system:masters`. The signer `kubernetes.io/kube-apiserver-client-kubelet` gives any node, if
// the cluster runs it.
//
// To close it, name the signer, and keep requesting apart from approving.
var certificate = &Route{
	Name:    api.Certificate,
	Level:   indirect,
	Phrases: Phrases{Action: "requests and approves a client certificate", Becomes: "signs in as"},
	Log: &LogAction{
		Name:     "certificate-request",
		Requests: []*permission{requestWriter.create.withVerbs(writeVerbs), approveRequests.withVerbs(writeVerbs)},
	},
	IdentityEdges: addCertificateEdges,
}

var (
	requestWriter   = writing(permissionTo("create", certificatesGroup, "certificatesigningrequests").onCluster())
	approveRequests = permissionTo("update patch", certificatesGroup, "certificatesigningrequests/approval").onCluster()
	approveSigners  = permissionTo("approve", certificatesGroup, "signers").onCluster()
	kubeletSigner   = when("the cluster signs kubelet client certificates")
)

// addCertificateEdges leaves out system:masters, which is the one name that admission refuses in a request.
func addCertificateEdges(b *builder, route *Route, who *principal) {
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
		for p := range pairs(who.creates(requestWriter), who.all(approveRequests)) {
			if _, same := narrower(p.a.name, p.b.name); same {
				who.addTogether(route, []right{p.a, p.b, signer}, to, d)
			}
		}
	}
}

// The controller manager approves a kubelet's request, for any node's name, if its sender has `create` on
// `certificatesigningrequests/nodeclient`. kubeadm gives that to the holders of its bootstrap tokens. `selfnodeclient` only renews.
//
// To close it, delete bootstrap tokens once the nodes have joined.
var nodeCertificate = &Route{
	Name:          api.Certificate,
	Level:         indirect,
	Phrases:       Phrases{Action: "requests a node's certificate, which the cluster approves by itself", Becomes: "signs in as"},
	IdentityEdges: addNodeCertificateEdges,
}

var autoApproval = permissionTo("create", certificatesGroup, "certificatesigningrequests/nodeclient").onCluster()

func addNodeCertificateEdges(b *builder, route *Route, who *principal) {
	// The controller's access review has no name, and whoever may do anything needs no certificate.
	approved := slices.DeleteFunc(who.all(autoApproval), func(r right) bool { return r.name != "" || r.grant.role.AllowsEverything() })
	if len(approved) == 0 {
		return
	}
	for p := range pairs(who.creates(requestWriter), approved) {
		who.addTogether(route, []right{p.a, p.b}, b.allNodes(), nil)
	}
}

package synth

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"time"
)

// AuditLog writes the native log of a Cluster, at the level Metadata. Most of it is leases and lists, as in a real one,
// and pods' names are always new.
func AuditLog(w io.Writer, namespaces, lines int) error {
	const event = `{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"Metadata","auditID":"%016x-%016x","stage":"ResponseComplete",` +
		`"requestURI":"/api/v1/namespaces/%[3]s/%[4]s/%[5]s?timeout=5s","verb":"%[6]s","user":{"username":"system:serviceaccount:%[3]s:shop",` +
		`"uid":"4f1c9c1e-0d5b-4a52-9a0e-6f4d1f3b7c11","groups":["system:serviceaccounts","system:serviceaccounts:%[3]s","system:authenticated"],` +
		`"extra":{"authentication.kubernetes.io/credential-id":["JTI=%[3]s-%[7]d"],"authentication.kubernetes.io/pod-name":["shop-%[7]d"]}},` +
		`"sourceIPs":["192.0.2.7"],"userAgent":"shop/v1.4.2 (linux/amd64) kubernetes/$Format",` +
		`"objectRef":{"resource":"%[4]s","namespace":"%[3]s","name":"%[5]s","apiVersion":"v1"},"responseStatus":{"metadata":{},"code":200},` +
		`"requestReceivedTimestamp":"%[8]s","stageTimestamp":"%[8]s","annotations":{"authorization.k8s.io/decision":"allow",` +
		`"authorization.k8s.io/reason":"RBAC: allowed by RoleBinding \"shop/%[3]s\" of Role \"shop\" to ServiceAccount \"shop/%[3]s\""}}` + "\n"
	random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // It is seeded on purpose.
	out := bufio.NewWriter(w)
	at := time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)
	for range lines {
		at = at.Add(50 * time.Millisecond)
		resource, name, verb := "leases", "shop", "update"
		switch random.IntN(10) {
		case 0:
			resource, name, verb = "secrets", "shop-env", "get"
		case 1, 2:
			resource, name, verb = "configmaps", "", "list"
		case 3, 4:
			resource, name, verb = "pods", fmt.Sprint("job-", random.Uint32()), "get"
		}
		_, err := fmt.Fprintf(out, event, random.Uint64(), random.Uint64(), Namespace(random.IntN(namespaces)), resource, name, verb,
			at.Unix()/3600, at.Format("2006-01-02T15:04:05.000000Z"))
		if err != nil {
			return err
		}
	}
	return out.Flush()
}

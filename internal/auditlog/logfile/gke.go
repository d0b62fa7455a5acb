package logfile

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/valyala/fastjson"

	"secret-audit/internal/auditlog"
	"secret-audit/internal/model/rbac"
)

// gke reads an entry of Cloud Logging, which holds no native event and names no groups.
func (d *decoder) gke(v *fastjson.Value) *auditlog.Event {
	payload := v.Get("protoPayload")
	e := &auditlog.Event{
		ID:           cmp.Or(text(v, "operation", "id"), text(v, "insertId")),
		Logged:       timeAt(v, "timestamp"),
		Cluster:      text(v, "resource", "labels", "cluster_name"),
		Caller:       auditlog.User{Name: text(payload, "authenticationInfo", "principalEmail")},
		Impersonated: auditlog.User{Name: text(payload, "authenticationInfo", "authoritySelector")},
		Request:      gkeRequest(text(payload, "methodName"), text(payload, "resourceName")),
	}
	e.Origin.Address = addressOf(payload.GetStringBytes("requestMetadata", "callerIp"))
	e.Origin.Client = clientOf(payload.GetStringBytes("requestMetadata", "callerSuppliedUserAgent"))
	e.Outcome = outcomeOf(d.annotate(e, v.Get("labels")), httpStatus(payload.GetInt("status", "code")))
	return e
}

// httpStatus is as much of a gRPC code as an outcome depends on.
func httpStatus(code int) int {
	const ok, permissionDenied, unauthenticated = 0, 7, 16
	switch code {
	case ok:
		return http.StatusOK
	case permissionDenied, unauthenticated:
		return http.StatusForbidden
	}
	return http.StatusInternalServerError
}

// gkeRequest reads a method such as io.k8s.core.v1.pods.exec.create, and GROUP/VERSION[/namespaces/NS]/RESOURCE[/NAME[/SUBRESOURCE]].
func gkeRequest(method, resourceName string) rbac.Request {
	r := rbac.Request{Verb: method[strings.LastIndexByte(method, '.')+1:]}
	parts := strings.Split(resourceName, "/")
	if len(parts) < 3 || !strings.Contains(method, "."+parts[1]+".") {
		return r // A path, such as apis/apps/v1.
	}
	if parts[0] != "core" {
		r.Group = parts[0]
	}
	parts = parts[2:]
	if parts[0] == "namespaces" && len(parts) > 1 {
		r.Namespace = parts[1]
		if len(parts) > 2 && parts[2] != "status" && parts[2] != "finalize" {
			parts = parts[2:]
		}
	}
	r.Resource = parts[0]
	if len(parts) > 1 {
		r.Name = parts[1]
	}
	if len(parts) > 2 {
		r.Resource += "/" + parts[2]
	}
	return r
}

package logfile

import (
	"regexp"
	"strconv"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/model/kinds"
)

// rbacReason matches `RBAC: allowed by RoleBinding "devs/shop" of ClusterRole "edit" to Group "devs"`.
var rbacReason = regexp.MustCompile(`^RBAC: allowed by (RoleBinding|ClusterRoleBinding) ("(?:[^"\\]|\\.)*") of `)

// grant remembers the reasons that it has read, since a log repeats a few of them without end.
func (d *decoder) grant(reason []byte) auditlog.AllowReason {
	const mostRemembered, longestRemembered = 10_000, 1000
	grant, known := d.grants[string(reason)]
	if known {
		return grant
	}
	grant = grantOf(valid(reason))
	if len(d.grants) == mostRemembered {
		clear(d.grants)
	}
	if len(reason) <= longestRemembered {
		d.grants[string(reason)] = grant
	}
	return grant
}

// grantOf keeps none of a reason's text but a binding's name. A webhook may put anything there.
func grantOf(reason string) auditlog.AllowReason {
	if match := rbacReason.FindStringSubmatch(reason); match != nil {
		binding := ident.Object{Kind: match[1]}
		binding.Name, _ = strconv.Unquote(match[2]) // The server wrote it with %q.
		if binding.Kind == kinds.RoleBinding {
			binding.Name, binding.Namespace, _ = strings.Cut(binding.Name, "/")
		}
		return auditlog.AllowReason{Authorizer: auditlog.RBAC, Binding: binding}
	}
	switch {
	case reason == "":
		return auditlog.AllowReason{}
	case strings.HasPrefix(reason, "EKS Access Policy"):
		return auditlog.AllowReason{Authorizer: auditlog.EKSAccessPolicy}
	case strings.HasPrefix(reason, "access granted by IAM"):
		return auditlog.AllowReason{Authorizer: auditlog.GoogleIAM}
	case strings.HasPrefix(reason, "Access allowed by Azure RBAC"):
		return auditlog.AllowReason{Authorizer: auditlog.AzureRBAC}
	}
	return auditlog.AllowReason{Authorizer: auditlog.OtherAuthorizer}
}

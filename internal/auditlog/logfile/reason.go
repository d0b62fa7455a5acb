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
func (d *decoder) grant(reason []byte) auditlog.Grant {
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
func grantOf(reason string) auditlog.Grant {
	if match := rbacReason.FindStringSubmatch(reason); match != nil {
		binding := ident.Object{Kind: match[1]}
		binding.Name, _ = strconv.Unquote(match[2]) // The server wrote it with %q.
		if binding.Kind == kinds.RoleBinding {
			binding.Name, binding.Namespace, _ = strings.Cut(binding.Name, "/")
		}
		return auditlog.Grant{Authorizer: auditlog.RBAC, Binding: binding}
	}
	switch {
	case reason == "":
		return auditlog.Grant{}
	case strings.HasPrefix(reason, "EKS Access Policy"):
		return auditlog.Grant{Authorizer: auditlog.EKSAccessPolicy}
	case strings.HasPrefix(reason, "access granted by IAM"):
		return auditlog.Grant{Authorizer: auditlog.GoogleIAM}
	case strings.HasPrefix(reason, "Access allowed by Azure RBAC"):
		return auditlog.Grant{Authorizer: auditlog.AzureRBAC}
	}
	return auditlog.Grant{Authorizer: auditlog.OtherAuthorizer}
}

package live

import (
	"path"
	"strings"

	"secret-audit/internal/model"
	"secret-audit/internal/model/kinds"
)

// Kind is a kind that the audit lists.
type Kind struct {
	kinds.Type
	Version    string
	Resource   string
	Namespaced bool
	// Selector, when set, is a field selector. The kind then does not count as listed in full.
	Selector string
	// Optional is set for a kind that an audit can do without. A failed list of it is a tolerated gap.
	Optional bool
	// Most, when set, is the number of objects after which a list stops, and is a gap.
	Most int

	form form
}

// form is the Accept header that a list is asked for with.
type form string

const (
	whole        form = "application/json"
	metadataOnly form = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json"
	// Workloads are most of a cluster, and protobuf costs the server less than JSON does.
	compact form = "application/vnd.kubernetes.protobuf,application/json"
	// A Table has each Secret's metadata and type, and none of its data.
	table form = "application/json;as=Table;g=meta.k8s.io;v=v1"
)

// A busy cluster has more Events than all other objects together, and no cache to list them from.
const mostEvents = 20_000

func builtin(wanted func(*kinds.Row) bool) []Kind {
	var found []Kind
	for row := range kinds.Rows() {
		if row.Version == "" || !wanted(row) {
			continue
		}
		k := Kind{Type: row.Type, Version: row.Version, Resource: row.Resource, Namespaced: !row.ClusterScoped, Optional: row.Optional, form: whole}
		switch {
		case row.Kind == kinds.Event:
			k.form = compact
			k.Most = mostEvents
		case row.HasPods(), row.Record:
			k.form = compact
		case row.Body == "" && len(row.Secrets) == 0:
			k.form = metadataOnly
		}
		found = append(found, k)
	}
	return found
}

func onlyRefers(row *kinds.Row) bool { return row.Body == "" && len(row.Secrets) > 0 }

func named(kind string) Kind {
	return builtin(func(row *kinds.Row) bool { return row.Kind == kind })[0]
}

// The built-in kinds, in the groups by which callers choose them.
var (
	// Identities is what the graph needs beside workloads and Secrets.
	Identities = builtin(func(row *kinds.Row) bool {
		return !row.HasPods() && row.Body != kinds.DataBody && !onlyRefers(row) && !row.Record
	})
	Workloads = builtin((*kinds.Row).HasPods)
	// Records are read only for the credentials in them.
	Records = builtin(func(row *kinds.Row) bool { return row.Record })
	// Referrers name Secrets, and give no route.
	Referrers  = builtin(onlyRefers)
	Namespaces = named(kinds.Namespace)
	ConfigMaps = named(kinds.ConfigMap)
	// SecretValues lists Secrets whole, and Secrets without their data.
	SecretValues = named(kinds.Secret)
	Secrets      = SecretValues.as(table)
)

// Skippable lists the resources that the graph can do without.
var Skippable = []string{
	Secrets.Resource, ConfigMaps.Resource, named(kinds.Ingress).Resource,
	named(kinds.Event).Resource, named(kinds.ControllerRevision).Resource, model.CustomResources,
}

func (k Kind) as(f form) Kind {
	k.form = f
	return k
}

// Where narrows a kind by a field selector.
func (k Kind) Where(selector string) Kind {
	k.Selector = selector
	return k
}

func (k Kind) apiVersion() string { return path.Join(k.Group, k.Version) }

// Path is where the kind is listed, in a namespace or, when that is empty, in all.
func (k Kind) Path(namespace string) string {
	root := "/apis"
	if k.Group == "" {
		root = "/api"
	}
	if namespace == "" {
		return path.Join(root, k.apiVersion(), k.Resource)
	}
	return path.Join(root, k.apiVersion(), "namespaces", namespace, k.Resource)
}

// Qualified is the resource as a role would name it in kubectl's notation.
func (k Kind) Qualified() string { return strings.TrimSuffix(k.Resource+"."+k.Group, ".") }

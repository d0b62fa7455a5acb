package gitops

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
)

// One folder often holds the root Application of each environment, and each is applied to its own cluster by hand.
// The only sign is that they deploy the same objects. This file follows each such deployer by itself.

// Alternative gives some objects with all that they would deploy, to any destination. They may name what the queue
// holds, and the queue keeps nothing of them. Call it after Deliver.
func (q *Queue) Alternative(ctx context.Context, objects []source.Object) *source.Batch {
	all := &source.Batch{}
	for _, s := range q.followApart(ctx, objects) {
		s.To(all)
	}
	return all
}

// followApart gives the scope of the objects themselves, and then one for each other destination.
func (q *Queue) followApart(ctx context.Context, objects []source.Object) []*scope {
	const entry = "\x00alternative" // No folder has that name.
	known := len(q.scopes)
	q.Add(ctx, entry, &source.Batch{Objects: objects})
	q.Drain(ctx, All)
	q.runChecks()
	made := slices.Clone(q.scopes[known:])
	q.scopes = q.scopes[:known]
	return made
}

// claimAll notes what a deployer deploys. It leaves out the kinds that the deployers of one cluster often share, such as Namespaces and CRDs.
func (s *scope) claimAll(rendered *source.Batch, by *Object) {
	for _, raw := range rendered.Objects {
		grants := slices.Contains([]string{kinds.Role, kinds.ClusterRole, kinds.RoleBinding, kinds.ClusterRoleBinding, kinds.ServiceAccount}, raw.Kind)
		if !s.queue.deploys(raw) && !grants && !kinds.HasPods(raw.Kind) {
			continue
		}
		fields, _ := fieldsOf(raw)
		object := Reference{Kind: raw.Kind, Namespace: cmp.Or(fields.Metadata.Namespace, raw.Origin.Namespace), Name: fields.Metadata.Name}
		if object.Name != "" && object != by.Reference {
			s.claims[object] = append(s.claims[object], by)
		}
	}
}

// namesakes groups a scope's deployers by name.
func (s *scope) namesakes() [][]*Object {
	byName := map[Reference][]*Object{}
	for _, raw := range s.Objects {
		if !s.queue.deploys(raw) {
			continue
		}
		if o := parse(raw, s); o != nil {
			byName[o.Reference] = append(byName[o.Reference], o)
		}
	}
	return slices.Collect(maps.Values(byName))
}

func (q *Queue) deploys(raw source.Object) bool {
	return q.Deployers.kinds[kinds.TypeOf(raw.APIVersion, raw.Kind)].Role != Support
}

// DeliverEnvironments finds the deployers that share their name, or a deployed object, with another in their scope, and
// hands on what each one deploys as a cluster of its own. It skips clusters that are told apart already. Call it after Deliver.
func (q *Queue) DeliverEnvironments(ctx context.Context, sinkOf func(source.Cluster) source.Sink) {
	rivals := map[string]*Object{}
	for _, s := range q.scopes {
		if s.destination != "" || slices.ContainsFunc(q.scopes, s.isOtherCluster) {
			continue
		}
		for _, claimants := range slices.AppendSeq(s.namesakes(), maps.Values(s.claims)) {
			named := map[string]*Object{}
			for _, o := range claimants {
				named[o.String()+" in "+o.At().File] = o
			}
			if len(named) > 1 {
				maps.Copy(rivals, named)
			}
		}
	}
	for _, name := range sets.List(sets.KeySet(rivals)) {
		rival := rivals[name]
		raw := source.Object{APIVersion: rival.apiVersion, Kind: rival.Kind, JSON: rival.JSON, Origin: rival.Origin}
		sink := sinkOf(source.Cluster{Name: name, IsCopy: true})
		for _, o := range q.followApart(ctx, []source.Object{raw})[0].Objects {
			sink.Object(o)
		}
	}
}

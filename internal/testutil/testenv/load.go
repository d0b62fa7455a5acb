package testenv

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"path"
	"slices"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"

	"secret-audit/internal/testutil/synth"
)

// Load creates objects, many at a time. Namespaces and accounts must come before what needs them.
func (p *Plane) Load(ctx context.Context, objects iter.Seq[synth.Object]) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for o := range objects {
		text, resource, err := synth.Encode(o)
		if err != nil {
			return err
		}
		root := "/api/v1"
		if version := o.GetObjectKind().GroupVersionKind().GroupVersion(); version.Group != "" {
			root = path.Join("/apis", version.String())
		}
		if o.GetNamespace() != "" {
			root = path.Join(root, "namespaces", o.GetNamespace())
		}
		create := func() error {
			if err := p.Client.RESTClient().Post().AbsPath(root, resource).SetHeader("Content-Type", "application/json").Body(text).Do(ctx).Error(); err != nil {
				return fmt.Errorf("%s %s: %w", resource, o.GetName(), err)
			}
			return nil
		}
		switch o.(type) {
		case *corev1.Namespace, *corev1.ServiceAccount:
			err = create()
		default:
			group.Go(create)
		}
		if err != nil {
			return cmp.Or(group.Wait(), err)
		}
	}
	return group.Wait()
}

// Settle waits until the authorizer has seen all the RBAC written so far. It can be called once.
func (p *Plane) Settle(ctx context.Context) error {
	const name = "settled"
	last := slices.Concat(
		synth.Grant("", name, synth.Rule("list", "", "nodes"), synth.User(name)),
		synth.Grant("default", name, synth.Rule("list", "", "services"), synth.User(name)))
	if err := Await(ctx, func() error { return p.Client.RESTClient().Get().AbsPath("/api/v1/namespaces/default").Do(ctx).Error() }); err != nil {
		return err
	}
	err := p.Load(ctx, slices.Values(last))
	for _, list := range []string{"/api/v1/nodes", "/api/v1/namespaces/default/services"} {
		if err == nil {
			err = Await(ctx, func() error {
				return p.Client.RESTClient().Get().AbsPath(list).SetHeader("Impersonate-User", name).Do(ctx).Error()
			})
		}
	}
	return err
}

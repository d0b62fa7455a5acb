package testenv

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"secret-audit/internal/model/kinds"
)

const definitionKind = "CustomResourceDefinition"

// Restore writes manifests, or a dump of another cluster, to the plane. Each custom kind gets a definition with
// no schema, so no add-on is needed and nothing is pruned. No controller may run: owners get new UIDs.
func (p *Plane) Restore(ctx context.Context, objects []Object) error {
	client, err := dynamic.NewForConfig(p.Config)
	if err != nil {
		return err
	}
	r := restorer{client: client, custom: customKinds(objects)}
	// Admission looks up a pod's namespace and account, and a token Secret names its account's UID.
	first := map[string]int{kinds.Namespace: 1, kinds.ServiceAccount: 2}
	const last = 3
	var stages [last + 1][]Object
	for _, kind := range r.custom {
		stages[0] = append(stages[0], kind.definition())
	}
	for _, o := range objects {
		if o.GetKind() != definitionKind {
			stage := cmp.Or(first[o.GetKind()], last)
			stages[stage] = append(stages[stage], o)
		}
	}
	for _, stage := range stages {
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(8)
		for _, o := range stage {
			group.Go(func() error {
				if err := r.write(ctx, o.DeepCopy()); err != nil {
					return fmt.Errorf("%s %s/%s: %w", o.GetKind(), o.GetNamespace(), o.GetName(), err)
				}
				return nil
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	if err := r.awaitKinds(ctx, p); err != nil {
		return err
	}
	return r.awaitSchemas(ctx, p)
}

type restorer struct {
	client dynamic.Interface
	custom map[kinds.Type]customKind
}

// customKind is what a definition says of its stored version.
type customKind struct {
	schema.GroupVersionResource
	kind, scope string
	// schema is nil where the objects have no definition, and any field is then kept.
	schema any
}

// customKinds takes each kind from its definition among the objects, or else from one of its objects.
func customKinds(objects []Object) map[kinds.Type]customKind {
	defined, guessed := map[kinds.Type]customKind{}, map[kinds.Type]customKind{}
	for _, o := range objects {
		t := kinds.TypeOf(o.GetAPIVersion(), o.GetKind())
		switch {
		case t.Kind == definitionKind:
			kind := definedBy(o)
			defined[kinds.Type{Group: kind.Group, Kind: kind.kind}] = kind
		case !t.Builtin():
			kind := customKind{GroupVersionResource: o.GroupVersionKind().GroupVersion().WithResource(t.GuessResource()), kind: t.Kind, scope: "Namespaced"}
			if o.GetNamespace() == "" {
				kind.scope = "Cluster"
			}
			guessed[t] = kind
		}
	}
	maps.Copy(guessed, defined)
	return guessed
}

func definedBy(definition Object) customKind {
	text := func(from any, path ...string) string {
		fields, _ := from.(map[string]any)
		value, _, _ := unstructured.NestedString(fields, path...)
		return value
	}
	spec := definition.Object["spec"]
	kind := customKind{kind: text(spec, "names", "kind"), scope: text(spec, "scope")}
	kind.Group = text(spec, "group")
	kind.Resource = text(spec, "names", "plural")
	versions, _, _ := unstructured.NestedSlice(definition.Object, "spec", "versions")
	for _, version := range versions {
		if fields, _ := version.(map[string]any); fields["storage"] == true {
			kind.Version = text(version, "name")
			kind.schema = fields["schema"]
		}
	}
	return kind
}

func (k customKind) definition() Object {
	type fields = map[string]any
	if k.schema == nil {
		k.schema = fields{"openAPIV3Schema": fields{"type": "object", "x-kubernetes-preserve-unknown-fields": true}}
	}
	return Object{Object: fields{
		"apiVersion": "apiextensions.k8s.io/v1",
		"kind":       definitionKind,
		"metadata": fields{
			"name": k.GroupResource().String(),
			// Groups under k8s.io are refused without it.
			"annotations": fields{"api-approved.kubernetes.io": "unapproved, for tests"},
		},
		"spec": fields{
			"group": k.Group,
			"scope": k.scope,
			"names": fields{"kind": k.kind, "plural": k.Resource},
			"versions": []any{fields{
				"name": k.Version, "served": true, "storage": true,
				"schema": k.schema,
			}},
		},
	}}
}

func (r restorer) resourceOf(o *Object) dynamic.ResourceInterface {
	t := kinds.TypeOf(o.GetAPIVersion(), o.GetKind())
	resource := cmp.Or(r.custom[t].Resource, t.GuessResource())
	return r.client.Resource(o.GroupVersionKind().GroupVersion().WithResource(resource)).Namespace(o.GetNamespace())
}

// write creates an object, or replaces one that the server has made by itself.
func (r restorer) write(ctx context.Context, o *Object) error {
	if err := r.forgetOldServer(ctx, o); err != nil {
		return err
	}
	resource := r.resourceOf(o)
	var failure error
	// A new definition is served a moment later.
	err := Await(ctx, func() error {
		_, failure = resource.Create(ctx, o, metav1.CreateOptions{})
		if apierrors.IsNotFound(failure) {
			return failure
		}
		return nil
	})
	if apierrors.IsAlreadyExists(failure) {
		_, failure = resource.Update(ctx, o, metav1.UpdateOptions{})
	}
	if failure == nil && o.GetKind() == kinds.Pod && o.Object["status"] != nil {
		_, failure = resource.UpdateStatus(ctx, o, metav1.UpdateOptions{})
	}
	return cmp.Or(err, failure)
}

// forgetOldServer takes from an object what only the server that it was dumped from would accept.
func (r restorer) forgetOldServer(ctx context.Context, o *Object) error {
	for _, field := range []string{"uid", "resourceVersion", "creationTimestamp", "generation", "managedFields"} {
		unstructured.RemoveNestedField(o.Object, "metadata", field)
	}
	if o.GetKind() == kinds.Job && o.GetAPIVersion() == "batch/v1" {
		// Its selector holds its old UID.
		return unstructured.SetNestedField(o.Object, o.Object["status"] != nil, "spec", "manualSelector")
	}
	annotations := o.GetAnnotations()
	if annotations[corev1.ServiceAccountUIDKey] == "" {
		return nil
	}
	accounts := r.client.Resource(corev1.SchemeGroupVersion.WithResource("serviceaccounts")).Namespace(o.GetNamespace())
	account, err := accounts.Get(ctx, annotations[corev1.ServiceAccountNameKey], metav1.GetOptions{})
	if err != nil {
		return err
	}
	annotations[corev1.ServiceAccountUIDKey] = string(account.GetUID())
	o.SetAnnotations(annotations)
	return nil
}

// awaitKinds waits until discovery shows every custom kind.
func (r restorer) awaitKinds(ctx context.Context, p *Plane) error {
	return Await(ctx, func() error {
		lists, err := p.Client.ServerPreferredResourcesWithContext(ctx)
		if err != nil {
			return err
		}
		awaited := maps.Clone(r.custom)
		for _, list := range lists {
			for _, resource := range list.APIResources {
				delete(awaited, kinds.TypeOf(list.GroupVersion, resource.Kind))
			}
		}
		if len(awaited) > 0 {
			return fmt.Errorf("discovery lacks %v", slices.Collect(maps.Keys(awaited)))
		}
		return nil
	})
}

// awaitSchemas waits for the OpenAPI documents, which the server builds some time after it serves a kind.
func (r restorer) awaitSchemas(ctx context.Context, p *Plane) error {
	byVersion := map[schema.GroupVersion][]string{}
	for _, kind := range r.custom {
		byVersion[kind.GroupVersion()] = append(byVersion[kind.GroupVersion()], `"kind":"`+kind.kind+`"`)
	}
	return Await(ctx, func() error {
		for version, marks := range byVersion {
			document, err := p.Client.Discovery().RESTClient().Get().AbsPath("/openapi/v3/apis", version.String()).DoRaw(ctx)
			if err != nil || slices.ContainsFunc(marks, func(mark string) bool { return !bytes.Contains(document, []byte(mark)) }) {
				return errors.Join(fmt.Errorf("the OpenAPI document of %s is not whole", version), err)
			}
			delete(byVersion, version)
		}
		return nil
	})
}

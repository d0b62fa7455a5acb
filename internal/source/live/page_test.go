package live

import (
	"errors"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/client-go/kubernetes/scheme"
)

func TestACutProtobufPageIsNeverAShorterOne(t *testing.T) {
	list := &corev1.PodList{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "PodList"},
		ListMeta: metav1.ListMeta{ResourceVersion: "1", Continue: "next"},
		// The second pod has no namespace, to show that it takes over nothing from the first.
		Items: []corev1.Pod{{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "a"}}, {ObjectMeta: metav1.ObjectMeta{Name: "b"}}},
	}
	body, err := runtime.Encode(protobuf.NewSerializer(scheme.Scheme, scheme.Scheme), list)
	if err != nil {
		t.Fatal(err)
	}
	for n := range len(body) + 1 {
		var p page
		err := p.decode(body[:n])
		if err != nil && n < len(body) {
			continue
		}
		var keys []string
		for item, itemErr := range p.items {
			keys = append(keys, keyOf(item))
			err = errors.Join(err, itemErr)
		}
		if err != nil || !slices.Equal(keys, []string{"shop/a", "/b"}) || p.Meta.Continue != list.Continue {
			t.Errorf("%d of %d bytes gave the objects %q, token %q and error %v", n, len(body), keys, p.Meta.Continue, err)
		}
	}
}

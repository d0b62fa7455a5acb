package graph

import (
	"testing"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/host"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

func TestHowAPodReachesItsNode(t *testing.T) {
	const (
		kubelet    = " reaches the kubelet's credentials"
		fromVolume = "the pod's right to write to the host's /sys" + kubelet
	)
	inv := &inventory.Inventory{
		Namespaces: []inventory.Namespace{{Entry: inventory.Entry{ID: ident.Object{Kind: kinds.Namespace, Name: "fenced"}}, Enforce: "baseline"}},
		Volumes:    []inventory.Volume{{HostBy: host.ByPath("/sys", false), HostByReading: host.None}},
	}
	b := newBuilder(inv, Options{})
	b.indexObjects()
	for name, test := range map[string]struct {
		namespace string
		spec      inventory.Spec
		claims    []string
		observed  bool
		how       entry
		isBase    bool
		want      string
	}{
		"a plain pod":                      {spec: inventory.Spec{HostBy: host.None}},
		"a privileged pod":                 {spec: inventory.Spec{Host: true, HostBy: host.Privileged}, want: "the pod's privileged container" + kubelet},
		"its kubelet":                      {spec: inventory.Spec{Host: true, HostBy: host.Privileged}, how: asKubelet},
		"a new container":                  {spec: inventory.Spec{HostBy: host.None}, how: asDebugger, want: privilegedPod.condition.text()},
		"a new container under baseline":   {namespace: "fenced", spec: inventory.Spec{HostBy: host.None}, how: asDebugger},
		"a claim that is yet to be bound":  {spec: inventory.Spec{HostBy: host.None, WritesClaim: true}, claims: []string{"data"}, want: fromVolume},
		"the same claim, read-only":        {spec: inventory.Spec{HostBy: host.None}, claims: []string{"data"}},
		"a new container beside it":        {spec: inventory.Spec{HostBy: host.None}, claims: []string{"data"}, how: asDebugger, want: fromVolume},
		"a claim that is bound elsewhere":  {spec: inventory.Spec{HostBy: host.None, WritesClaim: true}, claims: []string{"data"}, observed: true},
		"an earlier snapshot's host mount": {spec: inventory.Spec{Host: true}, want: "the pod's access to its host" + kubelet},
		"an earlier snapshot's other pod":  {want: unrecorded.condition.text()},
		"the same as a comparison's base":  {isBase: true},
		"the same under baseline":          {namespace: "fenced"},
		"the same with a claim":            {namespace: "fenced", claims: []string{"data"}, observed: true, want: unrecorded.condition.text()},
	} {
		workload := &inventory.Workload{Spec: &test.spec, Claims: test.claims}
		workload.ID.Namespace = test.namespace
		workload.Observed = test.observed
		b.opts.After = nil
		if test.isBase {
			b.opts.After = b.inv
		}
		got := ""
		if escape := b.escapeFrom(&podSet{Workload: workload}, test.how); escape != nil {
			got = escape.condition.text()
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

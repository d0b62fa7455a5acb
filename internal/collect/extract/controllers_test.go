package extract

import (
	"slices"
	"strings"
	"testing"

	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
)

func TestAControllersSettingIsReadOrMarkedUnread(t *testing.T) {
	runner := &addons.Addon{
		Name:        "runner",
		Controllers: []addons.Controller{{Name: "controller", Images: []string{"acme/runner"}}},
		Settings: map[string]addons.Setting{
			"watched": {Flag: "--watch", AddsUp: true, Env: "WATCH", ConfigMap: "params", Key: "watch"},
		},
	}
	const fromMap = `env: [{name: WATCH, valueFrom: {configMapKeyRef: `
	for _, test := range []struct {
		container, want string
		unread          bool
	}{
		{`args: ["--watch=a,b", --watch, c]`, "a b c", false},
		{`args: [--watch=$(A)], env: [{name: B, value: b}, {name: A, value: "a,$(B)"}]`, "a b", false},
		{`args: [--watch=$(A)], env: [{name: A, value: "$(A)$(A)"}]`, "?", true},
		{`args: [--watch=a, --watch=$(MORE)]`, "a ?", true},
		{`command: [sh, -c, 'exec runner --watch="$A"'], env: [{name: A, value: a}]`, "a", false},
		{`command: [sh, -c, 'exec runner --watch=$A']`, "?", true},
		{`env: [{name: WATCH, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}]`, "default", false},
		{`env: [{name: WATCH, valueFrom: {secretKeyRef: {name: params, key: watch}}}]`, "?", true},
		{fromMap + `{name: params, key: watch}}}]`, "", false},
		{fromMap + `{name: params, key: other}}}]`, "?", true},
		{fromMap + `{name: other, key: watch}}}]`, "?", true},
		{`envFrom: [{configMapRef: {name: other}}]`, "", true},
		{`args: [--watch=a], envFrom: [{configMapRef: {name: other}}]`, "a", false},
	} {
		pod := decoded(t, fromFile, `{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{image: acme/runner, `+test.container+`}]}}`)
		fields := newAddonReaders([]*addons.Addon{runner}).read(pod, inventory.Entry{ID: pod.ID})[0]
		got := strings.Join(fields.Values["watched"], " ")
		if got != test.want || slices.Contains(fields.Unread, "watched") != test.unread {
			t.Errorf("%s: got %q, and %q unread", test.container, got, fields.Unread)
		}
	}
}

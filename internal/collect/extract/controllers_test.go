package extract

import (
	"path"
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

func TestAnotherFoldersImageHidesNoAddon(t *testing.T) {
	readers := newAddonReaders(nil)
	for _, pattern := range readers.images {
		image := strings.ReplaceAll(pattern, "*", "x")
		for _, repository := range []string{"other" + image, "team/" + path.Base(image), path.Base(image), "mirror/" + image} {
			pod := decoded(t, fromFile, `{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{image: `+repository+`}]}}`)
			entry := inventory.Entry{ID: pod.ID}
			want := readers.recogniseAll(entry, "default", []addonContainer{addonContainerOf(&pod.Pod.Spec.Containers[0], "default")})
			if got := readers.controllers(pod, entry); len(got) != len(want) {
				t.Errorf("%s is the image of %d add-ons, want %d", repository, len(got), len(want))
			}
		}
	}
}

func TestAnotherWorkloadsArgumentsHideNoAddon(t *testing.T) {
	readers := newAddonReaders([]*addons.Addon{{Name: "runner", Controllers: []addons.Controller{{Name: "controller", Images: []string{"acme/runner"}}}}})
	for want, containers := range []string{`{image: proxy, args: ["", acme/runner]}`, `{image: proxy}, {image: acme/runner}`} {
		pod := decoded(t, fromFile, `{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [`+containers+`]}}`)
		if got := readers.controllers(pod, inventory.Entry{ID: pod.ID}); len(got) != want {
			t.Errorf("%s is the controller of %d add-ons, want %d", containers, len(got), want)
		}
	}
}

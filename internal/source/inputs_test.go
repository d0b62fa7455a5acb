package source_test

import (
	"testing"

	"secret-audit/internal/source"
)

func TestInputsLeaveOutOnlyImageVersions(t *testing.T) {
	const digest = "sha256:0123456789abcdef"
	for _, c := range []struct {
		before, after string
		same          bool
	}{
		{"a: 1\nb: 2\n", "a: 1\r\nb: 2", true},
		{"- image: example.com:443/api:1", "- image: example.com:443/api:2@" + digest, true},
		{`{"initImage": "api:1"}`, `{"initImage": "api:2"}`, true},
		{"image:\n  name: api\n  tag: '1'\n  digest: ''", "image:\n  name: api\n  tag: v2\n  digest: " + digest, true},
		{"image: {name: api, tag: 1}", "image: {name: api, tag: 2}", true},
		{"imageTag: 1", "imageTag: 2", true},
		{"- path: /containers/0/image\n  value: api:1", "- path: /containers/0/image\n  value: api:2", true},
		{"image: api:1", "image: other:1", false},
		{"image: a.example.com:1/api", "image: a.example.com:2/api", false},
		{"image:\n  name: api", "image:\n  name: other", false},
		{"image:\n  name: api\nref:\n  tag: 1", "image:\n  name: api\nref:\n  tag: 2", false},
		{"{image: 'api:1', role: view}", "{image: 'api:1', role: edit}", false},
		{"{image: {name: api}, ref: {tag: 1}}", "{image: {name: api}, ref: {tag: 2}}", false},
		{"version: 1", "version: 2", false},
	} {
		var before, after source.Inputs
		before.Text([]byte(c.before))
		after.Text([]byte(c.after))
		if (before.Done().Digest == after.Done().Digest) != c.same {
			t.Errorf("%q and %q: the same is not %v", c.before, c.after, c.same)
		}
	}
}

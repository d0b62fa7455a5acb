package addons

import "testing"

func TestMatchesFlattened(t *testing.T) {
	a := &Addon{Name: "job-runner", Stock: []Stock{{Accounts: []string{"*runner"}}}}
	patterns := []string{"acme/job-runner", "acme/controller", "acme/tools/*"}
	for _, test := range []struct {
		repository, account string
		want                bool
	}{
		{"example.com/mirror/acme-controller", "default", true},
		{"example.com/quay_io_acme_controller", "default", true},
		{"example.com/job-runner", "default", true},
		{"example.com/controller", "my-runner", true},
		{"example.com/controller", "default", false},
		{"example.com/notacme-controller", "default", false},
		{"example.com/job-runner-exporter", "my-runner", false},
		{"example.com/not-acme/job-runner", "my-runner", false},
		{"example.com/anything", "my-runner", false},
	} {
		if got := a.MatchesFlattened(patterns, test.repository, test.account); got != test.want {
			t.Errorf("%s as %s: got %t", test.repository, test.account, got)
		}
	}
}

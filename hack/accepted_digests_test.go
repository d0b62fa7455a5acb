package hack

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

func TestOnlyAReviewersLabelAcceptsAGap(t *testing.T) {
	digest := func(c string) string { return strings.Repeat(c, 32) }
	type change struct {
		by, label string
		added     bool
	}
	changes := []change{
		{"author", "accept-gap:" + digest("a"), true},
		{"reviewer", "accept-gap:" + digest("b"), true},
		{"reviewer", "accept-gap:" + digest("b"), false},
		{"reviewer", "accept-gap:" + digest("c"), true},
		{"reviewer", "accept-gap:" + digest("c"), false},
		{"author", "accept-gap:" + digest("c"), true},
		{"reviewer", "accept-gap:$(exit)", true},
	}
	for range 100 {
		changes = append(changes, change{"reviewer", "bug", true})
	}
	changes = append(changes, change{"reviewer", "accept-gap:" + digest("d"), true})

	token := rand.Text()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		size, _ := strconv.Atoi(r.FormValue("per_page"))
		var entries []string
		for _, c := range changes[min(max(page-1, 0)*size, len(changes)):min(page*size, len(changes))] {
			switch r.URL.Path {
			case "/repos/team/apps/issues/7/events":
				event := map[bool]string{true: "labeled", false: "unlabeled"}[c.added]
				entries = append(entries, fmt.Sprintf(`{"event": %q, "actor": {"login": %q}, "label": {"name": %q}}`, event, c.by, c.label))
			case "/projects/3/merge_requests/7/resource_label_events":
				action := map[bool]string{true: "add", false: "remove"}[c.added]
				entries = append(entries, fmt.Sprintf(`{"action": %q, "user": {"username": %q}, "label": {"name": %q}}`, action, c.by, c.label))
			}
		}
		body := "[" + strings.Join(entries, ",") + "]"
		if r.Header.Get("Authorization") != "Bearer "+token {
			w.WriteHeader(http.StatusForbidden)
		} else if r.URL.Path == "/projects/3/merge_requests/7" {
			body = `{"author": {"username": "author"}}`
		}
		_, _ = w.Write([]byte(body)) // The script's output shows whether it arrived.
	}))
	defer server.Close()

	for _, host := range []string{"github", "gitlab"} {
		for given, want := range map[string]string{token: digest("d"), "another": ""} {
			script := exec.CommandContext(t.Context(), "bash", "accepted-digests.sh", host)
			script.Env = []string{
				"PATH=" + newRunner(t).env["PATH"], "LABELS=accept-gap:",
				"GITHUB_API_URL=" + server.URL, "GITHUB_REPOSITORY=team/apps", "PULL=7", "AUTHOR=author", "TOKEN=" + given,
				"CI_API_V4_URL=" + server.URL, "CI_MERGE_REQUEST_PROJECT_ID=3", "CI_MERGE_REQUEST_IID=7", "SECRET_AUDIT_TOKEN=" + given,
			}
			if got, err := script.Output(); err != nil || strings.TrimSpace(string(got)) != want {
				t.Errorf("%s: got %q, %v; want %q", host, got, err, want)
			}
		}
	}
}

package hack

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

type comment struct {
	ID   int    `json:"id"`
	Body string `json:"body"`
	User struct {
		Login string `json:"login"`
	} `json:"user"`
}

// pullRequest stands in for GitHub's API. A comment's id is its index.
type pullRequest struct {
	lock     sync.Mutex
	comments []comment
	// refused is a method that the token may not use.
	refused string
}

func (p *pullRequest) add(author, body string) {
	c := comment{ID: len(p.comments), Body: body}
	c.User.Login = author
	p.comments = append(p.comments, c)
}

func (p *pullRequest) serve(t *testing.T, token string) http.HandlerFunc {
	t.Helper()
	const issues = "/repos/team/apps/issues/"
	return func(w http.ResponseWriter, r *http.Request) {
		p.lock.Lock()
		defer p.lock.Unlock()
		var sent comment
		if r.Method != http.MethodGet && json.NewDecoder(r.Body).Decode(&sent) != nil {
			t.Error("the request is not JSON")
		}
		id, err := strconv.Atoi(strings.TrimPrefix(r.URL.Path, issues+"comments/"))
		switch route := r.Method + " " + r.URL.Path; {
		case r.Header.Get("Authorization") != "Bearer "+token, r.Method == p.refused:
			w.WriteHeader(http.StatusForbidden)
		case route == "GET "+issues+"7/comments":
			page, _ := strconv.Atoi(r.FormValue("page"))
			size, _ := strconv.Atoi(r.FormValue("per_page"))
			listed := p.comments[min((page-1)*size, len(p.comments)):min(page*size, len(p.comments))]
			if err := json.NewEncoder(w).Encode(append([]comment{}, listed...)); err != nil {
				t.Error(err)
			}
		case route == "POST "+issues+"7/comments":
			p.add("github-actions[bot]", sent.Body)
		case r.Method == http.MethodPatch && err == nil:
			p.comments[id].Body = sent.Body
		default:
			t.Errorf("GitHub has no %s", route)
		}
	}
}

func (p *pullRequest) runner(t *testing.T) *runner {
	t.Helper()
	token := rand.Text()
	server := httptest.NewServer(p.serve(t, token))
	t.Cleanup(server.Close)
	r := newRunner(t)
	r.env["GITHUB_API_URL"] = server.URL
	r.env["GITHUB_REPOSITORY"] = "team/apps"
	r.env["GITHUB_WORKFLOW"] = "Secret audit"
	r.env["GITHUB_JOB"] = "gate"
	r.expressions["github.token"] = token
	r.expressions["github.event.pull_request.number"] = "7"
	r.expressions["steps.gate.outcome"] = "failure"
	return r
}

// comment runs the step on a report, or with none.
func (r *runner) comment(t *testing.T, report string) string {
	t.Helper()
	file := filepath.Join(r.env["RUNNER_TEMP"], "secret-audit.md")
	write(t, file, report)
	if report == "" {
		must(t, os.Remove(file))
	}
	log := r.run(t, "comment-step.sh")
	if strings.Contains(log, r.expressions["github.token"]) {
		t.Fatal("the log holds the token")
	}
	return log
}

// want checks how the bodies end, from the comment with that id on.
func (p *pullRequest) want(t *testing.T, from int, ends ...string) {
	t.Helper()
	if !slices.EqualFunc(p.comments[from:], ends, func(c comment, end string) bool { return strings.HasSuffix(c.Body, end) }) {
		t.Fatalf("the comments are %+v, and should end in %q", p.comments[from:], ends)
	}
}

func TestOneCommentIsKeptUpToDate(t *testing.T) {
	const earlier = 150
	var p pullRequest
	for range earlier {
		p.add("ann", "Looks good.")
	}
	r := p.runner(t)
	const report = "Failed: \"$(echo run)\" `echo run` \\n %s → @file\n"
	r.comment(t, report)
	p.want(t, earlier, report)
	r.comment(t, "Passed")
	p.want(t, earlier, "Passed")
	r.comment(t, "")
	p.want(t, earlier, "The log of the job says why.\n")

	r.expressions["inputs.path"] = "--> $(echo run)"
	r.comment(t, "Another folder")
	p.want(t, earlier, "says why.\n", "Another folder")
	r.expressions["steps.gate.outcome"] = "skipped"
	r.comment(t, "An earlier gate's report")
	p.want(t, earlier, "says why.\n", "says why.\n")
}

func TestAnotherAuthorsCommentIsLeftAlone(t *testing.T) {
	var p pullRequest
	r := p.runner(t)
	r.comment(t, "A copy")
	p.comments[0].User.Login = "ann"
	r.comment(t, "Passed")
	p.want(t, 0, "A copy", "Passed")
}

func TestARefusedCommentIsOnlyAWarning(t *testing.T) {
	for _, method := range []string{http.MethodGet, http.MethodPost} {
		p := pullRequest{refused: method}
		if log := p.runner(t).comment(t, "Passed"); !strings.Contains(log, "::warning::") {
			t.Errorf("%s: no warning:\n%s", method, log)
		}
		p.want(t, 0)
	}
}

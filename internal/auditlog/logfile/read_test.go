package logfile

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"secret-audit/internal/auditlog"
	"secret-audit/internal/testutil/testenv"
)

var start = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

// sampleRequests are those of every sample: two reads, a denied one, an exec and a request for a token.
var sampleRequests = []request{
	{verb: "get", resource: "secrets", name: "db", code: http.StatusOK},
	{verb: "list", resource: "secrets", code: http.StatusOK},
	{verb: "get", resource: "secrets", name: "tls", code: http.StatusForbidden},
	{verb: "create", resource: "pods/exec", name: "api", code: http.StatusSwitchingProtocols},
	{verb: "create", resource: "serviceaccounts/token", name: "ci", code: http.StatusCreated},
}

func randomRequests(random *rand.Rand, n int) []request {
	requests := make([]request, n)
	for i := range requests {
		requests[i] = sampleRequests[random.IntN(len(sampleRequests))]
		requests[i].id = fmt.Sprint("id-", i)
		requests[i].user = []string{"ann", "bob", "zoë"}[random.IntN(3)]
		requests[i].at = start.Add(time.Duration(i) * time.Minute)
	}
	return requests
}

func readTexts(t *testing.T, texts ...string) (*auditlog.Log, error) {
	t.Helper()
	dir := t.TempDir()
	for i, text := range texts {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(i)), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Read(t.Context(), Input{Paths: []string{"logs"}, Abs: func(string) string { return dir }})
}

func counted(log *auditlog.Log) map[string]int {
	counts := map[string]int{}
	for _, u := range log.Uses {
		counts[fmt.Sprint(u.Subject.Name, u.Request.Verb, u.Request.Resource, u.Object, u.Allowed())] += u.Count
	}
	return counts
}

func zipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text)) // A buffer takes it all.
	_ = w.Close()
	return out.String()
}

var savings = []func(string) string{
	func(text string) string { return text },
	func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
	func(text string) string { return strings.TrimSuffix(text, "\n") },
	func(text string) string {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text) // It is valid UTF-8.
		return wide
	},
	zipped,
}

// Two exports that overlap, in any shapes, order and encodings, count each request once.
func TestEveryShapeGivesTheSameRequests(t *testing.T) {
	for seed, name := range slices.Sorted(maps.Keys(shapes)) {
		random := rand.New(rand.NewPCG(uint64(seed), 1)) //nolint:gosec // It is seeded on purpose.
		requests := randomRequests(random, 30)
		want := map[string]int{}
		for _, r := range requests {
			want[fmt.Sprint(r.user, r.verb, r.resource, r.name, r.code != http.StatusForbidden)]++
		}
		for i, save := range savings {
			random.Shuffle(len(requests), func(i, j int) { requests[i], requests[j] = requests[j], requests[i] })
			log, err := readTexts(t, save(shapes[name](requests[:20])), shapes[name](requests[10:]))
			if err != nil {
				t.Fatalf("%s, saving %d: %v", name, i, err)
			}
			if c := log.Coverage; !maps.Equal(counted(log), want) || c.Cut.Count+c.Other.Count+len(c.Holes) > 0 || !c.From.Equal(start) {
				t.Errorf("%s, saving %d: got %v with %+v, want %v", name, i, counted(log), c, want)
			}
		}
	}
}

// Wherever a file is cut, that is said, and no request is made up.
func TestACutIsReported(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 1)) //nolint:gosec // It is seeded on purpose.
	requests := randomRequests(random, 6)
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		whole := shapes[name](requests[1:])
		for range 5 {
			part := whole[:1+random.IntN(len(whole)-3)]
			log, err := readTexts(t, shapes["native"](requests[:1]), part)
			if err != nil {
				t.Fatal(err)
			}
			c := log.Coverage
			atRecordEnd := strings.HasSuffix(part, "}\n") || strings.HasSuffix(part, "}") && whole[len(part)] == '\n'
			if c.Requests > len(requests) || c.Cut.Count+c.Other.Count == 0 && !atRecordEnd {
				t.Errorf("%s, cut at %d of %d: %+v", name, len(part), len(whole), c)
			}
		}
	}
}

func TestHolesAndBlindLogs(t *testing.T) {
	exec := request{id: "1", user: "ann", verb: "get", resource: "pods/exec", name: "api", code: http.StatusSwitchingProtocols, at: start}
	later := exec
	later.id, later.at = "2", start.Add(time.Hour)
	log, err := readTexts(t, shapes["native"]([]request{later, exec}))
	if err != nil {
		t.Fatal(err)
	}
	if c := log.Coverage; c.ShowsSecretReads || len(c.Holes) != 1 || !c.Holes[0].To.Equal(later.at) {
		t.Errorf("got %+v", c)
	}
	if _, err := readTexts(t, "plain text\n"); err == nil || !strings.Contains(err.Error(), "no audit event") {
		t.Errorf("got %v", err)
	}
}

// There is a sample of each shape. Those of SECRET_AUDIT_SHARED follow the vendors' own structure.
func TestSamples(t *testing.T) {
	var files []string
	if shared := testenv.Shared(); shared != "" {
		files, _ = filepath.Glob(filepath.Join(shared, "samples/audit/*")) // The pattern is sound.
	}
	requests := slices.Clone(sampleRequests)
	for i := range requests {
		requests[i].id = fmt.Sprint("id-", i)
		requests[i].user = "ann"
		requests[i].at = start
	}
	for name, shape := range shapes {
		file := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(file, []byte(shape(requests)), 0o600); err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	want := []string{"exec true", "read false", "read true", "read true", "token-request true"}
	for _, file := range files {
		if strings.HasPrefix(filepath.Base(file), "extra-") {
			continue
		}
		log, err := Read(t.Context(), Input{Paths: []string{file}, Abs: filepath.Clean})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, u := range log.Uses {
			for range u.Count {
				got = append(got, fmt.Sprint(u.Action.Name, " ", u.Outcome == auditlog.Succeeded))
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) || log.Coverage.Cut.Count > 0 {
			t.Errorf("%s: got %v with %+v", filepath.Base(file), got, log.Coverage)
		}
	}
}

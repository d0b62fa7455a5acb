package corpus

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"secret-audit/internal/testutil/testenv"
)

// check pins the mistakes, so that a new one fails and so does one that has been mended.
func check(t *testing.T, cases []Case, err error, missed ...string) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	score, err := Measure(t.Context(), cases)
	if err != nil {
		t.Fatal(err)
	}
	if score.Found == 0 || !slices.Equal(score.Missed, missed) || len(score.FalseAlarms) > 0 {
		t.Errorf("missed %v, and false alarms on %v", score.Missed, score.FalseAlarms)
	}
}

func TestOwnCases(t *testing.T) {
	cases, err := Own()
	// Words with dashes under a key that ends in SECRET are more often the name of one.
	check(t, cases, err, "env-services#9")
}

// A user's corpus comes in JSON Lines. Where the shared folder has one, that is scored too.
func TestCasesInJSONLines(t *testing.T) {
	files := []string{filepath.Join("testdata", "cases.jsonl")}
	if shared := testenv.Shared(); shared != "" {
		files = append(files, filepath.Join(shared, "credentials", "cases.jsonl"))
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		cases, err := Parse(text)
		check(t, cases, err)
	}
}

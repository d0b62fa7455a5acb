package command

import (
	"strings"
	"testing"
)

func TestParseSecret(t *testing.T) {
	for text, want := range map[string]string{
		"db":                  "home/db",
		"prod/db":             "prod/db",
		"secret:prod/db":      "prod/db",
		"prod/*":              "prod/*",
		"prod/db-*":           "only for a whole name",
		"prod/a/b":            "is not a Secret",
		"deployment:prod/api": "is not a Secret",
	} {
		scope, err := parseSecret(text, "home")
		if err == nil && scope.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %s and %v, want %s", text, scope, err, want)
		}
	}
}

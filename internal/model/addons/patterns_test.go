package addons

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestMatch(t *testing.T) {
	for _, test := range []struct {
		form          Form
		pattern, name string
		want          bool
		err           error
	}{
		{Globs, "{prod,stage}", "stage", true, nil},
		{Globs, "team-[ab]", "team-c", false, nil},
		{Globs, "team-?", "team-c", true, nil},
		{Globs, "team-[a", "team-a", false, errInvalid},
		{Globs, "/^(?!kube-)/", "shop", true, nil},
		{Globs, "/^(?!kube-)/", "kube-system", false, nil},
		{Globs, "/(/", "shop", false, errInvalid},
		{PlainGlobs, "!shop", "bank", false, nil},
		{Regexes, "a{1,3}m", "team-b", true, nil},
		{Regexes, "^(?!kube-)", "shop", false, errInvalid},
		{WholeRegexes, "team|stage", "team-a", false, nil},
		{AnchoredRegexes, "team|stage", "team-a", true, nil},
		{AnchoredRegexes, "team|stage", "stage-a", false, nil},
		{AnchoredRegexes, "^team$", "team", true, nil},
		{PrefixRegexes, "team|stage", "stage-a", true, nil},
		{PrefixRegexes, "team|stage", "my-stage", false, nil},
		{DotNetRegexes, "(?!kube-).*", "shop", true, nil},
		{DotNetRegexes, "(?!kube-).*", "kube-system", false, nil},
		{DotNetRegexes, "team|team-a", "team-a", false, nil},
		{DotNetRegexes, "(a+)+(a+)+b", strings.Repeat("a", 63), false, errSlow},
	} {
		got, err := test.form.Match(test.pattern, test.name)
		if got != test.want || !errors.Is(err, test.err) {
			t.Errorf("%s %q on %q: got %t, %v", test.form, test.pattern, test.name, got, err)
		}
	}
}

func TestKeep(t *testing.T) {
	for name, test := range map[string]struct {
		setting     Setting
		texts, want []string
	}{
		"a placeholder hides no other item": {Setting{}, []string{"a,b", "${MORE}"}, []string{"a", "b", Unknown}},
		"a switch that is surely on":        {Setting{Is: "true"}, []string{"${X}", "true"}, []string{On}},
		"a blank that selects all":          {Setting{As: Selectors, Blank: "*"}, []string{" "}, []string{"*"}},
	} {
		if got := test.setting.Keep(test.texts...); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

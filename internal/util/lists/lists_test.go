package lists

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestLists(t *testing.T) {
	words := []string{"bb", "a", "cc", "a"}
	length := func(word string) int { return len(word) }
	isShort := func(word string) bool { return len(word) == 1 }
	for name, c := range map[string]struct {
		got  any
		want string
	}{
		"Map":                   {Map(words, strings.ToUpper), "[BB A CC A]"},
		"Strings":               {Strings([]time.Month{time.May}), "[May]"},
		"Filter":                {Filter(words, isShort), "[a a]"},
		"SplitAt":               {fmt.Sprint(SplitAt(words, isShort)), "[bb] [a cc a]"},
		"SplitAt with no match": {fmt.Sprint(SplitAt(words[:1], isShort)), "[bb] []"},
		"GroupBy":               {GroupBy[[]string](words, length), "[[bb cc] [a a]]"},
		"DistinctBy":            {DistinctBy(words, length), "[bb a]"},
		"Distinct":              {Distinct(words), "[bb a cc]"},
		"SortedSet":             {SortedSet(words), "[a bb cc]"},
		"AppendNew":             {AppendNew([]int{1}, 0, 2, 1, 2), "[1 2]"},
		"TrueFirst":             {slices.SortedFunc(slices.Values([]bool{false, true, false}), TrueFirst), "[true false false]"},
	} {
		if got := fmt.Sprint(c.got); got != c.want {
			t.Errorf("%s gives %s, want %s", name, got, c.want)
		}
	}
	if got := fmt.Sprint(words); got != "[bb a cc a]" {
		t.Errorf("the input has become %s", got)
	}
}

func TestAppendingBeforeASplitLeavesTheRest(t *testing.T) {
	before, from := SplitAt([]int{1, 2}, func(n int) bool { return n == 2 })
	if before = append(before, 9); from[0] != 2 {
		t.Errorf("the parts are %v and %v", before, from)
	}
}

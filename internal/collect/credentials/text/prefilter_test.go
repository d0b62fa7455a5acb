package text

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// mutated gives text with a few characters dropped, doubled, capitalised or replaced.
func mutated(text string, random *rand.Rand) string {
	strangers := []rune("aZ09 \n${}()<>:/.-_@*•…\u212a\u017f\x7f")
	runes := []rune(text)
	for range random.IntN(3) {
		i := random.IntN(len(runes))
		changes := []string{"", string(runes[i]) + string(runes[i]), strings.ToUpper(string(runes[i])), string(strangers[random.IntN(len(strangers))])}
		runes = slices.Concat(runes[:i], []rune(changes[random.IntN(len(changes))]), runes[i+1:])
	}
	return string(runes)
}

func TestThePrefilterLosesNoMatch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // It is meant to repeat.
	for _, s := range append(slices.Clone(shapes), codeLines, deliberate, otherDefaults, unwantedRules) {
		for i, f := range s.forms {
			for range 200 {
				text := mutated(f.example, random)
				if s.compiled[i].matches(text, charactersOf(text)) != s.compiled[i].MatchString(text) {
					t.Fatalf("%s differs on %q", f.pattern, text)
				}
			}
		}
	}
}

func containsAny(text string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

func TestSearchAgreesWithContains(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // It is meant to repeat.
	words := slices.Concat(hints, signs)
	for _, word := range words {
		for range 100 {
			text := mutated(strings.Repeat("é", random.IntN(2))+word, random) + strings.Repeat(".", random.IntN(2))
			if hintsAndSigns.in(text) != containsAny(strings.ToLower(text), words) {
				t.Fatalf("they differ on %q", text)
			}
		}
	}
}

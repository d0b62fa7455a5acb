package credentials

import (
	"slices"

	"secret-audit/internal/source"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/redact"
)

// spot is a text of an object.
type spot struct {
	area Area
	// name is its key as written. It goes to the scanners, and into no fact.
	name string
	// entry is that key as it may be shown.
	entry string
	field string
	path  source.Path
	// lines is set for a text of several lines.
	lines bool
}

// entrySpot is the spot of the entry at an index of a list, or of a mapping's sorted keys. Its field is list[name].
func entrySpot(area Area, list, name string, index int, path source.Path) spot {
	entry := shownAt(name, index)
	return spot{area: area, name: name, entry: entry, field: list + "[" + entry + "]", path: path}
}

// plainNames remembers which keys are names, since a cluster repeats the same few.
var plainNames cache.Results[string, bool]

func shownAt(name string, index int) string {
	if plainNames.Of(name, func() bool { return redact.IsName(name) }) {
		return name
	}
	return redact.Position(index)
}

func sortedKeys(m map[string]string) []string {
	if len(m) == 0 {
		return nil
	}
	keys := make([]string, 0, len(m))
	for key := range m {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}

// shownKeys lists a mapping's keys in order, as they may be shown.
func shownKeys(m map[string]string) []string {
	keys := sortedKeys(m)
	for i, key := range keys {
		keys[i] = shownAt(key, i)
	}
	return keys
}

package credentials

import (
	"slices"

	"secret-audit/internal/source"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/redact"
)

// textField is a field of an object that holds text.
type textField struct {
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

// entryField is the entry at an index of a list, or of a mapping's sorted keys. It is shown as list[name].
func entryField(area Area, list, name string, index int, path source.Path) textField {
	entry := shownAt(name, index)
	return textField{area: area, name: name, entry: entry, field: list + "[" + entry + "]", path: path}
}

// A cluster repeats the same few keys in thousands of objects.
var recentNames cache.Results[string, bool]

func shownAt(name string, index int) string {
	if recentNames.Of(name, func() bool { return redact.IsName(name) }) {
		return name
	}
	return redact.Position(index)
}

// sortedKeys runs several times for each object, and slices.Sorted would cost a large scan a fiftieth of its time.
func sortedKeys(m map[string]string) []string {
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

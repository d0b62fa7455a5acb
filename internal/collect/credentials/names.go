package credentials

import (
	"regexp"
	"slices"
	"strings"

	"secret-audit/internal/collect/credentials/text"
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

// namesHash reports whether a key says that its value is a hash, as pod-template-hash and config-sha256 do.
func namesHash(key string) bool {
	key = strings.ToLower(key)
	isInKey := func(word string) bool { return strings.Contains(key, word) }
	return slices.ContainsFunc([]string{"hash", "checksum", "digest", "md5"}, isInKey) || strings.HasSuffix(strings.TrimRight(key, "0123456789"), "sha")
}

// Sixteen digits are the shortest that a hash of some data is cut to without its key saying so.
var hexRun = regexp.MustCompile(`[\da-fA-F]{16}`)

// SafeLabels gives labels without the values that are a credential or a hash. Rules compare labels with values
// of their own, such as a cost centre's number, so a value need not be a name to be kept.
func SafeLabels(labels map[string]string) map[string]string {
	unsafe := false
	for key, value := range labels {
		unsafe = unsafe || text.IsRandom(key) || withholdsLabel(key, value)
	}
	if !unsafe {
		return labels
	}
	safe := make(map[string]string, len(labels))
	for i, key := range sortedKeys(labels) {
		value := labels[key]
		if withholdsLabel(key, value) {
			value = redact.Withheld
		}
		if text.IsRandom(key) {
			key = shownAt(key, i)
		}
		safe[key] = value
	}
	return safe
}

func withholdsLabel(key, value string) bool {
	if text.NamesCredential(key) {
		return text.KindOf(value).Literal()
	}
	mayBeHash := namesHash(key) || text.IsRandom(value) || hexRun.MatchString(value)
	return mayBeHash && value != "" && !redact.IsName(value)
}

package manifest

import (
	"strconv"

	"go.yaml.in/yaml/v3"
)

// kubectl reads YAML 1.1, which has these booleans too.
var oldBooleans = map[string]bool{
	"y": true, "Y": true, "yes": true, "Yes": true, "YES": true, "on": true, "On": true, "ON": true,
	"n": false, "N": false, "no": false, "No": false, "NO": false, "off": false, "Off": false, "OFF": false,
}

// scalarOf is a scalar as kubectl would send it. Where that is not a string, it is a literal of JSON.
// A fraction stays text, as it was written: no field that is audited takes one.
func scalarOf(n *yaml.Node) (text string, isString bool) {
	tag := n.ShortTag()
	truth, isOldBoolean := oldBooleans[n.Value]
	if isOldBoolean && (n.Style == 0 || tag == "!!bool") {
		return strconv.FormatBool(truth), false
	}
	switch tag {
	case "!!null":
		return "null", false
	case "!!bool":
		if truth, ok := decode[bool](n); ok {
			return strconv.FormatBool(truth), false
		}
	case "!!int":
		if number, ok := decode[int64](n); ok {
			return strconv.FormatInt(number, 10), false
		}
	case "!!binary":
		if plain, ok := decode[string](n); ok {
			return plain, true
		}
	}
	return n.Value, true
}

func decode[T any](n *yaml.Node) (value T, ok bool) {
	err := n.Decode(&value)
	return value, err == nil
}

// keyOf is a key as kubectl would send it: `on` becomes "true", and 0x10 becomes "16".
func keyOf(key *yaml.Node) string {
	if key.Tag == "!!float" {
		if number, ok := decode[float64](key); ok {
			return strconv.FormatFloat(number, 'g', -1, 32)
		}
	}
	text, _ := scalarOf(key)
	return text
}

// Package datafile reads the YAML files that are embedded in the program.
package datafile

import (
	"bytes"

	"go.yaml.in/yaml/v3"
)

// MustDecode refuses unknown keys. A fault in an embedded file is a fault of the build, so it panics.
func MustDecode(name string, text []byte, into any) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(into); err != nil {
		panic("the embedded file " + name + ": " + err.Error())
	}
}

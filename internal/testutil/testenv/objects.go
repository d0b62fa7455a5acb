package testenv

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// Object is an object of any kind.
type Object = unstructured.Unstructured

// ReadObjects reads the YAML and JSON files that a pattern matches, and takes Lists apart.
func ReadObjects(pattern string) ([]Object, error) {
	files, err := filepath.Glob(pattern)
	if err != nil || len(files) == 0 {
		return nil, fmt.Errorf("no file matches %s", pattern)
	}
	var objects []Object
	for _, file := range files {
		more, err := readObjects(file)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		objects = append(objects, more...)
	}
	return objects, nil
}

func readObjects(file string) ([]Object, error) {
	text, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	var objects []Object
	const lookAhead = 4096
	decoder := yaml.NewYAMLOrJSONDecoder(text, lookAhead)
	for {
		var o Object
		err := decoder.Decode(&o)
		switch {
		case errors.Is(err, io.EOF):
			return objects, nil
		case err != nil:
			return nil, err
		case o.IsList():
			list, err := o.ToList()
			if err != nil {
				return nil, err
			}
			objects = append(objects, list.Items...)
		case o.Object != nil:
			objects = append(objects, o)
		}
	}
}

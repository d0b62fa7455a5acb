package helm

import (
	"bytes"
	"errors"
	"fmt"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/strvals"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
)

// Release says how to render a chart.
type Release struct {
	// Name is the chart's own when empty.
	Name      string
	Namespace string
	// Values are the contents of values files, and Set the arguments of --set. Later ones win.
	Values []ValuesFile
	Set    []string
	// SetString is like Set, for values that stay text.
	SetString   []string
	KubeVersion string
	// WithoutDefaults leaves out the chart's own values.yaml, which Flux's valuesFiles replace.
	WithoutDefaults bool
	// Established renders an upgrade, on a cluster with each API that the templates ask about.
	Established bool
}

// ValuesFile is a values file that has been read.
type ValuesFile struct {
	Name string
	Text []byte
	// Inline is set for values that are written in an object, whose file Name is.
	Inline bool
}

// Check reports a values file or a --set that cannot be parsed.
func (r Release) Check() error {
	_, err := r.values()
	return err
}

// inputs starts the inputs of a gap in the release.
func (r Release) inputs() *source.Inputs {
	return new(source.Inputs).Value(map[string]string{"release.name": r.Name, "release.namespace": r.Namespace})
}

func (r Release) values() (map[string]any, error) {
	values := map[string]any{}
	for _, file := range r.Values {
		more, err := loader.LoadValues(bytes.NewReader(file.Text))
		if err != nil {
			_, broken := manifest.Parse(file.Text, ident.Location{File: file.Name, Line: 1})
			if broken != nil {
				return nil, broken
			}
			return nil, fmt.Errorf("%s: a values file must be a YAML mapping", file.Name)
		}
		values = loader.MergeMaps(values, more)
	}
	for i, assignment := range r.Set {
		if strvals.ParseInto(assignment, values) != nil {
			return nil, fmt.Errorf("--set number %d is not of the form KEY=VALUE", i+1)
		}
	}
	for _, assignment := range r.SetString {
		if strvals.ParseIntoString(assignment, values) != nil {
			return nil, errors.New("a parameter is not of the form KEY=VALUE")
		}
	}
	return values, nil
}

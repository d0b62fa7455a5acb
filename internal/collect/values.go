package collect

import (
	"context"
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/rules"
	"secret-audit/internal/source"
)

// takeValues searches Helm values. They are no object: they enter no inventory, and only what rests on a value is a finding.
func (c *Collector) takeValues(ctx context.Context, raw source.Object) error {
	if c.options.Engine == nil {
		return nil
	}
	c.locked(func() { c.input.HasValues = true })
	facts := c.inspector.InspectValues(raw)
	verdicts, err := c.evaluate(ctx, facts)
	verdicts = slices.DeleteFunc(verdicts, func(v rules.Verdict) bool { return len(facts.Marks(v.Field, v.Location)) == 0 })
	c.keep(verdicts, facts, objectFinding{chart: raw.Origin.Chart, isInput: true}, raw.Origin.Locate(nil, 0))
	return err
}

// traceToValues makes one finding of a credential that stands both in a chart's values and in what the chart renders.
// A Template's parameters count as its values.
// The rendered one stays, since it says who can read it, and points to the line of the values, where it is mended.
// Where several values are the same, there is no telling which one was rendered, and all findings stay.
func traceToValues(found []objectFinding) []objectFinding {
	type chartValue struct {
		chart string
		mark  uint64
	}
	type valuesField struct {
		field string
		at    ident.Location
	}
	fields := map[chartValue][]valuesField{}
	for _, f := range found {
		if !f.isInput || f.chart == "" {
			continue
		}
		for _, mark := range f.Marks {
			key := chartValue{f.chart, mark}
			fields[key] = append(fields[key], valuesField{f.Field, f.Location})
		}
	}
	traced := map[valuesField]bool{}
	for i := range found {
		f := &found[i]
		for _, mark := range f.Marks {
			from := fields[chartValue{f.chart, mark}]
			if !f.isInput && len(from) == 1 {
				f.Location = from[0].at
				traced[from[0]] = true
				break
			}
		}
	}
	return slices.DeleteFunc(found, func(f objectFinding) bool {
		return f.isInput && traced[valuesField{f.Field, f.Location}]
	})
}

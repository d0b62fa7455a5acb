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
	facts := c.inspector.InspectValues(raw)
	verdicts, err := c.judge(ctx, facts)
	verdicts = slices.DeleteFunc(verdicts, func(v rules.Verdict) bool { return len(facts.Marks(v.Field, v.Location)) == 0 })
	c.keep(verdicts, facts, owned{chart: raw.Origin.Chart, supplies: true}, raw.Origin.Locate(nil, 0))
	return err
}

// traceToValues makes one finding of a credential that stands both in a chart's values and in what the chart renders.
// A Template's parameters count as its values.
// The rendered one stays, since it says who can read it, and points to the line of the values, where it is mended.
// Where several values are the same, there is no telling which one was rendered, and all findings stay.
func traceToValues(found []owned) []owned {
	type supplied struct {
		chart string
		mark  uint64
	}
	type place struct {
		field string
		at    ident.Location
	}
	places := map[supplied][]place{}
	for _, f := range found {
		if !f.supplies || f.chart == "" {
			continue
		}
		for _, mark := range f.Marks {
			key := supplied{f.chart, mark}
			places[key] = append(places[key], place{f.Field, f.Location})
		}
	}
	traced := map[place]bool{}
	for i := range found {
		f := &found[i]
		for _, mark := range f.Marks {
			from := places[supplied{f.chart, mark}]
			if !f.supplies && len(from) == 1 {
				f.Location = from[0].at
				traced[from[0]] = true
				break
			}
		}
	}
	return slices.DeleteFunc(found, func(f owned) bool {
		return f.supplies && traced[place{f.Field, f.Location}]
	})
}

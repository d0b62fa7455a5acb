// Package corpus scores the credential rules on labelled objects.
package corpus

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/collect"
	"secret-audit/internal/model"
	"secret-audit/internal/rules"
	"secret-audit/internal/source"
)

// Case is one line of a corpus.
type Case struct {
	ID         string         `json:"id"`
	Credential bool           `json:"credential"`
	Object     jsontext.Value `json:"object"`
}

// Parse reads a corpus in JSON Lines.
func Parse(text []byte) ([]Case, error) {
	var cases []Case
	for line := range bytes.Lines(text) {
		var c Case
		if json.Unmarshal(line, &c) != nil {
			return nil, fmt.Errorf("line %d is not a case", len(cases)+1)
		}
		cases = append(cases, c)
	}
	return cases, nil
}

// Score counts objects: one is flagged if it has any credential finding.
type Score struct {
	Found, Quiet        int
	Missed, FalseAlarms []string
}

// Precision is the share of flagged objects that hold a credential.
func (s Score) Precision() float64 { return float64(s.Found) / float64(s.Found+len(s.FalseAlarms)) }

// Recall is the share of objects with a credential that are flagged.
func (s Score) Recall() float64 { return float64(s.Found) / float64(s.Found+len(s.Missed)) }

// Measure audits each case by itself.
func Measure(ctx context.Context, cases []Case) (Score, error) {
	var score Score
	engine, err := rules.Load(ctx, rules.Options{})
	if err != nil {
		return score, err
	}
	for _, c := range cases {
		var head struct {
			APIVersion string `json:"apiVersion"`
			Kind       string `json:"kind"`
		}
		if json.Unmarshal(c.Object, &head) != nil {
			return score, fmt.Errorf("case %s has no object", c.ID)
		}
		collector := collect.Start(ctx, collect.Options{Engine: func() (*rules.Engine, error) { return engine, nil }})
		collector.Object(source.Object{APIVersion: head.APIVersion, Kind: head.Kind, JSON: c.Object, Origin: source.Origin{Named: true}})
		in, err := collector.Finish(ctx)
		if err != nil {
			return score, fmt.Errorf("case %s: %w", c.ID, err)
		}
		flagged := slices.ContainsFunc(in.Findings, func(f *model.Finding) bool {
			return strings.HasSuffix(f.Rule, "-credential") || strings.HasSuffix(f.Rule, "-secret-manifest")
		})
		switch {
		case flagged && c.Credential:
			score.Found++
		case flagged:
			score.FalseAlarms = append(score.FalseAlarms, c.ID)
		case c.Credential:
			score.Missed = append(score.Missed, c.ID)
		default:
			score.Quiet++
		}
	}
	return score, nil
}

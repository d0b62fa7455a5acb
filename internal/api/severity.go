package api

import (
	"fmt"
	"slices"
)

// Severity says how much a finding matters.
type Severity string

// The severities.
const (
	Critical Severity = "critical"
	High     Severity = "high"
	Medium   Severity = "medium"
	Low      Severity = "low"
	Info     Severity = "info"
)

// Severities lists them all, worst first.
var Severities = []Severity{Critical, High, Medium, Low, Info}

// ParseSeverity reads a severity's name.
func ParseSeverity(text string) (Severity, error) {
	if !slices.Contains(Severities, Severity(text)) {
		return "", fmt.Errorf("%q is not a severity: use critical, high, medium, low or info", text)
	}
	return Severity(text), nil
}

// Rank is 0 for critical, and grows as the severity falls.
func (s Severity) Rank() int { return slices.Index(Severities, s) }

// AtLeast reports whether s is t or worse. Nothing reaches an empty t.
func (s Severity) AtLeast(t Severity) bool { return s.Rank() <= t.Rank() }

package main

import (
	"path/filepath"
	"testing"
	"time"

	"secret-audit/internal/command"
	"secret-audit/internal/testutil/synth"
)

func TestAnExpirySinceTheBaselineIsNewOnce(t *testing.T) {
	dir := saveAll(t, synth.Grant("", "all", synth.Rule("get", "", "secrets"), synth.User("ann")))
	on := func(day string, args ...string) outcome {
		now, err := time.Parse(time.DateOnly, day)
		must(t, err)
		return invokeIn(t, command.Environment{Now: func() time.Time { return now }}, append(args, "-f", dir)...)
	}
	for _, settings := range []string{
		"exceptions: [{rule: cluster-wide-secret-access, reason: on call, expires: 2031-03-10}]",
		"exceptions: [{rule: cluster-wide-secret-access, secrets: '*/*', reason: on call, expires: 2031-03-10}]",
		"expected: [{subjects: 'user:ann', reason: on call, expires: 2031-03-10}]",
	} {
		config, baseline := save(t, "settings.yaml", settings), filepath.Join(t.TempDir(), "last.snapshot")
		on("2031-03-09", "snapshot", baseline)
		for i, day := range []string{"2031-03-10", "2031-03-11", "2031-03-12"} {
			if o := on(day, "--baseline", baseline, "--config", config, "--fail-on", "high"); o.code != i%2 {
				t.Errorf("on %s with %s: exit code %d: %s%s", day, settings, o.code, o.out, o.err)
			}
			on(day, "snapshot", baseline)
		}
	}
}

func TestAnExceptionHoldsThroughItsDayInUTC(t *testing.T) {
	// The time that reports show has no say in it.
	t.Setenv("SOURCE_DATE_EPOCH", "315532800")
	dir := saveAll(t, synth.Grant("", "all", synth.Rule("get", "", "secrets"), synth.User("ann")))
	config := save(t, "settings.yaml", "exceptions: [{rule: cluster-wide-secret-access, reason: on call, expires: 2031-03-10}]")
	for moment, want := range map[string]int{
		"2031-03-10T00:00:00Z":      0,
		"2031-03-10T23:59:59Z":      0,
		"2031-03-11T08:00:00+09:00": 0,
		"2031-03-11T00:00:00Z":      1,
		"2031-03-10T20:00:00-05:00": 1,
	} {
		now, err := time.Parse(time.RFC3339, moment)
		must(t, err)
		o := invokeIn(t, command.Environment{Now: func() time.Time { return now }}, "-f", dir, "--config", config, "--fail-on", "high")
		if o.code != want {
			t.Errorf("at %s: exit code %d, want %d: %s", moment, o.code, want, o.err)
		}
	}
}

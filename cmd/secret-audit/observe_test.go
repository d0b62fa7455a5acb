package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"secret-audit/internal/model/addons"
	"secret-audit/internal/testutil/testenv"
)

// observeVariable is set by `make observe`, which puts the controllers on PATH.
const observeVariable = "SECRET_AUDIT_OBSERVE"

// TestObserve runs add-ons' real controllers, and compares what they hand out with what the audit says.
func TestObserve(t *testing.T) {
	if os.Getenv(observeVariable) == "" {
		t.Skip("`make observe` runs this test")
	}
	testenv.Require(t)
	run(t, testscript.Params{Dir: "testdata/observe"})
}

func TestObservedRoutesHaveATranscript(t *testing.T) {
	makefile, err := os.ReadFile("../../Makefile")
	must(t, err)
	for _, a := range addons.Catalogue(nil) {
		_, err := os.Stat(filepath.Join("testdata/observe", a.Name+".txtar"))
		isMarked := slices.ContainsFunc(a.Routes, func(r addons.Route) bool { return r.Observed != "" })
		if isMarked != (err == nil) {
			t.Errorf("%s needs both routes that are marked as observed and a transcript in testdata/observe, or neither", a.Name)
		}
		for _, r := range a.Routes {
			if r.Observed != "" && !strings.Contains(string(makefile), "@v"+r.Observed+"\n") {
				t.Errorf("a route of %s was observed with %s, which `make observe` does not install", a.Name, r.Observed)
			}
		}
	}
}

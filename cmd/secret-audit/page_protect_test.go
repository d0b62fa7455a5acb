package main

import (
	"testing"

	"github.com/chromedp/chromedp"
)

func TestThePageLetsProtectOverruleExpected(t *testing.T) {
	const expected = `expected: [{subjects: ["user:*", "group:*", "sa:*/*"], reason: all is meant}]` + "\n"
	for protected, overrules := range map[string]bool{"prod/db": true, `"pr*/d*"`: true, "prod/d.b": false} {
		t.Run(protected, func(t *testing.T) {
			settings := save(t, "settings.yaml", expected+"protect: [{secrets: "+protected+", allow: [group:nobody]}]")
			p := open(t, "-f", demo, "--config", settings)
			p.visit("view=lookup")
			p.do(chromedp.SendKeys(chromedp.CSS("#lookup"), "prod/db"))
			p.expect(`location.hash.endsWith("db")`)
			p.shows("Who can read", "runs as ci/deployer")
			if overrules {
				p.lacks("Expected: all is meant")
			} else {
				p.shows("Expected: all is meant")
			}
		})
	}
}

package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"secret-audit/internal/testutil/synth"
)

var views = []string{"overview", "findings", "namespaces", "subjects", "map", "fixes", "coverage"}

func TestThePageKeepsItsStateInTheAddress(t *testing.T) {
	p := open(t, "-f", demo)
	p.visit("view=lookup")
	p.do(chromedp.SendKeys(chromedp.CSS("#lookup"), "prod/db"))
	p.shows("Who can read", "runs as ci/deployer")
	p.do(chromedp.Reload())
	p.shows("runs as ci/deployer")
	p.expect(`document.getElementById("lookup").value === "prod/db"`)
	p.click("user:sam")
	p.shows("What user:sam can read", "execs into")

	// Back passes over a typed word in one step.
	evaluate[bool](p, `history.go(-2), true`)
	p.shows("Name a Secret or a namespace")

	first := ask(t, "-f", demo).Findings[0]
	p.visit("view=finding&finding=" + first.Fingerprint)
	p.shows(first.Message)
}

func TestThePageByKeyboard(t *testing.T) {
	p := open(t, "-f", saveAll(t, slices.Collect(synth.Cluster(20))))
	p.visit("view=findings")
	p.do(chromedp.KeyEvent(kb.Tab + kb.Tab + kb.Enter))
	p.shows("26–50 of")
	p.do(chromedp.KeyEvent(kb.Enter))
	p.shows("51–75 of")
	p.do(chromedp.KeyEvent(kb.Tab + kb.Enter))
	p.shows("Fingerprint:")

	p.visit("view=findings")
	p.do(chromedp.Click(chromedp.CSS(`[data-key="findings Next below"]`)))
	p.shows("26–50 of")
	p.expect(`Math.abs(document.querySelector(".paged").getBoundingClientRect().top) < 100`)
}

func (p page) emulate(media emulation.SetEmulatedMediaParams) {
	p.t.Helper()
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, media)
	must(p.t, err)
}

func (p page) resize(width int64) {
	p.t.Helper()
	_, err := chromedp.Call(p.ctx, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: width, Height: 900})
	must(p.t, err)
	p.expect(fmt.Sprint("innerWidth === ", width))
}

const fitsSideways = `document.documentElement.scrollWidth <= innerWidth`

func TestThePageOnAPhoneAndOnPaper(t *testing.T) {
	dir := saveAll(t, slices.Collect(synth.Cluster(200)))
	p := open(t, "-f", dir)
	p.expect(`document.getElementById("data").type === "application/gzip"`)
	p.resize(420)
	for _, view := range append(views, "lookup&lookup=team-0001/shop-env") {
		p.visit("view=" + view)
		p.expect(fitsSideways + ` && document.querySelectorAll("*").length < 3000`)
	}

	const a4 = 718 // Pixels between the margins.
	p.resize(a4)
	p.emulate(emulation.SetEmulatedMediaParams{Media: "print"})
	for _, view := range views {
		p.visit("view=" + view)
		if !printed[bool](p, fitsSideways) {
			t.Errorf("paper cuts off the view %s", view)
		}
	}
	p.visit("view=findings&rule=last-applied-secret")
	p.shows("Showing only", "rule: last-applied-secret")
	want := synth.Planted(200)["last-applied-secret"]
	if got := printed[int](p, `document.querySelectorAll("article").length`); got != want || want <= 25 {
		t.Errorf("paper has %d findings of %d", got, want)
	}
}

func TestThePageFollowsTheTheme(t *testing.T) {
	p := open(t, "-f", demo)
	const light = `+getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] > 128`
	p.expect(light)
	p.emulate(emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}})
	p.expect(`!(` + light + `)`)
	p.do(chromedp.Click(chromedp.CSS("#theme")))
	p.expect(light)
}

func TestThePageShowsMarkupAsText(t *testing.T) {
	before := filepath.Join(t.TempDir(), "before.snapshot")
	succeed(t, "snapshot", before, "-f", demo)
	p := open(t, "-f", markupCluster(t), "--baseline", before)
	for _, view := range []string{"overview", "changes", "findings", "subjects&open=wide", "map&open=wide", "fixes", "lookup&lookup=*/*"} {
		p.visit("view=" + view)
		p.shows("<img src=x")
		p.expect(`document.images.length === 0 && document.scripts.length === 2 && document.title !== "run"`)
	}
}

func TestThePageGoesBackToItsPlace(t *testing.T) {
	p := open(t, "-f", saveAll(t, slices.Collect(synth.Cluster(60))))
	p.visit("view=findings&findings-from=26")
	evaluate[bool](p, `scrollTo(0, 900), true`)
	p.visit(evaluate[string](p, `document.querySelectorAll("article h3 a")[12].hash`))
	p.shows("Fingerprint:")
	evaluate[bool](p, `history.back(), true`)
	p.shows("26–50 of")
	p.expect(`scrollY === 900`)

	// The map has one list to page through, and a link starts at the same namespace in any window.
	p.visit("view=map&columns-from=31")
	const firstColumn = `document.querySelector(".matrix thead a").textContent`
	first := evaluate[string](p, firstColumn)
	p.resize(420)
	p.shows("Namespaces 31–35 of")
	p.expect(fmt.Sprintf(`%s === %q && document.querySelectorAll(".paged").length === 1`, firstColumn, first))
}

func TestThePagePrintsWhatIsFolded(t *testing.T) {
	p := open(t, "-f", demo)
	p.lookUp("prod/db")
	const builtin = "group:system:masters"
	p.lacks(builtin)
	if !strings.Contains(printed[string](p, `document.body.innerText`), builtin) {
		t.Errorf("paper lacks %s", builtin)
	}
}

func TestThePageDrawsALongChainWhole(t *testing.T) {
	objects := synth.Grant("prod", "read", synth.Rule("get", "", "secrets"), synth.User("step-0"))
	for i := range 12 {
		rule := synth.Rule("impersonate", "", "users", fmt.Sprint("step-", i))
		objects = append(objects, synth.Grant("", fmt.Sprint("step-", i), rule, synth.User(fmt.Sprint("step-", i+1)))...)
	}
	p := open(t, "-f", saveAll(t, objects))
	p.lookUp("prod/*")
	for _, width := range []int64{1280, 800, 360} {
		p.resize(width)
		p.expect(`document.querySelectorAll(".graph .name").length === 13 && [...document.querySelectorAll(".graph .fork > div")]
			.map((box) => box.getBoundingClientRect()).every((box) => box.left >= 0 && box.right <= innerWidth && box.width > 30)`)
	}
}

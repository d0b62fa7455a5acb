package main

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"secret-audit/internal/testutil/testenv"
)

// page is a report open in Chromium. The test fails if it throws, logs an error or asks for anything.
type page struct {
	t   *testing.T
	ctx context.Context
	// filters are added to the address of each look-up.
	filters string
}

func open(t *testing.T, args ...string) page {
	t.Helper()
	options := testenv.BrowserOptions(testenv.RequireProgram(t, "chromium"))
	url := "file://" + save(t, "report.html", succeed(t, append(args, "-o", "html")...))
	ctx, stop := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	t.Cleanup(stop)
	var faults atomic.Int32
	ctx, _ = chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			faults.Add(1)
			t.Log(e.ExceptionDetails)
		case *log.EventEntryAdded:
			faults.Add(1)
		case *network.EventRequestWillBeSent:
			if e.Request.URL != url {
				faults.Add(1)
			}
		}
	}))
	t.Cleanup(func() {
		if faults.Load() > 0 {
			t.Errorf("the page had %d errors or requests", faults.Load())
		}
	})
	p := page{t: t, ctx: ctx}
	p.do(chromedp.Navigate(url))
	p.expect(`document.scripts.length === 0 || document.querySelector("#tabs a") !== null`) // A review has no script.
	return p
}

func (p page) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	must(p.t, chromedp.Do(p.ctx, actions...))
}

// expect waits until an expression is true.
func (p page) expect(expression string) {
	p.t.Helper()
	if _, err := chromedp.Run(p.ctx, chromedp.Poll[bool](expression, chromedp.WithPollingInterval(20*time.Millisecond))); err != nil {
		p.t.Fatalf("%s: %v\nThe view reads:\n%s", expression, err, p.text())
	}
}

// shows waits until the view has some texts.
func (p page) shows(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		p.expect(fmt.Sprintf(`document.querySelector("main").innerText.includes(%q)`, text))
	}
}

func (p page) lacks(text string) {
	p.t.Helper()
	if view := p.text(); strings.Contains(view, text) {
		p.t.Errorf("the view has %q:\n%s", text, view)
	}
}

func (p page) text() string {
	p.t.Helper()
	return evaluate[string](p, `document.querySelector("main").innerText`)
}

func evaluate[T any](p page, expression string) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	must(p.t, err)
	return value
}

// visit goes to an address within the page, and returns when that is drawn.
func (p page) visit(address string) {
	p.t.Helper()
	evaluate[bool](p, fmt.Sprintf(`new Promise((done) => {
		addEventListener("hashchange", () => done(true), { once: true });
		location.hash = %q;
	})`, address))
}

// click follows the first link of the view that has some text.
func (p page) click(text string) {
	p.t.Helper()
	p.visit(evaluate[string](p, fmt.Sprintf(`[...document.querySelectorAll("#view a")].find((a) => a.textContent.includes(%q)).hash`, text)))
}

// printed gives the value of an expression while the page is laid out for paper, which has every row.
func printed[T any](p page, expression string) T {
	p.t.Helper()
	return evaluate[T](p, `{
		dispatchEvent(new Event("beforeprint"));
		const value = `+expression+`;
		dispatchEvent(new Event("afterprint"));
		value;
	}`)
}

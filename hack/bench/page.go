package main

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"secret-audit/internal/testutil/testenv"

	"github.com/chromedp/chromedp"
)

// page times how long Chromium takes to draw a dump's HTML report, at its first screen and at the readers of one Secret.
func (b *bench) page(ctx context.Context, dump, secret string) error {
	report := filepath.Join(b.dir, "report.html")
	if err := exec.CommandContext(ctx, b.program, "-f", dump, "-o", "html="+report).Run(); err != nil {
		return err
	}
	for _, view := range []struct{ name, address string }{
		{"its first screen", "view=overview"},
		{"the readers of one Secret", "view=lookup&lookup=" + secret},
	} {
		times := make([]time.Duration, 3)
		for i := range times {
			var err error
			if times[i], err = timeToDraw(ctx, "file://"+report+"#"+view.address); err != nil {
				return err
			}
		}
		slices.Sort(times)
		fmt.Printf("| opening the HTML report at %s | %.2f s | | | |\n", view.name, times[1].Seconds())
	}
	return nil
}

// timeToDraw starts a browser, and times from the request for an address until its view has a link to follow.
func timeToDraw(ctx context.Context, address string) (time.Duration, error) {
	ctx, stop := chromedp.NewExecAllocator(ctx, testenv.BrowserOptions("chromium")...)
	defer stop()
	ctx, _ = chromedp.NewContext(ctx)
	if err := chromedp.Do(ctx, chromedp.Navigate("about:blank")); err != nil {
		return 0, err
	}
	start := time.Now()
	if err := chromedp.Do(ctx, chromedp.Navigate(address)); err != nil {
		return 0, err
	}
	isDrawn := chromedp.Poll[bool](`document.querySelector("#view a")?.offsetHeight > 0`, chromedp.WithPollingInterval(20*time.Millisecond))
	_, err := chromedp.Run(ctx, isDrawn)
	return time.Since(start), err
}

package testenv

import (
	"os"

	"github.com/chromedp/chromedp"
)

// BrowserOptions start the Chromium at a path, with a window of a usual size and no way to the network.
func BrowserOptions(path string) []chromedp.ExecAllocatorOption {
	return append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"), chromedp.WindowSize(1280, 900))
}

package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	markdownLink = regexp.MustCompile(`\]\(([^():\s]+)\)`)
	// mentionedPage is how messages, reports and comments name a page of the manual.
	mentionedPage   = regexp.MustCompile(`[ ("](docs/[a-z/-]+\.md(?:#[a-z-]+)?)`)
	markdownHeading = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchors    = regexp.MustCompile(`[^a-z0-9 -]`)
)

// TestLinksLeadToPagesThatExist reads the pages, the code, the rules and the example of each report.
func TestLinksLeadToPagesThatExist(t *testing.T) {
	root, checked := os.DirFS("../.."), 0
	must(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			if slices.Contains([]string{".git", "node_modules", "bin", "dist"}, path.Base(name)) {
				return fs.SkipDir
			}
			return err
		}
		text, err := fs.ReadFile(root, name)
		if err != nil || strings.HasSuffix(name, "_test.go") {
			return err
		}
		var targets []string
		for _, match := range mentionedPage.FindAllStringSubmatch(string(text), -1) {
			targets = append(targets, match[1])
		}
		if path.Ext(name) == ".md" {
			targets = linksOf(name, string(text))
		}
		for _, target := range targets {
			if checked++; !leadsSomewhere(root, target) {
				t.Errorf("%s leads to %s, which does not exist", name, target)
			}
		}
		return nil
	}))
	if checked == 0 {
		t.Error("no link was found")
	}
}

// linksOf lists a page's links within the repository, as paths from its root.
func linksOf(name, page string) []string {
	var targets []string
	for _, match := range markdownLink.FindAllStringSubmatch(page, -1) {
		if strings.HasPrefix(match[1], "#") {
			targets = append(targets, name+match[1])
		} else {
			targets = append(targets, path.Join(path.Dir(name), match[1]))
		}
	}
	return targets
}

func leadsSomewhere(root fs.FS, target string) bool {
	file, anchor, hasAnchor := strings.Cut(target, "#")
	if _, err := fs.Stat(root, file); err != nil || !hasAnchor {
		return err == nil
	}
	page, _ := fs.ReadFile(root, file) // A folder has no headings.
	return slices.ContainsFunc(markdownHeading.FindAllStringSubmatch(string(page), -1), func(heading []string) bool {
		return strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-") == anchor
	})
}

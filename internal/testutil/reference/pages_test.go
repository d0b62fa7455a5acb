package reference

import "testing"

func TestReferenceOfRendering(t *testing.T) {
	page := New(t, "Rendering", "This page says how a repository's files become objects, and what is a gap. "+
		"[Gating pull requests](../gate.md) says what a gate does with a gap.")
	for _, dir := range []string{"source/tree", "source/gitops/flux", "source/gitops/argocd", "source/gitops", "source/fetch", "source/sandbox"} {
		page.Package(dir)
	}
	page.Check("rendering.md")
}

func TestReferenceOfFormats(t *testing.T) {
	page := New(t, "Formats and sizes of input", "This page has the details of each [input](../inputs.md), and the bounds past which it is refused.")
	for _, dir := range []string{"source/manifest", "source/live", "source/etcd", "model/snapshot", "model/iam", "auditlog/logfile"} {
		page.Package(dir)
	}
	page.Check("formats.md")
}

func TestReferenceOfCredentials(t *testing.T) {
	page := New(t, "Credentials", "This page says how the [rules](rules.md) on credentials search, and what a finding may show.")
	page.Package("collect/credentials")
	page.Check("credentials.md")
}

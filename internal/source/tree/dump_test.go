package tree_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"secret-audit/internal/source"
	"secret-audit/internal/source/git"
	"secret-audit/internal/source/repo"
)

func TestADumpsDeployersAreNotFollowedIntoTheRepositoryAroundIt(t *testing.T) {
	const (
		address = "https://git.example.com/shop"
		pod     = "---\n{apiVersion: v1, kind: Pod, metadata: {name: web, resourceVersion: '7'}}\n"
		outside = "-- apps/web/a.yaml --\n{apiVersion: v1, kind: ConfigMap, metadata: {name: outside}}\n"
		spec    = "{source: {repoURL: '" + address + "', path: apps/web}, destination: {server: 'https://kubernetes.default.svc', namespace: web}}"
	)
	deployers := map[string]string{
		"Flux": "{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: a, STAMP}, spec: {url: '" + address + "'}}\n---\n" +
			"{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: a, STAMP}, spec: {path: ./, sourceRef: {kind: GitRepository, name: a}}}\n",
		"Application": "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a, STAMP}, spec: " + spec + "}\n",
		"ApplicationSet": "{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: a, STAMP}, " +
			"spec: {generators: [{list: {elements: [{n: b}]}}], template: {metadata: {name: b}, spec: " + spec + "}}}\n",
	}
	for name, c := range map[string]struct {
		written, ownRemote, gate bool
		beside                   string
		followed, gap            bool
	}{
		"a dump":                            {beside: pod},
		"a dump in its own repository":      {beside: pod, ownRemote: true},
		"one copied object":                 {gap: true},
		"one copied into its repository":    {ownRemote: true, followed: true},
		"a made-up dump in a gate":          {beside: pod, gate: true, gap: true},
		"a made-up dump in a gate, at home": {beside: pod, gate: true, ownRemote: true, followed: true},
		"a written object beside a dump":    {written: true, beside: pod, followed: true},
	} {
		for kind, deployer := range deployers {
			t.Run(name+"/"+kind, func(t *testing.T) {
				stamp := "resourceVersion: '7'"
				if c.written {
					stamp = "uid: a"
				}
				reader, _ := readerOf(t, "-- dump/all.yaml --\n"+strings.ReplaceAll(deployer, "STAMP", stamp)+c.beside+outside)
				for _, words := range [][]string{{"init", "-q"}, {"add", "."}} {
					command := exec.CommandContext(t.Context(), "git", words...)
					command.Dir = reader.Tree.Root
					must(t, command.Run())
				}
				got := &seen{}
				reader.Tree.Git = git.NewTracker(repo.WorkDir(reader.Tree.Root)).In(t.Context(), reader.Tree.Root)
				reader.Sink = got
				reader.Cluster = func(source.Cluster) source.Sink { return got }
				reader.Authored = c.gate
				if c.ownRemote {
					reader.Remotes = func() []string { return []string{address} }
				}
				reader.Folder(t.Context(), "dump")
				followed := slices.ContainsFunc(got.objects, func(o string) bool { return strings.HasPrefix(o, "outside@") })
				if followed != c.followed || (len(got.gaps) > 0) != c.gap {
					t.Errorf("got %s", got)
				}
			})
		}
	}
}

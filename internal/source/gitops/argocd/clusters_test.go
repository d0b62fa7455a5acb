package argocd_test

import (
	"strings"
	"testing"
)

func TestAClusterSecretJoinsDestinations(t *testing.T) {
	secret := func(secretType, data string) string {
		return "-- cluster/secret.yaml --\n{apiVersion: v1, kind: Secret, metadata: {name: c, labels: {argocd.argoproj.io/secret-type: " + secretType + "}}, " + data + "}\n"
	}
	const byAddress = "-- cluster/second.yaml --\n{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: second}, spec: " +
		"{source: {" + here + "path: plain/deep}, destination: {server: 'https://edge.example.com'}}}\n"
	const local = "stringData: {name: main, server: 'https://kubernetes.default.svc'}"
	for name, c := range map[string]struct{ files, accounts string }{
		"no Secret":           {accounts: "main/a"},
		"its own cluster":     {files: secret("cluster", local), accounts: "a"},
		"a domain of its own": {files: secret("cluster", "stringData: {name: main, server: 'https://kubernetes.default.svc.corp.internal'}"), accounts: "a"},
		"another type":        {files: secret("repository", local), accounts: "main/a"},
		"an encrypted server": {files: secret("cluster", "stringData: {name: main, server: 'ENC[AES256_GCM]'}"), accounts: "main/a"},
		"another cluster":     {files: byAddress + secret("cluster", "data: {name: bWFpbg==}, stringData: {server: 'https://edge.example.com'}"), accounts: "main/a main/b"},
		"an unused name":      {files: byAddress + secret("cluster", "stringData: {name: far, server: 'https://edge.example.com'}"), accounts: "edge.example.com/b main/a"},
	} {
		result := read(t, "Application", "source: {"+here+"path: plain}, destination: {name: main}", c.files)
		if got := strings.Join(result.Accounts, " "); got != c.accounts {
			t.Errorf("%s: got the accounts %q, want %q", name, got, c.accounts)
		}
	}
}

package fetch

import "testing"

func TestSameRepository(t *testing.T) {
	// Each list is the spellings of one repository.
	repositories := [][]string{
		{"https://github.com/shop/deploy", "git@github.com:Shop/deploy.git", "git@github.com/shop/deploy", "ssh://git@ssh.github.com:443/shop/deploy.git/"},
		{"https://github.com/shop/other", "github.com/shop/other"},
		{
			"https://shop@dev.azure.com/shop/platform/_git/deploy", "git@ssh.dev.azure.com:v3/shop/platform/deploy", "ssh://git@ssh.dev.azure.com/v3/shop/platform/deploy",
			"https://shop.visualstudio.com/DefaultCollection/platform/_git/deploy", "shop@vs-ssh.visualstudio.com:v3/shop/platform/deploy",
		},
		{"https://dev.azure.com/shop/_git/deploy", "git@ssh.dev.azure.com:v3/shop/deploy/deploy"},
		{"https://git.example.com/scm/OPS/deploy.git", "ssh://git@git.example.com:7999/ops/deploy.git", "git@git.example.com:ops/deploy", "https://git.example.com/bitbucket/scm/ops/deploy"},
		{"https://git.example.com/scm/shop/deploy"},
		{"https://git.example.com/shop/deploy", "http://git.example.com:8080/shop/deploy"},
		{"https://me@bitbucket.org/shop/deploy.git", "ssh://git@altssh.bitbucket.org:443/shop/deploy"},
	}
	for i, spellings := range repositories {
		for j, others := range repositories {
			for _, a := range spellings {
				if got := SameRepository(a, others[0]); got != (i == j) {
					t.Errorf("%s and %s: got %v", a, others[0], got)
				}
			}
		}
	}
}

func TestHTTPSAddressOfAnSSHOne(t *testing.T) {
	for address, want := range map[string]string{
		"git@ssh.dev.azure.com:v3/shop/platform/deploy": "https://dev.azure.com/shop/platform/_git/deploy",
		"ssh://git@git.example.com:7999/ops/deploy.git": "https://git.example.com/scm/ops/deploy.git",
		"ssh://git@git.example.com:2222/ops/deploy.git": "https://git.example.com/ops/deploy.git",
	} {
		if got := rewritten(address, toHTTPS); got != want {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
}

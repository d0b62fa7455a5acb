package addons

import "testing"

func TestPlain(t *testing.T) {
	for text, want := range map[string]bool{
		"team-01":                       true,
		"^(dev|stg|prd|uat)-[a-z0-9]+$": true,
		"tier in (web,db),env!=prod":    true,
		"kubernetes.io/metadata.name=a": true,
		"ann@example.com":               true,
		"!kube-*":                       true,
		"prod/shop/DB_PASSWORD":         true,
		"Zebra77horse":                  false,
		"qzvk-wjxp-hgfd":                false,
		"Xk3!pq9z":                      false,
		"Pa$$word":                      false,
		"tulip#47":                      false,
		"xkq*Wjp+hgfd?zq":               false,
	} {
		if Plain(text) != want {
			t.Errorf("Plain(%q) is not %v", text, want)
		}
	}
}

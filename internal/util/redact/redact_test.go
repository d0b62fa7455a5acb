package redact

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestNamesAreShown(t *testing.T) {
	for name := range strings.FieldsSeq(`DB_PASSWORD dbPassword PGPASSWORD --auth-token -Djavax.net.ssl.keyStorePassword app.v2.yaml
		kubectl.kubernetes.io/last-applied-configuration kapp.k14s.io/original NEO4J_AUTH oauth2Proxy s3Bucket k8s-sa 01-init.sql
		v1beta1 v1.12.3 AWS_SECRET_ACCESS_KEY postgresql.conf htpasswd $password users[0] RABBITMQ_ERLANG_COOKIE
		mysqldump x509 tls.crt .dockerconfigjson httpsProxy APIKey 2025-01-31.sql log4j2.properties initdbScripts
		sslmode smtp.tls user1 sha256 route53 TLSConfig allowedURLs seLinuxOptions policies.kyverno.io/title http2Enabled`) {
		if !IsName(name) {
			t.Errorf("%s is withheld", name)
		}
	}
}

func TestWhatPeopleChooseAsPasswordsIsWithheld(t *testing.T) {
	for _, text := range []string{
		"", "Zebra77horse", "S3cr3tPass", "-pS3cr3tPass", "Bhz5zoMt", "admin:Zebra77horse", "DB_PASSWORD=hunter", "p@ssword", "pass!",
		"correct horse battery staple", "550e8400-e29b-41d4-a716-446655440000", "123456789012", "пароль",
		"Summer2024", "admin123", "Password1", "Passw0rd", "letmein99", "Tr0ub4dor", "Otter42Canal", "qzvk-wjxp-hgfd-bnmq",
		"kJ8x2Lq9-Zt4Vb7Nw_3RpYc6Hd", "my-s3cr3t-pw",
	} {
		got := Name(text, Position(1))
		if got != "#2" {
			t.Errorf("%q is shown as %q", text, got)
		}
	}
}

func TestRandomTextIsWithheld(t *testing.T) {
	const small, capitals, digits = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
	random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // It is meant to repeat.
	for _, c := range []struct {
		alphabet          string
		length, mostShown int
	}{
		{small + capitals + digits, 8, 100},
		{small + capitals + digits, 12, 15},
		{small + capitals + digits, 20, 0},
		{small + capitals + digits + "-_", 24, 1},
		{small + capitals, 16, 20},
		{digits + "abcdef", 16, 0},
		{capitals + "234567", 26, 0},
		{small, 16, 100},
	} {
		shown := 0
		for range 10_000 {
			text := make([]byte, c.length)
			for i := range text {
				text[i] = c.alphabet[random.IntN(len(c.alphabet))]
			}
			if IsName(string(text)) {
				shown++
			}
		}
		if shown > c.mostShown {
			t.Errorf("%d of 10,000 texts of %d letters from %s are shown", shown, c.length, c.alphabet)
		}
	}
}

func TestPathKeepsItsShape(t *testing.T) {
	got := Path("../raw/Zebra77horse/app.yaml")
	if got != "../raw/…/app.yaml" {
		t.Error(got)
	}
}

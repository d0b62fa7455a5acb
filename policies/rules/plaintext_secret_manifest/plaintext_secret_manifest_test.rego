package rules.plaintext_secret_manifest_test

import data.lib.fixture
import data.rules.plaintext_secret_manifest as rule

test_fires_on_a_password if {
	given := fixture.facts({"candidates": [fixture.candidate("secret", "password", "mixed")]})
	some finding in rule.findings with input as given
	finding.field == "secret[password]"
}

test_quiet_on_a_file_with_no_credential if {
	given := fixture.facts({"candidates": [fixture.candidate("secret", "app.yaml", "document")]})
	count(rule.findings) == 0 with input as given
}

test_quiet_on_ciphertext if {
	given := fixture.facts({"candidates": [fixture.candidate("secret", "password", "ciphertext")]})
	count(rule.findings) == 0 with input as given
}

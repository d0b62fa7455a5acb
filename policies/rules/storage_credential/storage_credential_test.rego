package rules.storage_credential_test

import data.lib.fixture
import data.rules.storage_credential as rule

test_fires_on_a_password if {
	given := fixture.facts({"candidates": [fixture.candidate("storage", "password", "mixed")]})
	some finding in rule.findings with input as given
	contains(finding.message, "holds a password")
}

test_quiet_on_the_name_of_a_secret if {
	given := fixture.facts({"candidates": [fixture.candidate("storage", "password_secret_name", "term")]})
	count(rule.findings) == 0 with input as given
}

package rules.resource_credential_test

import data.lib.fixture
import data.rules.resource_credential as rule

test_fires_on_a_password if {
	given := fixture.facts({"candidates": [fixture.candidate("resource", "admin_password", "word")]})
	some finding in rule.findings with input as given
	contains(finding.message, "admin_password holds a password")
}

test_quiet_on_the_name_of_a_secret if {
	given := fixture.facts({"candidates": [fixture.candidate("resource", "password_secret", "term")]})
	count(rule.findings) == 0 with input as given
}

test_quiet_outside_resources if {
	given := fixture.facts({"candidates": [fixture.candidate("data", "admin_password", "word")]})
	count(rule.findings) == 0 with input as given
}

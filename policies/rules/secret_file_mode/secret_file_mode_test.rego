package rules.secret_file_mode_test

import data.lib.fixture
import data.rules.secret_file_mode as rule

test_quiet_on_the_default if {
	given := fixture.workload({"mode": 420})
	count(rule.findings) == 0 with input as given
}

test_fires_on_the_default_when_rated if {
	given := fixture.workload({"mode": 420})
	count(rule.findings) == 1 with input as given with data.rated_rules as ["secret-file-mode"]
}

test_fires_on_0777 if {
	given := fixture.workload({"mode": 511})
	some finding in rule.findings with input as given
	contains(finding.message, "mounts Secret db")
}

test_quiet_on_0440 if {
	given := fixture.workload({"mode": 288})
	count(rule.findings) == 0 with input as given
}

test_quiet_on_a_configmap if {
	given := fixture.workload({"mode": 511, "kind": "ConfigMap"})
	count(rule.findings) == 0 with input as given
}

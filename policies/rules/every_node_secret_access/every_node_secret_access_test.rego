package rules.every_node_secret_access_test

import data.lib.fixture
import data.rules.every_node_secret_access as rule

_agent := {"kind": "DaemonSet", "namespace": "ops", "name": "agent"}

test_fires_on_a_daemon_set_that_reaches_everything if {
	given := fixture.subject("sa:ops/agent", {"all": fixture.view(["*"]), "daemonSets": [_agent]})
	some finding in rule.findings with input as given
	startswith(finding.message, "Each node that runs DaemonSet ops/agent holds a token of sa:ops/agent.")
}

test_quiet_without_a_daemon_set if {
	given := fixture.subject("sa:ops/agent", {"all": fixture.view(["*"])})
	count(rule.findings) == 0 with input as given
}

test_quiet_on_some_namespaces if {
	given := fixture.subject("sa:ops/agent", {"all": fixture.view(["ops", "prod"]), "daemonSets": [_agent]})
	count(rule.findings) == 0 with input as given
}

package rules.view_role_secret_access_test

import data.lib.fixture
import data.rules.view_role_secret_access as rule

test_exec_in_view_fires if {
	routes := [fixture.route("pod-exec", "*")]
	count(rule.findings) == 1 with input as {"aggregatedInto": ["edit", "view"], "routes": routes}
}

test_exec_in_edit_is_quiet if {
	count(rule.findings) == 0 with input as {"aggregatedInto": ["edit"], "routes": [fixture.route("pod-exec", "*")]}
}

test_view_of_other_kinds_is_quiet if {
	count(rule.findings) == 0 with input as {"aggregatedInto": ["view"], "routes": []}
}

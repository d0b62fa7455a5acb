package rules.no_exec_in_production_test

import data.lib.fixture
import data.rules.no_exec_in_production as rule

_ann(route, namespace, env) := fixture.subject("user:ann", {"routes": [object.union(
	fixture.route(route, namespace),
	{"namespaceLabels": {"env": env}},
)]})

test_fires_in_production if {
	count(rule.findings) == 1 with input as _ann("pod-exec", "shop", "production")
}

test_fires_on_the_whole_cluster if {
	count(rule.findings) == 1 with input as _ann("pod-exec", "*", "")
}

test_quiet_in_staging if {
	count(rule.findings) == 0 with input as _ann("pod-exec", "shop", "staging")
}

test_quiet_on_another_route if {
	count(rule.findings) == 0 with input as _ann("read", "shop", "production")
}

test_quiet_on_call if {
	ann := _ann("pod-exec", "shop", "production")
	count(rule.findings) == 0 with input as ann with data.parameters as {"on_call": ["user:ann"]}
}

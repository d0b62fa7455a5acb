package rules.admission_policy_weakened_test

import data.rules.admission_policy_weakened as rule

test_a_removed_policy_names_what_passes if {
	some finding in rule.findings with input as {"removed": true, "allows": "user:ann to use pods/exec", "gainers": []}
	finding.message == "The policy is gone, which allows user:ann to use pods/exec."
}

test_a_changed_policy_names_who_gains if {
	changed := {"removed": false, "allows": "user:ann to use pods/exec", "gainers": ["user:ann"]}
	some finding in rule.findings with input as changed
	finding.message == "The policy now allows user:ann to use pods/exec. By that, user:ann can reach more Secrets."
}

test_an_unchanged_policy_that_can_be_undone if {
	some finding in rule.findings with input as {"removed": false, "allows": "", "gainers": ["group:devs"]}
	startswith(finding.message, "Somebody whom the policy held")
}

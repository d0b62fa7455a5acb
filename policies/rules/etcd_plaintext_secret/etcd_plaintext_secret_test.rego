package rules.etcd_plaintext_secret_test

import data.lib.fixture
import data.rules.etcd_plaintext_secret as rule

test_fires_on_the_current_revision if {
	given := fixture.secret({"stored": {"clear": true, "oldClear": 0, "deleted": false}})
	some finding in rule.findings with input as given
	contains(finding, "holds this Secret in clear")
}

test_counts_old_revisions if {
	given := fixture.secret({"stored": {"clear": false, "oldClear": 2, "deleted": false}})
	some finding in rule.findings with input as given
	contains(finding.message, "2 earlier revisions")
}

test_asks_only_to_defragment_what_is_compacted if {
	given := fixture.secret({"stored": {"clear": false, "oldClear": 1, "freed": 1, "deleted": true}})
	some finding in rule.findings with input as given
	contains(finding.fix, "Defragment each member")
}

test_quiet_when_encrypted if {
	given := fixture.secret({"stored": {"clear": false, "oldClear": 0, "deleted": false}})
	count(rule.findings) == 0 with input as given
}

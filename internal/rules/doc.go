// Package rules loads and prepares the Rego rules once, built-in and users'
// alike, and evaluates them against one input at a time.
//
// # Metadata
//
//   - `title`, `custom.severity`, `custom.fix` and `schemas` are required. `description` may say more.
//   - `custom.needs` lists fields of the input, of which one must be set for the rule to fire, as in `[secret.applied]`. The rule is
//     not run on other inputs, which saves most of a large scan.
//   - `custom.audience` says whether a finding tells who can read its object. The default is true for ConfigMaps and custom resources.
//   - `custom.rank`, above 0, makes a rule on subjects one of those of which a subject gets only the worst. The lowest rank wins a tie.
//
// # Findings
//
// Each member of `findings` is a message, or an object with these fields:
//
//   - `message` says what is wrong, and why it matters. It is required.
//   - `fix` and `severity` replace those of the metadata.
//   - `field` and `location` say where it is. Pass on those of the input.
//   - `key` tells apart two findings on one field or subject, in fingerprints and in a gate.
//   - `through` names the view of a subject, such as `all`, whose chain the finding shows.
//   - `binding` is the binding of a subject to point at. The finding then shows no chain.
//
// # Helpers
//
//   - `data.lib.credential` has `what(candidate)`, which is defined only for a credential, `place(candidate)` and `removal(object, annotation)`.
//   - `data.lib.reach` has `phrase(view)` and `advice(subject)`.
//   - `data.lib.kubectl` has `quote(text)`, `target(object)` and `audit(arguments)`, which give words that are safe to paste into a shell.
//   - `data.lib.words` has `plural(n, noun)`, `list(names)` and `some_of(names)`.
//   - `data.lib.fixture` builds inputs in tests, with `facts`, `candidate`, `secret`, `subject`, `view`, `route` and `workload`.
package rules

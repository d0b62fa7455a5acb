# METADATA
# description: Helpers for the wording of messages.
package lib.words

# METADATA
# scope: document
# description: A number with its noun, such as "1 pod" or "3 pods".
plural(1, noun) := sprintf("1 %s", [noun])

plural(n, noun) := sprintf("%d %ss", [n, noun]) if n != 1

# METADATA
# scope: document
# description: The first three of some names, and a count of the rest.
some_of(names) := list(names) if count(names) <= 3

some_of(names) := sprintf("%s and %d more", [concat(", ", array.slice(sort(names), 0, 3)), count(names) - 3]) if {
	count(names) > 3
}

# METADATA
# scope: document
# description: An array or a set of names as a sentence has them, such as "a, b and c".
list(names) := concat("", names) if count(names) < 2

list(names) := sprintf("%s and %s", [concat(", ", array.slice(all_names, 0, last)), all_names[last]]) if {
	all_names := [name | some name in names]
	last := count(all_names) - 1
	last > 0
}

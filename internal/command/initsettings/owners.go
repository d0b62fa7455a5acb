package initsettings

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"secret-audit/internal/model/inventory"
	"secret-audit/internal/settings"
	"secret-audit/internal/util/redact"
)

// findOwners picks the label or annotation that marks owners.
//
// A key such as team is one by its name. Any other is one if its values show in the names of the subjects that are bound
// there, as payments does in the group payments-devs: that finds cost-center or dept too. Among those, the key that
// explains the most names wins, then the one on the most namespaces, and then a label.
func (c *cluster) findOwners() settings.Owners {
	marked := map[settings.Owners]int{}
	for _, ns := range c.inv.Namespaces {
		for key := range ns.Labels {
			marked[settings.Owners{Label: key}]++
		}
		for key, value := range ns.Annotations {
			if value != redact.Withheld {
				marked[settings.Owners{Annotation: key}]++
			}
		}
	}
	explained := map[settings.Owners]int{}
	candidates := slices.DeleteFunc(slices.Collect(maps.Keys(marked)), func(o settings.Owners) bool {
		key := o.Label + o.Annotation
		if isStandard(key) {
			return true
		}
		var values int
		explained[o], values = c.namesExplained(o)
		return !inventory.NamesOwner(key) && (values < 2 || isEnvironment(key))
	})
	if len(candidates) == 0 {
		return settings.Owners{}
	}
	return slices.MinFunc(candidates, func(a, b settings.Owners) int {
		return cmp.Or(explained[b]-explained[a], marked[b]-marked[a], cmp.Compare(a.Annotation, b.Annotation), cmp.Compare(a.Label, b.Label))
	})
}

// namesExplained counts the rights whose subject is named for the value of a key, and the values for which one is.
// A value that only repeats the namespace's name explains nothing that {namespace} would not.
func (c *cluster) namesExplained(key settings.Owners) (rights, values int) {
	telling := map[string]bool{}
	for _, r := range c.rights {
		value := key.Of(c.inv, r.namespace)
		if replaceWord(r.subject.Name, value, "") == r.subject.Name {
			continue
		}
		rights++
		if value != r.namespace {
			telling[value] = true
		}
	}
	return rights, len(telling)
}

// isStandard holds for the keys that Kubernetes, Helm and Flux put on a namespace.
func isStandard(key string) bool {
	domain, _, _ := strings.Cut(key, "/")
	return slices.ContainsFunc([]string{"kubernetes.io", "k8s.io", "helm.sh", ".toolkit.fluxcd.io"}, func(suffix string) bool {
		return strings.HasSuffix(domain, suffix)
	})
}

// isEnvironment holds for a key whose values show in names too, as in prod-admins, and are no owners.
func isEnvironment(key string) bool {
	return slices.Contains([]string{"env", "environment", "stage", "tier"}, key[strings.LastIndex(key, "/")+1:])
}

// replaceWord replaces a word where no letter or digit touches it, so that "data" is not found in "database-admins".
func replaceWord(text, word, with string) string {
	inWord := func(i int) bool {
		return i >= 0 && i < len(text) && (unicode.IsLetter(rune(text[i])) || unicode.IsDigit(rune(text[i])))
	}
	var out strings.Builder
	for i := 0; i < len(text); {
		if word != "" && strings.HasPrefix(text[i:], word) && !inWord(i-1) && !inWord(i+len(word)) {
			out.WriteString(with)
			i += len(word)
		} else {
			out.WriteByte(text[i])
			i++
		}
	}
	return out.String()
}

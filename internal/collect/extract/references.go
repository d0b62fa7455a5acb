package extract

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"secret-audit/internal/ident"
	"secret-audit/internal/inventory"
	"secret-audit/internal/kinds"
	"secret-audit/internal/kube"
	"secret-audit/internal/source"
)

// There are thousands of custom kinds, so a reference to a Secret is found by its field's name and shape, and by
// the kind's row only where those fail. The shapes:
//
//	tlsSecretName: db                     a name, in a field that says so
//	passwordSecretRef: {name: db}         a mapping with a name, in a field that says so
//	from: {kind: Secret, name: db}        a mapping whose kind or type says so
//	password: {name: db, key: password}   a mapping of only a name and a key, in a field that is not about a ConfigMap
//	caSecret: db                          a guess: it may be a Secret's name, or the secret itself
//
// A guess is kept only if a Secret of that name exists, so no password is ever taken for a name and saved.
var (
	nameField    = regexp.MustCompile(`(?i)(secret[-_]?name|existingSecret)$`)
	mappingField = regexp.MustCompile(`(?i)(secrets?|secret(key)?(refs?|selector)|credentialsRef)$`)
	guessField   = regexp.MustCompile(`(?i)(secrets?|secret[-_]?(refs?|names?)|credentials?([-_]?name)?|ssl-certificate)$`)
	// Crossplane's managed resources, of which there are more kinds than of all others together.
	producingField = regexp.MustCompile(`^writeConnectionSecretTo(Ref)?$`)
)

// isObjectName reports whether text is a DNS name, or a template for one with variables such as ${APP} or $(APP).
func isObjectName(text string) bool {
	const longest = 253
	dns := !strings.ContainsFunc(text, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' && r != '.' })
	return text != "" && len(text) <= longest && (dns || strings.Contains(text, "${") || strings.Contains(text, "$("))
}

// references finds the Secrets that one object names.
type references struct {
	object *kube.Object
	entry  inventory.Entry
	// sure and guessed are the links so far.
	sure, guessed []inventory.Link
	// filled holds the rows' paths that the object has set.
	filled map[string]bool
}

func referencesOf(o *kube.Object, e inventory.Entry) *references {
	r := &references{object: o, entry: e}
	row := o.Type.Row()
	if !o.Type.Builtin() || len(row.Secrets) > 0 {
		r.body()
	}
	for _, ref := range row.Secrets {
		switch how := cmp.Or(ref.How, inventory.HowReference); {
		case ref.Annotation != "":
			r.add(&r.sure, how, "", o.Meta.Annotations[ref.Annotation], source.Path{"metadata", "annotations", ref.Annotation})
		case ref.Name != "" && !r.filled[ref.Path]:
			r.add(&r.sure, how, "", strings.ReplaceAll(ref.Name, "{name}", o.ID.Name), nil)
		}
	}
	r.guessIn(o.Meta.Annotations, "metadata", "annotations")
	switch {
	case o.Account != nil:
		r.account()
	case o.Pod != nil && len(o.Meta.OwnerReferences) == 0:
		r.flags()
	case o.Type.Core(kinds.ConfigMap):
		r.guessIn(o.Data.Data, "data")
	}
	return r
}

// add records a name, or NAMESPACE/NAME. With no namespace it is the object's or, for an object in none, any.
func (r *references) add(to *[]inventory.Link, how, namespace, name string, at source.Path) {
	if before, after, found := strings.Cut(name, "/"); found && !strings.Contains(before, "${") {
		namespace = before
		name = after
	}
	secret := ident.Scope{Namespace: cmp.Or(namespace, r.entry.ID.Namespace, ident.Any), Name: name}
	for _, part := range []*string{&secret.Namespace, &secret.Name} {
		switch {
		case strings.Contains(*part, "${pv"): // A StorageClass leaves it to each claim.
			*part = ident.Any
		case !isObjectName(*part) && (part == &secret.Name || *part != ident.Any):
			return
		}
	}
	link := inventory.Link{Entry: r.entry, Secret: secret, How: how}
	if !r.entry.Observed {
		link.Location = r.object.Locate(at...)
	}
	*to = append(*to, link)
}

func (r *references) account() {
	for _, pull := range r.object.Account.ImagePullSecrets {
		r.add(&r.sure, inventory.HowPull, "", pull.Name, nil)
	}
	for _, secret := range r.object.Account.Secrets {
		r.add(&r.sure, inventory.HowToken, "", secret.Name, nil)
	}
}

func (r *references) guess(key, value string, at source.Path) {
	// The regular expressions are slow, and few keys come near.
	const longestPath = 63 + 1 + 253
	lower := strings.ToLower(key)
	near := strings.Contains(lower, "secret") || strings.Contains(lower, "credential") || strings.Contains(lower, "certificate")
	if near && len(value) <= longestPath && guessField.MatchString(key) {
		r.add(&r.guessed, inventory.HowReference, "", value, at)
	}
}

func (r *references) guessIn(entries map[string]string, section ...string) {
	for key, value := range entries {
		r.guess(key, value, source.Path(section).To(key))
	}
}

// flags finds the Secrets that a controller is told to read through the API: --tls-secret=NAME, or SECRET_NAME.
func (r *references) flags() {
	for c := range r.object.Pod.AllContainers() {
		words := slices.Concat(c.Command, c.Args)
		for i, word := range words {
			flag, value, attached := strings.Cut(word, "=")
			if !attached && i+1 < len(words) {
				value = words[i+1]
			}
			if strings.HasPrefix(flag, "-") {
				// $(POD_NAMESPACE)/NAME is in the pod's own namespace.
				r.guess(flag, strings.TrimPrefix(value, "$(POD_NAMESPACE)/"), c.Path("args"))
			}
		}
		for i, env := range c.Env {
			r.guess(env.Name, env.Value, c.Path("env", strconv.Itoa(i)))
		}
	}
}

// mapping is a JSON object of a kind whose fields are not known.
type mapping = map[string]any

// field is a place in an object's body.
type field struct {
	path source.Path
	// pattern is the path as a row writes it.
	pattern string
	// key is the nearest key, and parent the mapping that has it.
	key    string
	parent mapping
}

func (r *references) body() {
	root, err := kube.Fields[mapping](r.object.Source)
	if err != nil {
		return // The object has been decoded, so it is a mapping.
	}
	r.filled = map[string]bool{}
	delete(*root, "metadata")
	delete(*root, "status")
	r.walk(field{}, *root)
}

func (r *references) walk(at field, value any) {
	if at.key != "" && r.take(at, value) {
		return
	}
	switch v := value.(type) {
	case []any:
		for i, item := range v {
			r.walk(field{at.path.To(strconv.Itoa(i)), at.pattern + "[]", at.key, at.parent}, item)
		}
	case mapping:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			r.walk(field{at.path.To(key), strings.TrimPrefix(at.pattern+"."+key, "."), key, v}, v[key])
		}
	}
}

// take records a value if it is a reference, and reports whether there is no more to find below it.
func (r *references) take(at field, value any) bool {
	how, ok := r.howOf(at, value)
	switch v := value.(type) {
	case string:
		if ok && how != kinds.NoSecret {
			r.add(&r.sure, how, namespaceBeside(at), v, at.path)
		} else if !ok {
			r.guess(at.key, v, at.path)
		}
	case mapping:
		if ok && how != kinds.NoSecret && isKind(v, kinds.Secret, "") {
			r.add(&r.sure, how, text(v, "namespace"), text(v, "name"), at.path)
		}
	}
	return how == kinds.NoSecret
}

// howOf says how a field uses a Secret, by the kind's row or else by its shape.
func (r *references) howOf(at field, value any) (string, bool) {
	for _, ref := range r.object.Type.Row().Secrets {
		if ref.Path == at.pattern {
			r.filled[ref.Path] = value != "" && value != nil
			return cmp.Or(ref.How, inventory.HowReference), true
		}
	}
	switch v := value.(type) {
	case string:
		return inventory.HowReference, nameField.MatchString(at.key)
	case mapping:
		if text(v, "name") != "" && producingField.MatchString(at.key) {
			return inventory.HowProduces, true
		}
		return inventory.HowReference, text(v, "name") != "" && namesSecret(at, v)
	}
	return "", false
}

func namesSecret(at field, m mapping) bool {
	// A volume has a name of its own beside the Secret's.
	if m["secretName"] != nil || m["secretRef"] != nil {
		return false
	}
	if isKind(m, kinds.Secret) || mappingField.MatchString(at.key) {
		return true
	}
	selector := text(m, "key") != "" && !strings.Contains(strings.ToLower(at.pattern), "configmap")
	for key := range m {
		selector = selector && slices.Contains([]string{"name", "key", "namespace", "optional"}, key)
	}
	return selector
}

func text(m mapping, key string) string {
	value, _ := m[key].(string)
	return value
}

// isKind reports whether what a mapping says it refers to is one of some kinds.
func isKind(m mapping, wanted ...string) bool {
	said := text(m, "kind")
	if given := text(m, "type"); said == "" && (given == kinds.Secret || given == kinds.ConfigMap) {
		said = given
	}
	return slices.Contains(wanted, said)
}

// namespaceBeside finds secretNamespace beside secretName, x-secret-namespace beside x-secret-name, or else namespace.
func namespaceBeside(at field) string {
	return cmp.Or(text(at.parent, at.key+"space"), text(at.parent, "namespace"))
}

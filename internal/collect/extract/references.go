package extract

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect/decode"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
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
//	{name: TLS_SECRET, value: db}         the same guess, as a parameter or a variable
//
// A guess is kept only if a Secret of that name exists, so no password is ever taken for a name and saved.
var (
	nameField    = regexp.MustCompile(`(?i)(secret[-_]?name|existingSecret)$`)
	mappingField = regexp.MustCompile(`(?i)(secrets?|secret(key)?(refs?|references?|selector)|credentialsRef)$`)
	guessField   = regexp.MustCompile(`(?i)(secrets?|secret[-_]?(refs?|name\w*)|credentials?([-_]?name)?|ssl-certificate)$`)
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
	object *decode.Object
	entry  inventory.Entry
	// sure and guessed are the links so far.
	sure, guessed []inventory.Link
	// root is the object's body, where that is searched.
	root mapping
}

func referencesOf(o *decode.Object, e inventory.Entry) references {
	r := references{object: o, entry: e}
	if !o.Type.Builtin() || len(o.Row.Secrets) > 0 {
		r.body()
	}
	for _, ref := range o.Row.Secrets {
		r.outsideBody(ref)
	}
	r.guessIn(o.Meta.Annotations, "metadata", "annotations")
	if o.Pod != nil && o.Type.Builtin() {
		r.inlineVolumes()
	}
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

// outsideBody follows a row's reference to an annotation, or to a name that the controller derives.
func (r *references) outsideBody(ref kinds.Reference) {
	how := cmp.Or(ref.How, inventory.HowReference)
	switch {
	case ref.Annotation != "":
		at := source.Path{"metadata", "annotations", ref.Annotation}
		r.add(&r.sure, how, "", r.object.Meta.Annotations[ref.Annotation], at)
	case ref.Name == "" || !r.holds(ref) || r.isSet(ref.Path):
	case ref.Name == ident.Any:
		all := ident.Scope{Namespace: cmp.Or(r.entry.ID.Namespace, ident.Any), Name: ident.Any}
		r.sure = append(r.sure, inventory.Link{Entry: r.entry, Secret: all, How: how})
	default:
		r.add(&r.sure, how, "", strings.ReplaceAll(ref.Name, "{name}", r.object.ID.Name), nil)
	}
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
		case part == &secret.Namespace && strings.Contains(*part, "{{"): // A policy leaves it to each request.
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
	if mayNameSecret(key, value) {
		r.add(&r.guessed, inventory.HowReference, "", value, at)
	}
}

func mayNameSecret(key, value string) bool {
	// The regular expressions are slow, and few keys come near.
	const longestPath = 63 + 1 + 253
	lower := strings.ToLower(key)
	near := strings.Contains(lower, "secret") || strings.Contains(lower, "credential") || strings.Contains(lower, "certificate")
	return near && len(value) <= longestPath && guessField.MatchString(key)
}

func (r *references) guessIn(entries map[string]string, section ...string) {
	for key, value := range entries {
		if mayNameSecret(key, value) {
			r.add(&r.guessed, inventory.HowReference, "", value, source.Path(section).To(key))
		}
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

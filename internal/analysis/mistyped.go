package analysis

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// Mistake is a name in a question that the input lacks, and a similar one that the input has.
type Mistake struct {
	// What is "namespace", "Secret" or "subject".
	What, Typed, Meant string
}

// Mistyped finds a name of a question that none of some models, nor the run's audit logs, has beside a similar one.
// It is nil where there is none. A name with no similar one is no mistake: it may be made later.
func (r *Run) Mistyped(q Question, models ...*model.Model) *Mistake {
	known := knownNames{models: models}
	if r.Log != nil {
		known.requests = r.Log.Uses
	}
	if mistake := known.mistypedSecret(q.Secrets); mistake != nil {
		return mistake
	}
	// A person who is said to be in groups need not be named anywhere.
	subjects := []ident.Subject{q.Subject}
	if len(q.Groups) > 0 && q.Subject.Kind != ident.KindAccount {
		subjects = nil
	}
	for _, group := range q.Groups {
		subjects = append(subjects, ident.Group(group))
	}
	for _, subject := range subjects {
		if subject.Name == "" || known.bindsOrHolds(subject) {
			continue
		}
		if mistake := mistakeIn("subject", subject.String(), known.subjects(r)); mistake != nil {
			return mistake
		}
	}
	return nil
}

// unknownNameNotes remark on a subject, namespace or Secret that a question names and the input does not, where Mistyped
// has not refused it. The answer stands all the same: it holds for one that is yet to be made.
func unknownNameNotes(g *graph.Graph, q Question) []api.Note {
	inv, secrets, subject := g.Inventory(), q.Secrets, q.Subject
	var notes []api.Note
	check := func(what, name string, known []string) {
		if !slices.Contains(known, name) {
			notes = append(notes, api.NewNote("The input does not name %s%s.%s", what, name, DidYouMean(name, known)))
		}
	}
	if inv.AccountMissing(subject) {
		notes = append(notes, api.NewNote("ServiceAccount %s/%s does not exist, so this is what it would read once it is created, or when it is impersonated.%s",
			subject.Namespace, subject.Name, DidYouMean(subject.String(), SubjectNames(g))))
	} else if subject.Name != "" && len(q.Groups) == 0 {
		check("", subject.String(), SubjectNames(g))
	}
	if holdsSecret(inv, secrets) {
		return notes
	}
	switch namespaces := inv.NamespaceNames(); {
	case secrets.Namespace == ident.Any:
	case secrets.Name == ident.Any, !slices.Contains(namespaces, secrets.Namespace):
		check("namespace ", secrets.Namespace, namespaces)
	case !inv.Unseen(kinds.Secret, secrets.Namespace):
		check("Secret ", secrets.String(), SecretNames(inv))
	}
	return notes
}

// MistypedNamespace is Mistyped for the namespace of -n, which may be empty.
func MistypedNamespace(namespace string, known []string) *Mistake {
	if namespace == "" || namespace == metav1.NamespaceDefault {
		return nil
	}
	return mistakeIn("namespace", namespace, known)
}

func mistakeIn(what, typed string, known []string) *Mistake {
	if slices.Contains(known, typed) {
		return nil
	}
	if meant := Nearest(typed, known); meant != "" {
		return &Mistake{What: what, Typed: typed, Meant: meant}
	}
	return nil
}

// knownNames is where the names of a question are looked up.
type knownNames struct {
	models   []*model.Model
	requests []auditlog.RequestGroup
}

func (k knownNames) mistypedSecret(asked ident.Scope) *Mistake {
	isHeld := slices.ContainsFunc(k.models, func(m *model.Model) bool { return holdsSecret(m.Inventory, asked) })
	if asked == ident.Everything || isHeld {
		return nil
	}
	var namespaces, secrets []string
	for _, m := range k.models {
		namespaces = append(namespaces, m.Inventory.NamespaceNames()...)
		if asked.Name != ident.Any {
			secrets = append(secrets, SecretNames(m.Inventory)...)
		}
	}
	for _, use := range k.requests {
		namespaces = append(namespaces, use.Request.Namespace)
		if use.ForSecrets() && use.Secrets().IsOne() {
			secrets = append(secrets, use.Secrets().String())
		}
	}
	if asked.Namespace == ident.Any {
		for i, secret := range secrets {
			_, secrets[i], _ = strings.Cut(secret, "/")
		}
		return mistakeIn("Secret", asked.Name, secrets)
	}
	if slices.Contains(secrets, asked.String()) {
		return nil
	}
	if !slices.Contains(namespaces, asked.Namespace) {
		// kubectl writes a Secret as secret/NAME.
		if asked.IsOne() && (asked.Namespace == "secret" || asked.Namespace == "secrets") {
			return &Mistake{What: "namespace", Typed: asked.Namespace, Meant: "NAMESPACE/" + asked.Name}
		}
		if mistake := MistypedNamespace(asked.Namespace, namespaces); mistake != nil && !k.mayHide(kinds.Namespace, "") {
			return mistake
		}
	}
	if asked.Name == ident.Any || k.mayHide(kinds.Secret, asked.Namespace) {
		return nil
	}
	// Manifests and logs name only some Secrets, so there the same name in another namespace is no sign of a slip.
	if !slices.ContainsFunc(k.models, holdsStoredSecrets) {
		secrets = slices.DeleteFunc(secrets, func(name string) bool { return !strings.HasPrefix(name, asked.Namespace+"/") })
	}
	return mistakeIn("Secret", asked.String(), secrets)
}

// holdsSecret settles the usual question without listing every name.
func holdsSecret(inv *inventory.Inventory, asked ident.Scope) bool {
	return asked.IsOne() && len(inventory.Find(inv.Secrets, asked.Object())) > 0
}

func holdsStoredSecrets(m *model.Model) bool {
	return slices.ContainsFunc(m.Inventory.Secrets, func(secret inventory.DataObject) bool { return secret.Observed })
}

// mayHide reports whether a name may be absent only because its kind was not listed.
func (k knownNames) mayHide(kind, namespace string) bool {
	return slices.ContainsFunc(k.models, func(m *model.Model) bool { return m.Inventory.Unseen(kind, namespace) })
}

// bindsOrHolds finds most subjects without building a graph.
func (k knownNames) bindsOrHolds(subject ident.Subject) bool {
	for _, m := range k.models {
		// A controller puts the account default into every namespace.
		isDefault := subject.Name == "default" && slices.Contains(m.Inventory.NamespaceNames(), subject.Namespace)
		if subject.Kind == ident.KindAccount && (isDefault || len(inventory.Find(m.Inventory.Accounts, subject.Object())) > 0) {
			return true
		}
		for i := range m.Inventory.Bindings {
			for _, bound := range m.Inventory.Bindings[i].Identities() {
				if bound == subject {
					return true
				}
			}
		}
	}
	return false
}

func (k knownNames) subjects(r *Run) []string {
	names := sets.New[string]()
	for _, m := range k.models {
		names.Insert(SubjectNames(r.Graph(m, Question{}))...)
	}
	for _, use := range k.requests {
		names.Insert(use.Subject.String())
		for _, link := range use.Behind {
			names.Insert(link.Subject.String())
		}
	}
	return sets.List(names)
}

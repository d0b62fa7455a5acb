package credentials

import (
	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect/credentials/text"
	"secret-audit/internal/source"
)

// Facts is the input of a rule on objects.
type Facts struct {
	Object     ident.Object `json:"object"`
	APIVersion string       `json:"apiVersion"`
	// Observed is set for an object of a live cluster or of a dump, and not for one that a person wrote.
	Observed bool `json:"observed"`
	// Labels are the object's. A value that is a credential or a hash is given as "…".
	Labels map[string]string `json:"labels"`
	// Annotations holds the keys of its annotations.
	Annotations []string `json:"annotations"`
	// Keys holds the keys of a ConfigMap, or of a Secret whose values were read.
	Keys []string `json:"keys"`
	// Candidates are the values whose key, syntax or form hints at a credential.
	Candidates []Candidate `json:"candidates"`
	// Literals says in which areas some candidate is literal.
	Literals Areas `json:"literals"`
	// Secret is present for a Secret.
	Secret *Secret `json:"secret,omitempty"`
	// Encryption is present for an object that shows how the API server stores Secrets.
	Encryption *Encryption `json:"encryption,omitempty"`
	// Copies lists the values of Secrets that stand in the object. It is filled in a second round, once all Secrets are read.
	Copies []Copy `json:"copies"`
}

// Area is the part of an object that a value stands in.
type Area string

// The areas.
const (
	InData       Area = "data"
	InContainer  Area = "container"
	InAnnotation Area = "annotation"
	InSecret     Area = "secret"
	InResource   Area = "resource"
	InStatus     Area = "status"
	InStorage    Area = "storage"
	InEvent      Area = "event"
	InRevision   Area = "revision"
)

// Areas is a set of areas.
type Areas struct {
	Data       bool `json:"data"`
	Container  bool `json:"container"`
	Annotation bool `json:"annotation"`
	Secret     bool `json:"secret"`
	Resource   bool `json:"resource"`
	Status     bool `json:"status"`
	Storage    bool `json:"storage"`
	Event      bool `json:"event"`
	Revision   bool `json:"revision"`
}

// Candidate describes a value without giving it away.
type Candidate struct {
	// Area is data (of a ConfigMap), container, annotation, resource (the body of a custom one), secret (a value that a Secret's
	// manifest holds), status, storage (the options of a class or a volume), event or revision.
	Area Area `json:"area" jsonschema:"enum=data,enum=container,enum=annotation,enum=secret,enum=resource,enum=status,enum=storage,enum=event,enum=revision"`
	// Entry is the key of the data, the name of the variable or the key of the annotation. One that is not
	// plainly a name is given as its position, such as "#2".
	Entry string `json:"entry"`
	// EntryField is the entry's place in the object, such as "data[app.yaml]".
	EntryField string `json:"entryField"`
	// Field is its place in the object, such as "data[app.yaml] db.password".
	Field string `json:"field"`
	// Item tells it from others with the same field: the name, user or id that stands beside it in a list. It is empty where the field is enough.
	Item string `json:"item"`
	// Line is its line within an entry of several lines, and else 0.
	Line int `json:"line"`
	// Key is the nearest key, as written, or "…" for one that is not plainly a name.
	Key string `json:"key"`
	// Words are that key's words in lower case. A key that is not shown has "…", and the words at its end such as "password".
	Words []string `json:"words"`
	// Parents are the words of the key above it.
	Parents []string `json:"parents"`
	// Context is assignment, directive, flag, url, header, sql, command, login-file, secret-data or pattern.
	Context text.Context `json:"context"`
	// Kind is the value's shape: see docs/reference/policies.md.
	Kind text.Kind `json:"kind"`
	// Literal is set for the kinds that may be a credential.
	Literal bool `json:"literal"`
	// Spelling tells apart the values that may name a Secret or its key: noun (such as "password"), dashed (as an
	// object's name is) or joined (with underscores). A password such as Tulip@123 is decorated. It is empty for all others.
	Spelling text.Spelling `json:"spelling"`
	// PasswordLike is set for a value that is spelt as people spell passwords, such as Wint3r! or db_password, and not as postgres16 or RS256 is.
	PasswordLike bool `json:"passwordLike"`
	// Guessable is set for a Secret's value that is made as weak passwords are, such as tulip42, or its own key with an ending.
	Guessable bool `json:"guessable"`
	// Provider names the token pattern that the value matches, if any.
	Provider string `json:"provider"`
	// Commented is set in a comment, and in prose.
	Commented bool `json:"commented"`
	// BesideName is set when a neighbouring key names a Secret.
	BesideName bool           `json:"besideName"`
	Location   ident.Location `json:"location"`

	value string
	mark  uint64
	// path and line are what Location was found by.
	path source.Path
	line int
}

// Secret is what is known of a Secret beside its candidates.
type Secret struct {
	Type string `json:"type"`
	// TokenOf names the account whose long-lived token it holds.
	TokenOf string `json:"tokenOf"`
	// Endless is set for a bootstrap token that is known to have no expiry.
	Endless bool `json:"endless"`
	// Applied lists the annotations in which a deployer has kept its values.
	Applied []Applied `json:"applied"`
	// Stored is present when the Secret comes from an etcd snapshot.
	Stored *source.Stored `json:"stored,omitempty"`
}

// Applied is a copy of a Secret in one of its own annotations.
type Applied struct {
	Annotation string `json:"annotation"`
	Field      string `json:"field"`
	// Clear lists the keys whose values it holds in plain text.
	Clear []string `json:"clear"`
	// Replaced lists the keys whose values have changed or gone since.
	Replaced []string `json:"replaced"`
	// Encoded lists the keys whose values it holds in base64.
	Encoded  []string       `json:"encoded"`
	Location ident.Location `json:"location"`

	marks []uint64
}

// Encryption says how an API server writes Secrets to etcd.
type Encryption struct {
	// Source is flags, kubeadm or configuration.
	Source string `json:"source"`
	// Provider is the one that writes: identity, aescbc, aesgcm, secretbox, kms-v1, kms-v2, or unknown where its file is not at hand.
	Provider string         `json:"provider"`
	Field    string         `json:"field"`
	Location ident.Location `json:"location"`
}

// Copy is a Secret's value in another place.
type Copy struct {
	Field    string         `json:"field"`
	Secret   ident.Object   `json:"secret"`
	Key      string         `json:"key"`
	Location ident.Location `json:"location"`

	mark uint64
}

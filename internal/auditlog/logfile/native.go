package logfile

import (
	"bytes"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/valyala/fastjson"

	"secret-audit/internal/auditlog"
	"secret-audit/internal/model/rbac"
)

// keys names the fields of an Event, which the table AKSAudit has as columns of other names.
type keys struct {
	id, stage, uri, verb, user, impersonated, object, status, annotations, received, logged, cluster string
}

var (
	nativeKeys = keys{
		id: "auditID", stage: "stage", uri: "requestURI", verb: "verb", user: "user", impersonated: "impersonatedUser",
		object: "objectRef", status: "responseStatus", annotations: "annotations", received: "requestReceivedTimestamp", logged: "stageTimestamp",
	}
	aksKeys = keys{
		id: "AuditId", stage: "Stage", uri: "RequestUri", verb: "Verb", user: "User",
		object: "ObjectRef", status: "ResponseStatus", annotations: "Annotations", received: "RequestReceivedTime", logged: "StageReceivedTime",
		cluster: "_ResourceId",
	}
)

const (
	decisionKey = "authorization.k8s.io/decision"
	reasonKey   = "authorization.k8s.io/reason"
	issuedKey   = "authentication.kubernetes.io/issued-credential-id"
)

func (d *decoder) native(v *fastjson.Value, k *keys) *auditlog.Event {
	e := &auditlog.Event{ID: text(v, k.id), Received: timeAt(v, k.received), Logged: timeAt(v, k.logged)}
	if e.Logged.IsZero() {
		e.Logged = e.Received
	}
	if id := text(v, k.cluster); id != "" {
		e.Cluster = strings.ToLower(path.Base(id))
	}
	e.Caller = userOf(d.object(v, k.user))
	impersonated := d.object(v, k.impersonated)
	e.Impersonated = userOf(impersonated)
	impersonated.GetObject("extra").Visit(func(key []byte, _ *fastjson.Value) {
		e.Impersonated.Extras = append(e.Impersonated.Extras, valid(key))
	})
	e.Request = requestOf(text(v, k.verb), d.object(v, k.object))
	code := d.object(v, k.status).GetInt("code")
	decision := d.annotate(e, d.object(v, k.annotations))
	if string(v.GetStringBytes(k.stage)) != "RequestReceived" {
		e.Outcome = outcomeOf(decision, code)
	}
	if e.Outcome == auditlog.Succeeded && e.IssuedToken == "" && isDryRun(e.Request, v.GetStringBytes(k.uri)) {
		e.Outcome = auditlog.DryRun
	}
	return e
}

// object is a field that holds an object, or the text of one, as the Azure CLI has it. It lasts until the next call.
func (d *decoder) object(v *fastjson.Value, key string) *fastjson.Value {
	field := v.Get(key)
	if field != nil && field.Type() == fastjson.TypeString {
		field, _ = d.cell.ParseBytes(field.GetStringBytes()) // An empty cell is "None", which gives nil.
	}
	return field
}

// annotate takes the grant and the token's id from an event's annotations, and gives the authorizer's decision.
func (d *decoder) annotate(e *auditlog.Event, annotations *fastjson.Value) string {
	decision := text(annotations, decisionKey)
	if decision == "allow" {
		e.Grant = d.grant(annotations.GetStringBytes(reasonKey))
	}
	e.IssuedToken = text(annotations, issuedKey)
	return decision
}

func userOf(v *fastjson.Value) auditlog.User {
	u := auditlog.User{Name: text(v, "username"), UID: text(v, "uid")}
	for _, group := range v.GetArray("groups") {
		u.Groups = append(u.Groups, text(group))
	}
	slices.Sort(u.Groups)
	if extra := v.Get("extra"); extra != nil {
		u.Token = text(extra, "authentication.kubernetes.io/credential-id", "0")
		u.Pod = text(extra, "authentication.kubernetes.io/pod-name", "0")
		u.Node = text(extra, "authentication.kubernetes.io/node-name", "0")
		u.Principal = auditlog.Principal{ARN: text(extra, "canonicalArn", "0"), ObjectID: text(extra, "oid", "0")}
	}
	// The id of a client certificate is a hash of it, and ties it to no request.
	if !strings.HasPrefix(u.Token, "JTI=") {
		u.Token = ""
	}
	return u
}

func requestOf(verb string, object *fastjson.Value) rbac.Request {
	r := rbac.Request{Verb: verb, Group: text(object, "apiGroup"), Resource: text(object, "resource"), Namespace: text(object, "namespace"), Name: text(object, "name")}
	if sub := text(object, "subresource"); sub != "" {
		r.Resource += "/" + sub
	}
	return r
}

// outcomeOf takes an allowed request with no status to have succeeded, since to miss a read is the worse mistake.
func outcomeOf(decision string, code int) auditlog.Outcome {
	switch {
	case decision == "forbid":
		return auditlog.Denied
	case code < http.StatusBadRequest:
		return auditlog.Succeeded
	case decision == "" && (code == http.StatusUnauthorized || code == http.StatusForbidden):
		return auditlog.Denied
	}
	return auditlog.Failed
}

// isDryRun is the one look at a query string. The server ignores dryRun on a read and on a connection, so there it
// must not hide one.
func isDryRun(r rbac.Request, uri []byte) bool {
	if !bytes.Contains(uri, []byte("dryRun=")) {
		return false
	}
	writes := slices.Contains([]string{"create", "update", "patch", "delete", "deletecollection"}, r.Verb)
	connects := slices.Contains([]string{"exec", "attach", "portforward", "proxy"}, path.Base(r.Resource))
	_, query, _ := strings.Cut(string(uri), "?")
	values, _ := url.ParseQuery(query) // It keeps the pairs that are sound, as the server does.
	return writes && !connects && values.Has("dryRun")
}

func text(v *fastjson.Value, keys ...string) string { return valid(v.GetStringBytes(keys...)) }

func valid(text []byte) string {
	if utf8.Valid(text) {
		return string(text)
	}
	return strings.ToValidUTF8(string(text), "\uFFFD")
}

func timeAt(v *fastjson.Value, key string) time.Time {
	var t time.Time
	if t.UnmarshalText(v.GetStringBytes(key)) != nil {
		return time.Time{}
	}
	return t.UTC()
}

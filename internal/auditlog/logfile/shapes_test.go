package logfile

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// request is what a test's log holds, before it is given a shape.
type request struct {
	id, user, verb, resource, name string
	code                           int
	at                             time.Time
}

type object = map[string]any

func encode(v any) string {
	text, _ := json.Marshal(v) // It is maps and strings.
	return string(text)
}

func pretty(v any) string {
	text, _ := json.MarshalIndent(v, "", "    ") // As above.
	return string(text)
}

func (r request) annotations() object {
	if r.code == http.StatusForbidden {
		return object{decisionKey: "forbid"}
	}
	return object{decisionKey: "allow"}
}

func (r request) reference() object {
	resource, sub, _ := strings.Cut(r.resource, "/")
	return object{"resource": resource, "subresource": sub, "namespace": "shop", "name": r.name}
}

func (r request) native() object {
	return object{
		"kind": "Event", "apiVersion": "audit.k8s.io/v1", "auditID": r.id, "stage": "ResponseComplete", "verb": r.verb,
		"user": object{"username": r.user}, "objectRef": r.reference(), "responseStatus": object{"code": r.code},
		"requestReceivedTimestamp": r.at, "stageTimestamp": r.at, "annotations": r.annotations(),
	}
}

func (r request) quoted() string { return encode(r.native()) }

func (r request) gke() any {
	resource, sub, _ := strings.Cut(r.resource, "/")
	status := object{}
	if r.code == http.StatusForbidden {
		status["code"] = 7
	}
	return object{
		"operation": object{"id": r.id}, "timestamp": r.at, "labels": r.annotations(),
		"protoPayload": object{
			"serviceName": "k8s.io", "status": status, "authenticationInfo": object{"principalEmail": r.user},
			"methodName":   "io.k8s.core.v1." + strings.ReplaceAll(r.resource, "/", ".") + "." + r.verb,
			"resourceName": strings.TrimRight("core/v1/namespaces/shop/"+resource+"/"+r.name+"/"+sub, "/"),
		},
	}
}

func (r request) aksRow() any {
	return object{
		"AuditId": r.id, "Stage": "ResponseComplete", "Verb": r.verb, "User": encode(object{"username": r.user}), "RequestObject": "None",
		"ObjectRef": encode(r.reference()), "ResponseStatus": encode(object{"code": r.code}), "Annotations": encode(r.annotations()),
		"RequestReceivedTime": r.at, "StageReceivedTime": r.at,
	}
}

func (r request) aksRecord() any {
	return object{"category": "kube-audit", "properties": object{"log": r.quoted()}}
}

func (r request) cloudWatch() any {
	return object{"timestamp": r.at.UnixMilli(), "message": r.quoted()}
}

type shape func([]request) string

func lineEach(line func(request) string) shape {
	return func(requests []request) string {
		var text strings.Builder
		for _, r := range requests {
			text.WriteString(line(r) + "\n")
		}
		return text.String()
	}
}

// batch puts the records under a key, or into a bare array.
func batch(write func(any) string, key string, record func(request) any) shape {
	return func(requests []request) string {
		var records []any
		for _, r := range requests {
			records = append(records, record(r))
		}
		if key == "" {
			return write(records) + "\n"
		}
		return write(object{key: records, "status": "Complete"}) + "\n"
	}
}

var shapes = map[string]shape{
	"native":           lineEach(request.quoted),
	"native, by jq":    lineEach(func(r request) string { return pretty(r.native()) }),
	"EventList":        batch(encode, "items", func(r request) any { return r.native() }),
	"EKS filter":       batch(pretty, "events", request.cloudWatch),
	"EKS subscription": batch(encode, "logEvents", request.cloudWatch),
	"EKS Insights": batch(pretty, "results", func(r request) any {
		return []object{{"field": "@timestamp", "value": r.at}, {"field": "@message", "value": r.quoted()}}
	}),
	"EKS S3":          lineEach(func(r request) string { return fmt.Sprint(r.at.Format(time.RFC3339), " ", r.quoted()) }),
	"GKE read":        batch(pretty, "", request.gke),
	"GKE sink":        lineEach(func(r request) string { return encode(r.gke()) }),
	"AKS storage":     lineEach(func(r request) string { return encode(r.aksRecord()) }),
	"AKS Event Hubs":  batch(encode, "records", request.aksRecord),
	"AKS table":       batch(pretty, "", request.aksRow),
	"AKS diagnostics": batch(pretty, "", func(r request) any { return object{"Category": "kube-audit", "log_s": r.quoted()} }),
	"OpenShift":       lineEach(func(r request) string { return "master-0 " + r.quoted() }),
	"Fluent Bit":      lineEach(func(r request) string { return encode(object{"date": r.at.Unix(), "log": r.quoted()}) }),
	"Vector":          lineEach(func(r request) string { return encode(object{"source_type": "file", "message": r.quoted()}) }),
}

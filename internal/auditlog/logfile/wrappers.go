package logfile

import (
	"bufio"
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/valyala/fastjson"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
)

var (
	// batchKeys hold many records: in an EventList, CloudWatch's three exports, Event Hubs and Cloud Logging's API.
	batchKeys = []string{"items", "events", "results", "logEvents", "records", "entries"}
	// wrapperKeys hold one record, mostly as a string: in CloudWatch and Vector, Fluent Bit, and AKS's two exports.
	wrapperKeys = []string{"message", "@message", "log", "properties", "log_s"}
)

// mostQuotings is how deep strings may hold strings: a shipper's record, in a CloudWatch message, in a subscription.
const mostQuotings = 4

// decoder finds the events in texts.
type decoder struct {
	emit     func(*auditlog.Event)
	coverage *api.LogCoverage
	events   int

	gaps []api.Gap

	file  fileRecord
	lines lines
	// cluster is that of the wrapper which is being read.
	cluster string
	// lastCut keeps a line from counting twice when its file is cut too.
	lastCut ident.Location
	json    *jsontext.Decoder
	// scanners has one for each depth of quoting, since a scanner's values last only until its next text.
	scanners [mostQuotings]fastjson.Scanner
	// cell parses what is used at once.
	cell   fastjson.Parser
	grants map[string]auditlog.AllowReason
}

func newDecoder(emit func(*auditlog.Event), coverage *api.LogCoverage) *decoder {
	return &decoder{
		emit:     emit,
		coverage: coverage,
		lines:    lines{in: bufio.NewReaderSize(nil, longestPiece)},
		json:     jsontext.NewDecoder(strings.NewReader("")),
		grants:   map[string]auditlog.AllowReason{},
	}
}

func (d *decoder) here() ident.Location {
	return ident.Location{File: d.file.name, Line: d.lines.number}
}

func (d *decoder) other() { d.coverage.Other.Add(d.here()) }

// cut counts a line once, however many of its pieces fail.
func (d *decoder) cut() {
	if d.lastCut != d.here() {
		d.cutRecord()
	}
}

// cutRecord counts one of the records of a line.
func (d *decoder) cutRecord() {
	d.coverage.Cut.Add(d.here())
	d.file.cut.Add(d.here())
	d.lastCut = d.here()
}

// text reads the JSON values of a line or of a wrapper's string, after any prefix.
func (d *decoder) text(text []byte, depth int) {
	start := bytes.IndexByte(text, '{')
	if start < 0 || depth == mostQuotings {
		d.unrecognised(text)
		return
	}
	text = bytes.TrimSuffix(text[start:], []byte(","))
	scanner := &d.scanners[depth]
	scanner.InitBytes(text)
	for scanner.Next() {
		d.value(scanner.Value(), depth)
	}
	switch {
	case scanner.Error() == nil:
	case bytes.HasPrefix(bytes.TrimSpace(text[1:]), []byte(`"`)):
		d.cutRecord()
	default: // Plain text with a brace in it.
		d.unrecognised(text)
	}
}

func (d *decoder) value(v *fastjson.Value, depth int) {
	switch {
	case v.Type() == fastjson.TypeString:
		d.text(v.GetStringBytes(), depth+1)
	case v.Type() == fastjson.TypeArray:
		for _, item := range v.GetArray() {
			d.value(item, depth)
		}
	case v.Exists(nativeKeys.id):
		d.event(d.native(v, &nativeKeys))
	case v.Exists(aksKeys.id):
		d.event(d.native(v, &aksKeys))
	case string(v.GetStringBytes("protoPayload", "serviceName")) == "k8s.io":
		d.event(d.gke(v))
	case v.Exists("field") && v.Exists("value"): // A cell in a row of Logs Insights.
		if string(v.GetStringBytes("field")) == "@message" {
			d.value(v.Get("value"), depth)
		}
	default:
		d.unwrap(v, depth)
	}
}

// wrapperCluster is the cluster that an Azure record or a CloudWatch subscription names around its events.
func wrapperCluster(v *fastjson.Value) string {
	if group, isEKS := strings.CutPrefix(text(v, "logGroup"), "/aws/eks/"); isEKS {
		return strings.TrimSuffix(group, "/cluster")
	}
	for _, key := range []string{"resourceId", "ResourceId", "_ResourceId"} {
		if _, name, isAKS := strings.Cut(strings.ToLower(text(v, key)), "/managedclusters/"); isAKS {
			return name
		}
	}
	return ""
}

func (d *decoder) unwrap(v *fastjson.Value, depth int) {
	if cluster := wrapperCluster(v); cluster != "" {
		d.cluster = cluster
		defer func() { d.cluster = "" }()
	}
	for _, key := range slices.Concat(batchKeys, wrapperKeys) {
		inner := v.Get(key)
		if inner == nil {
			continue
		}
		if inner.Type() == fastjson.TypeArray {
			d.checkWhole(v, len(inner.GetArray()))
		}
		d.value(inner, depth)
		return
	}
	// Cloud Logging leaves the member out of a page that has no entries.
	if v.Exists("nextPageToken") {
		d.file.partial = paged
	}
	d.unrecognised(v.MarshalTo(nil))
}

func (d *decoder) event(e *auditlog.Event) {
	if e.ID == "" || e.Logged.IsZero() || e.Request.Verb == "" {
		d.cutRecord()
		return
	}
	e.Cluster = cmp.Or(e.Cluster, d.cluster)
	d.events++
	d.file.events++
	d.emit(e)
}

package logfile

import (
	"bufio"
	"bytes"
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
	coverage *api.Coverage
	events   int

	file  string
	lines lines
	// lastCut keeps a line from counting twice when its file is cut too.
	lastCut ident.Location
	json    *jsontext.Decoder
	// scanners has one for each depth of quoting, since a scanner's values last only until its next text.
	scanners [mostQuotings]fastjson.Scanner
	// cell parses what is used at once.
	cell   fastjson.Parser
	grants map[string]auditlog.Grant
}

func newDecoder(emit func(*auditlog.Event), coverage *api.Coverage) *decoder {
	return &decoder{
		emit:     emit,
		coverage: coverage,
		lines:    lines{in: bufio.NewReaderSize(nil, longestPiece)},
		json:     jsontext.NewDecoder(strings.NewReader("")),
		grants:   map[string]auditlog.Grant{},
	}
}

func (d *decoder) here() ident.Location { return ident.Location{File: d.file, Line: d.lines.number} }

func (d *decoder) other() { d.coverage.Other.Add(d.here()) }

func (d *decoder) cut() {
	if d.lastCut != d.here() {
		d.coverage.Cut.Add(d.here())
	}
	d.lastCut = d.here()
}

// text reads the JSON values of a line or of a wrapper's string, after any prefix.
func (d *decoder) text(text []byte, depth int) {
	start := bytes.IndexByte(text, '{')
	if start < 0 || depth == mostQuotings {
		d.other()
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
		d.coverage.Cut.Add(d.here())
		d.lastCut = d.here()
	default: // Plain text with a brace in it.
		d.other()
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

func (d *decoder) unwrap(v *fastjson.Value, depth int) {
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
	d.other()
}

// checkWhole notes a batch that says that there is more: Logs Insights by its count, and the AWS CLI by the token that --max-items leaves.
func (d *decoder) checkWhole(batch *fastjson.Value, length int) {
	more := batch.GetFloat64("statistics", "recordsMatched") > float64(length) || len(batch.GetStringBytes("NextToken")) > 0
	if more && !slices.Contains(d.coverage.Partial, d.file) {
		d.coverage.Partial = append(d.coverage.Partial, d.file)
	}
}

func (d *decoder) event(e *auditlog.Event) {
	if e.ID == "" || e.Logged.IsZero() || e.Request.Verb == "" {
		d.coverage.Cut.Add(d.here())
		return
	}
	d.events++
	d.emit(e)
}

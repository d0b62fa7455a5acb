package logfile

import (
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/valyala/fastjson"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/english"
)

// fileRecord is what came of reading one file.
type fileRecord struct {
	name   string
	events int
	cut    api.Lines
	// damaged is set when the file's compression ends early or is corrupt.
	damaged bool
	// partial is what the export says of the events that it lacks.
	partial *shortfall
}

// shortfall is a way in which an export says that it is not whole.
type shortfall struct{ why, hint string }

var (
	paged = &shortfall{
		why:  "it is one page of an export, and nothing shows that every other page is here",
		hint: "Export with `aws logs filter-log-events` or `gcloud logging read`, which join the pages. If you have every page, keep only their events, as `jq -c '.events[]'` does.",
	}
	unfinished = &shortfall{why: "the query that it is from had not finished, or failed", hint: "Fetch the results again when the query is complete."}
	limited    = &shortfall{why: "more events matched the query than the export holds", hint: "Export shorter spans."}
)

// pageTokens are the members in which a page names the next: in the AWS CLI, CloudWatch's API, Cloud Logging's API and
// its clients, and Azure's. Every page of GetLogEvents has its two tokens, the last too, so none is known to be whole.
var pageTokens = []string{
	"NextToken", "nextToken", "next_token", "nextForwardToken", "nextBackwardToken",
	"nextPageToken", "next_page_token", "nextLink", "@odata.nextLink",
}

// shortfallOf reads the members that stand beside a batch of some length. It is nil for a whole export.
func shortfallOf(batch *fastjson.Value, length int) *shortfall {
	// These are the states of a query of Logs Insights, other than Complete.
	switch string(batch.GetStringBytes("status")) {
	case "Scheduled", "Running", "Failed", "Cancelled", "Timeout", "Unknown":
		return unfinished
	}
	if batch.GetFloat64("statistics", "recordsMatched") > float64(length) {
		return limited
	}
	hasToken := slices.ContainsFunc(pageTokens, func(key string) bool { return len(batch.GetStringBytes(key)) > 0 })
	if hasToken || len(batch.GetStringBytes("metadata", "continue")) > 0 {
		return paged
	}
	return nil
}

func (d *decoder) checkWhole(batch *fastjson.Value, length int) {
	if d.file.partial == nil {
		d.file.partial = shortfallOf(batch, length)
	}
}

// eventMember matches the name of a member that only an audit event has, however often it was quoted.
var eventMember = regexp.MustCompile(`"(auditID|AuditId|requestReceivedTimestamp|stageTimestamp)\\*"`)

// unrecognised counts a text that gave no event. Binary data and a piece of an event may hide a read, so they count as cut.
func (d *decoder) unrecognised(text []byte) {
	if !utf8.Valid(text) || eventMember.Match(text) {
		d.cut()
	} else {
		d.other()
	}
}

// gap gives the worst that is wrong with the file, if anything is.
func (f *fileRecord) gap() (api.Gap, bool) {
	gap := api.Gap{What: "audit log " + f.name, Reason: api.UnreadLog, Location: ident.Location{File: f.name}}
	switch {
	case f.damaged:
		gap.Why = "the packed file is cut short or damaged, so its end was not read"
		gap.Hint = "Copy it again."
	case f.partial != nil:
		gap.Reason, gap.Why, gap.Hint = api.PartialLog, f.partial.why, f.partial.hint
	case f.events == 0:
		gap.Why = "no audit event was read from it"
		gap.Hint = "Export it again as JSON, or leave it out if it is no log."
	case f.cut.Count > 0:
		gap.Why = english.Count(f.cut.Count, "record") + " could not be read, and a read may be among them"
		gap.Location = f.cut.First
	default:
		return api.Gap{}, false
	}
	return gap, true
}

// finishFile adds the file that was read to the coverage and the gaps.
func (d *decoder) finishFile() {
	d.coverage.Files++
	if d.file.partial != nil {
		d.coverage.Partial = append(d.coverage.Partial, d.file.name)
	}
	if gap, found := d.file.gap(); found {
		d.gaps = append(d.gaps, gap)
	}
}

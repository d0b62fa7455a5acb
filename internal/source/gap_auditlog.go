package source

// The reasons for a gap in audit logs.
const (
	// UnreadLog is a log file that gave no event, is damaged, or has records that could not be read.
	UnreadLog Reason = "unread-log"
	// PartialLog is an export that is paged, unfinished or limited, or a log that lacks the span or the outcomes of requests.
	PartialLog Reason = "partial-log"
	// MixedLogs are logs of several clusters.
	MixedLogs Reason = "mixed-logs"
	// UnloggedReads is a log that holds no read of any Secret.
	UnloggedReads Reason = "unlogged-reads"
	// LogOverflow is a subject whose requests were counted without all their details, at a bound on memory.
	LogOverflow Reason = "log-overflow"
)

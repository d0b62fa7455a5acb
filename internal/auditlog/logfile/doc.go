// Package logfile reads the audit logs of an API server, as it writes them and as platforms and shippers export them.
//
// Logs hold values: in bodies, in an exec's command, in query strings and in the text of errors. So this package takes
// out of each event only the fields that auditlog.Event names, and no error of it quotes its input.
//
// # Audit logs
//
// These are read: the server's own JSON lines and webhook batches; CloudWatch's filter, stream, Insights, subscription and S3 exports;
// Cloud Logging's entries; Azure's storage, Event Hubs, `AKSAudit` and `AzureDiagnostics` records; OpenShift's node logs; and the JSON
// of Fluent Bit and Vector. Files may be packed with gzip, zstd, xz or bzip2. Unpack a zip or tar archive first.
//
// A pause of more than 15 minutes is stated as a hole. A record of more than 16 MiB counts as cut. Past three million requests that
// bear on Secrets, counts may be too high. For each sort of request, one subject keeps 60,000 entries with a name and 30,000 with a
// pod, address and client, and 50,000 of its tokens are traced. Past that, its requests count without those details.
//
// A right is never called unused if the log has no request by anyone for its resource, nor a group's right if the log names no
// groups. The log names only one binding as its reason, so each request is matched to every binding that allows it.
package logfile

// Package live lists a cluster's objects through its API server.
//
// # A live cluster
//
// A list is either whole or a gap.
//
//   - After a 403, each namespace is tried, or only the current one for an optional kind such as a custom resource. What stays
//     forbidden is a gap that names the right.
//   - After a 410 between pages, the list starts again, up to three times.
//   - A 429, a 5xx or a cut reply gets five attempts, or ten with `Retry-After`.
//   - A server that sends nothing for 20 s, or for `--request-timeout`, gets two attempts.
//   - After a 401, a credential plugin runs again. A second 401 is exit 2.
//
// Custom resources that are bulk data, such as reports, are not listed. The first 20,000 Events are searched, and more are a
// tolerated gap. In a cluster of more than 50 namespaces, `who-can` for one namespace lists only the workloads that bear on its
// answer, so its count of conditional entries is an estimate.
package live

// Package snapshot saves an audit's input, which holds no value, and reads it back.
//
// # Snapshots
//
// A snapshot is gzip over a header, which is one line of JSON with `format`, `version`, `time` and `toolVersion`, and a body. From
// version 4 the body is packed, so that each string and each pod's spec stands once. jq cannot read that, but its strings are plain
// text, and `zgrep` shows whether a snapshot holds one. A file that is cut short, corrupt, of a newer version, or larger than 1 GiB
// unpacked is refused. A snapshot has the uid of `kube-system`, and is no baseline for another cluster.
//
// What an older snapshot lacks is unknown, and never closed:
//
//   - Version 2 has no admission policies, cloud identities, controllers' versions or record of the settings, so the routes that
//     need those are conditional. It lacks the controllers that its release did not recognise.
//   - Version 1 also has no settings of add-ons. On reading, it loses the keys, labels and annotations that may be credentials or
//     hashes. As a baseline, its findings still match today's.
package snapshot

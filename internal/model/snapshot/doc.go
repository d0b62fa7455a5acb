// Package snapshot saves an audit's input, which holds no value, and reads it back.
//
// # Snapshots
//
// A snapshot is gzip over two JSON values. The header has `format`, `version`, `time` and `toolVersion`. The body has the inventory,
// the findings on content, the gaps and a record of the settings. Its long lists are packed, with every text left plain, and
// scripts should read `-o json` and not the body. A file that is cut short, corrupt, of a newer version, or larger
// than 1 GiB unpacked is refused. A snapshot has the uid of `kube-system`, and is no baseline for another cluster.
//
// What an older snapshot lacks is unknown, and never closed:
//
//   - Version 2 has no admission policies, cloud identities, controllers' versions or record of the settings, so the routes that
//     need those are conditional. It lacks the controllers that its release did not recognise.
//   - Version 1 also has no settings of add-ons. On reading, it loses the keys, labels and annotations that may be credentials or
//     hashes. As a baseline, its findings still match today's.
package snapshot

// Package etcd reads a cluster from a backup of its etcd, which it opens read-only.
//
// # An etcd backup
//
// The file that `etcdctl snapshot save` writes is opened read-only, with any `--etcd-prefix`. Switching encryption on does not rewrite
// what is stored, and compacting leaves old revisions in free pages until etcd is defragmented. Secrets in clear are found in both.
// Encrypted Secrets are known by name only, and custom resources are not read. Both are tolerated gaps. Any other kind that is
// encrypted is a gap, which is tolerated only for Events and ControllerRevisions.
package etcd

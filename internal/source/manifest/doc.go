// Package manifest reads Kubernetes objects from a stream of YAML or JSON, one at
// a time, each with its file and line. No error of it quotes the input.
//
// # YAML and JSON
//
// UTF-8, UTF-16 with a byte-order mark, CRLF, empty documents, anchors, concatenated JSON and Lists all give the same answer as a
// clean file. Of duplicate keys the last wins, with a note, and both are searched for credentials. Where kubectl and Kustomize
// disagree on a merge key, the object is audited in both forms. An OpenShift Template is read with its default parameters.
//
// An object with a `uid` and no `resourceVersion` is a manifest, because a server-side dry run prints such objects. It is part of a
// dump only in a JSON List that has a `resourceVersion` before its items.
//
// One object may be 8 MiB as it is written, twice that with its aliases expanded, and 10,000 levels deep. Lists may be nested to 8
// levels. An annotation or a Helm release may unpack to 32 MiB. Input past a limit is refused, and in a folder it is a gap.
//
// A List may be of any length, unless it is in block style and has an anchor before its items. One in flow style, as `kubectl get -o
// kyaml` writes it, is held in memory whole, so dump a large cluster with `-o json`.
package manifest

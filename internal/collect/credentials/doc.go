// Package credentials takes an object apart into the facts that the content rules judge. Values end here: no fact holds one.
//
// # What is searched
//
//   - A ConfigMap's `data` and `binaryData`, including Helm releases that are kept there
//   - A container's `env`, `command` and `args`, and its probes and hooks
//   - Every annotation, through base64, gzip and ZIP
//   - The body of any custom resource, and Helm values, which need no rendering
//   - The `status` of a custom resource, and the messages in that of a pod or a workload
//   - The parameters, attributes and mount options of StorageClasses, PersistentVolumes and CSI volumes
//   - Events and ControllerRevisions, where one credential in many of them is one finding
//   - A Secret's manifest
//
// Text is taken apart as YAML, JSON, XML, and the lines of properties, dotenv, INI, TOML, HCL and server configs. Within those, the
// audit finds connection strings, the options of common programs, headers, login files, SQL and private keys. Providers' tokens come
// from the rules of Betterleaks.
//
// # What counts
//
// Any word counts under the key `password`, and only random text under `key`. So `ADMIN_SECRET: two-words` is not reported, because
// it may name a Secret. The name of a KMS key is not reported. The default in `${PASSWORD:-literal}` counts.
//
// A hosted service issues its keys, so words in their place are a stand-in, and `API_KEY: shop-api-key` is not reported. Nor is a
// value that asks to be replaced, such as `dev-secret-change-in-production`, although it would work.
//
// A value in a Secret starts out more suspect. Any literal counts under a key that speaks of a credential. Under another key, it
// counts if it is random or spelt like a password, unless the key names a setting, a user or an id. A weak password such as
// `tulip42` counts under a key that may name an account, such as `alice` or `broker`.
//
// A Secret's last-applied annotation is reported as current, or as having outlived a rotation. Without `--read-values`, that goes by
// `managedFields`. Copies of a Secret's value in other objects are found in files, and live with `--read-values`. Values that are
// common, or shorter than 8 bytes, are not sought.
//
// # What is withheld
//
// A key, a flag or a variable's name is shown only if it is made of words that can be said. `data[#2]` counts a mapping's keys in
// sorted order, and the line is exact all the same. What the syntax shows to be a value is never shown, as in `mysql -pmy-secret-pw`.
//
// A label's value becomes `…` if it is a hash, looks generated, or stands under a key such as `db-password`. That holds for snapshots,
// rules and reports alike. A selector that asks for such a label may or may not match, so a role counts as aggregated, an add-on's
// route is conditional, and `review -l` includes the namespace. An entry of `expected` does not take it.
package credentials

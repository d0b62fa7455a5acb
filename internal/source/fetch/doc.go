// Package fetch gives remote charts, git repositories and files, from a cache or from their hosts. It is the only code that downloads.
//
// Addresses come from the repository, which a stranger may have changed. So a gate's head asks only the hosts that its
// base names (sides.go), and no host can send a request on into a private network (network.go).
//
// # Downloads
//
// `--fetch` downloads the charts of releases, their dependencies, a kustomization's `helmCharts` and remote bases, and the git
// sources of Flux and Argo CD. A finding in a download points at the line that names its version. Submodules, a GitRepository's
// `include`, Buckets, OCI artifacts of manifests, and remote patches and values files are never fetched. If a gate cannot get
// the base's version, the change's version is a gap too, because all that it grants would seem new.
//
// Downloads are checked against their digests, and signatures are not checked. A commit is fetched over HTTP without running git,
// and must be named by its whole id. An SSH address is tried as HTTPS.
//
// The cache is read without `--fetch` too, and so are Helm's own caches. An exact version is downloaded once. A range, a branch or
// a moving tag is resolved once in each run. Without `--fetch` it means what it last did, which is a tolerated gap, and a gate takes
// it as not fetched.
//
// A host may send a request on to any public HTTPS address. A private, loopback or link-local address is refused unless its host is
// in `fetch.hosts`. For that check, such requests do not use `HTTPS_PROXY`, so list those hosts too where a proxy is the only way out.
//
// Logins come from the address, Helm's `repositories.yaml`, Helm's and Docker's `config.json`, and `~/.git-credentials`. Each is sent
// only to its own host, so a registry whose token service is elsewhere is asked anonymously, except for Docker Hub. No credential
// program is run, and a source's `secretRef` is not read. A private authority is trusted through `repositories.yaml`,
// `GIT_SSL_CAINFO` or, on Linux, `SSL_CERT_FILE`.
//
// A download past one of these limits is a gap:
//
//   - One download may take 2 minutes.
//   - A chart may be 32 MiB packed, and 100 MiB in 10,000 files unpacked.
//   - A commit may be 128 MiB packed, and 512 MiB in 100,000 files unpacked.
//   - A file of objects may be 32 MiB, and an index or a list of refs 64 MiB.
//   - Sources may name further ones to 10 levels, and 5,000 in all.
package fetch

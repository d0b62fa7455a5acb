// Package iam reads who is behind a group, and turns a cloud's grants into bindings and roles. It calls no cloud:
// it takes aws-auth, and what the clouds' own commands print.
//
// # Members and cloud grants
//
// A list of members is CSV with commas, semicolons, tabs or bars. It may have other columns, empty rows, a title above its header, and
// headers such as `Group Name` and `User Principal Name`. Its lines end in LF or CRLF.
//
// A cloud's export is the output of these commands, in one file or in several of up to 64 MiB each:
//
//   - EKS: `aws eks describe-cluster` and `list-access-entries`, and for each entry `describe-access-entry` and
//     `list-associated-access-policies`. `eksctl get accessentry -o json` also does, but has no usernames. Subjects are `user:ARN`.
//     The ConfigMap `aws-auth` is read from the input, and an access entry overrides it.
//   - GKE: `gcloud projects get-ancestors-iam-policy` or `get-iam-policy`, and `gcloud iam roles describe` for each custom role.
//   - AKS: `az aks show`, `az role assignment list` with `--all` and with `--include-inherited`, and `az role definition list`.
//
// An export for another cluster, or a file of no known shape, is an error. In a gate, a file that the base has too is compared with
// its earlier self. A grant's condition is not evaluated, and impersonation does not give a cloud's grants.
//
// Where a vendor's documentation is silent, the audit assumes the following:
//
//   - On EKS, `AmazonEKSSecretAdminPolicy` allows every verb on Secrets.
//   - On GKE, `list` allows a watch, `update` a patch, and `clusters.impersonate` any impersonation.
//   - On AKS, without `az aks show`, Azure RBAC and local accounts are both on. Reading pods does not allow attaching to one.
package iam

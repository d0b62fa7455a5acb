package credentials

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect/credentials/text"
	"secret-audit/internal/model"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
)

const encryptionFlag = "encryption-provider-config"

// The sources of an Encryption.
const (
	FromFlags         = "flags"
	FromKubeadm       = "kubeadm"
	FromConfiguration = "configuration"
)

func (x *inspection) encryption() {
	switch o := x.object; {
	case o.Pod != nil:
		x.serverFlags()
	case o.Type == kinds.Type{Group: "kubeadm.k8s.io", Kind: "ClusterConfiguration"}:
		x.kubeadm(string(o.Source.JSON), "apiServer.extraArgs", o.Locate("apiServer", "extraArgs"))
	case o.Data != nil && o.ID.Name == "kubeadm-config" && o.Data.Data["ClusterConfiguration"] != "":
		x.kubeadm(o.Data.Data["ClusterConfiguration"], "data[ClusterConfiguration] apiServer.extraArgs", o.Locate("data", "ClusterConfiguration"))
	case o.Type.Kind == "EncryptionConfiguration" && o.Type.Group == "apiserver.config.k8s.io", o.Type.Core("EncryptionConfig"):
		x.providers()
	}
}

func providerOf(configured bool) string {
	if configured {
		return model.UnknownProvider
	}
	return "identity"
}

func (x *inspection) serverFlags() {
	for c := range x.object.Pod.AllContainers() {
		if !strings.Contains(c.Image, "kube-apiserver") && (len(c.Command) == 0 || path.Base(c.Command[0]) != "kube-apiserver") {
			continue
		}
		// A server whose flags come from a file or a wrapper shows nothing either way.
		line := strings.Join(slices.Concat(c.Command, c.Args), " ")
		if strings.Contains(line, "--etcd-servers") || len(c.Command) > 0 && path.Base(c.Command[0]) == "kube-apiserver" {
			configured := strings.Contains(line, encryptionFlag+"=") || strings.Contains(line, encryptionFlag+" ")
			x.facts.Encryption = &Encryption{
				Source: FromFlags, Provider: providerOf(configured), Field: c.List + "[" + c.Name + "].command", Location: x.object.Locate(c.Path("command")...),
			}
		}
	}
}

func (x *inspection) kubeadm(content, field string, at ident.Location) {
	root, _ := manifest.Parse([]byte(content), ident.Location{Line: 1})
	if root == nil {
		return
	}
	configured := manifest.Text(root, "apiServer", "extraArgs", encryptionFlag) != "" ||
		slices.ContainsFunc(manifest.Items(root, "apiServer", "extraArgs"), func(arg *yaml.Node) bool { return manifest.Text(arg, "name") == encryptionFlag })
	x.facts.Encryption = &Encryption{Source: FromKubeadm, Provider: providerOf(configured), Field: field, Location: at}
}

// providers reads an EncryptionConfiguration. The first entry that covers Secrets counts, and its first provider writes.
func (x *inspection) providers() {
	root, _ := manifest.ParseJSON(x.object.Source.JSON, 1)
	found := &Encryption{Source: FromConfiguration, Provider: "identity", Field: "resources", Location: x.object.Locate("resources")}
	decided := false
	for i, entry := range manifest.Items(root, "resources") {
		covers := slices.ContainsFunc(manifest.Items(entry, "resources"), func(n *yaml.Node) bool {
			return slices.Contains([]string{"secrets", "*.", "*.*"}, n.Value)
		})
		for j, provider := range manifest.Items(entry, "providers") {
			for _, name := range []string{"identity", "aescbc", "aesgcm", "secretbox", "kms"} {
				if manifest.Field(provider, name) == nil {
					continue
				}
				at := source.Path{"resources", strconv.Itoa(i), "providers", strconv.Itoa(j), name}
				x.encryptionKeys(manifest.Items(provider, name, "keys"), at)
				if covers && !decided {
					decided = true
					found.Provider = name
					found.Field = "resources.providers"
					found.Location = x.object.Locate(at...)
					if name == "kms" && manifest.Text(provider, name, "apiVersion") == "v2" {
						found.Provider = "kms-v2"
					} else if name == "kms" {
						found.Provider = "kms-v1"
					}
				}
			}
		}
	}
	x.facts.Encryption = found
}

func (x *inspection) encryptionKeys(keys []*yaml.Node, at source.Path) {
	for i, key := range keys {
		name := at[len(at)-1] + ".keys[" + shownAt(manifest.Text(key, "name"), i) + "]"
		value := manifest.Text(key, "secret")
		x.keep(textField{area: InSecret, entry: name, field: name + ".secret", path: at.To("keys", strconv.Itoa(i), "secret")},
			text.Value{Text: value, Kind: text.KindOf(value), Context: text.SecretData})
	}
}

package argocd

import (
	"encoding/base64"
	"maps"
	"regexp"
	"strings"

	"secret-audit/internal/model/addons/argocd"
	"secret-audit/internal/source/gitops"
	"secret-audit/internal/util/laxjson"
)

type clusterSecret struct {
	Metadata   clusterMetadata   `json:"metadata"`
	Data       map[string]string `json:"data"`
	StringData map[string]string `json:"stringData"`
}

type clusterMetadata struct {
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
}

// Such as kubectl's last-applied-configuration, which is a copy of the whole Secret.
var copyOfValues = regexp.MustCompile(`"(data|stringData)"`)

// readClusterSecret is false for any other Secret. The metadata that it gives holds no value.
func readClusterSecret(o *gitops.Object) (secret clusterSecret, isCluster bool) {
	err := laxjson.Unmarshal(o.JSON, &secret)
	maps.DeleteFunc(secret.Metadata.Annotations, func(_, text string) bool { return copyOfValues.MatchString(text) })
	return secret, err == nil && secret.Metadata.Labels[argocd.SecretTypeLabel] == "cluster"
}

func (s *clusterSecret) value(key string) string {
	if text, ok := s.StringData[key]; ok {
		return text
	}
	decoded, err := base64.StdEncoding.DecodeString(s.Data[key])
	if err != nil {
		return ""
	}
	return string(decoded)
}

// clusterAlias reads a cluster Secret, which joins a name to an address.
func clusterAlias(o *gitops.Object) (gitops.Alias, bool) {
	secret, isCluster := readClusterSecret(o)
	if !isCluster {
		return gitops.Alias{}, false
	}
	name, server := secret.value("name"), secret.value("server")
	// An encrypted value or a variable has no host, and must not pass for Argo CD's own cluster.
	if name == "" || hostOf(server) == "" {
		return gitops.Alias{}, false
	}
	return gitops.Alias{Name: name, Address: destination{Server: server}.cluster()}, true
}

// among is the destination's cluster, under the one name that the settings give to both its name and its address.
func (d destination) among(known []gitops.KnownCluster) string {
	for _, cluster := range known {
		if d.Name != cluster.Name && strings.TrimRight(d.Server, "/") != strings.TrimRight(cluster.Server, "/") {
			continue
		}
		if isOwn(cluster) {
			return ""
		}
		return cluster.Name
	}
	return d.cluster()
}

// isOwn reports whether Argo CD runs in a cluster.
func isOwn(cluster gitops.KnownCluster) bool {
	return destination{Server: cluster.Server}.cluster() == ""
}

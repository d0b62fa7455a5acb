package argocd

import (
	"encoding/base64"

	"secret-audit/internal/source/gitops"
	"secret-audit/internal/util/laxjson"
)

type clusterSecret struct {
	Metadata struct {
		Labels map[string]string `json:"labels"`
	} `json:"metadata"`
	Data       map[string]string `json:"data"`
	StringData map[string]string `json:"stringData"`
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
	var secret clusterSecret
	if laxjson.Unmarshal(o.JSON, &secret) != nil || secret.Metadata.Labels["argocd.argoproj.io/secret-type"] != "cluster" {
		return gitops.Alias{}, false
	}
	name, server := secret.value("name"), secret.value("server")
	// An encrypted value or a variable has no host, and must not pass for Argo CD's own cluster.
	if name == "" || hostOf(server) == "" {
		return gitops.Alias{}, false
	}
	return gitops.Alias{Name: name, Address: destination{Server: server}.cluster()}, true
}

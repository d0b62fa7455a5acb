package inventory

import "regexp"

// CloudIdentity is an identity of a cloud that a ServiceAccount's annotation gives its pods.
type CloudIdentity struct {
	// Provider is EKS, GKE or AKS.
	Provider string `json:"provider"`
	// Name is an IAM role's ARN, a Google service account's address, or an Entra client ID.
	Name string `json:"name"`
}

// cloudAnnotations has each cloud's annotation, and the form of its value. A value of another form is not kept.
var cloudAnnotations = []struct {
	provider, key string
	form          *regexp.Regexp
}{
	{"EKS", "eks.amazonaws.com/role-arn", regexp.MustCompile(`^arn:[a-z-]+:iam::\d{12}:role/[\w+=,.@/-]+$`)},
	{"GKE", "iam.gke.io/gcp-service-account", regexp.MustCompile(`^[\w.-]+@[\w.-]+\.gserviceaccount\.com$`)},
	{"AKS", "azure.workload.identity/client-id", regexp.MustCompile(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)},
}

// CloudIdentitiesOf reads a ServiceAccount's annotations.
func CloudIdentitiesOf(annotations map[string]string) []CloudIdentity {
	var found []CloudIdentity
	for _, cloud := range cloudAnnotations {
		if name := annotations[cloud.key]; name != "" && cloud.form.MatchString(name) {
			found = append(found, CloudIdentity{Provider: cloud.provider, Name: name})
		}
	}
	return found
}

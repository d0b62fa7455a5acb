package credentials

import (
	"slices"
	"strings"

	"secret-audit/internal/collect/credentials/text"
)

// Masked is a text without anything that a rule might call a credential. It takes out more than the rules report.
// It is empty where such a value is not written as it reads, as in base64, and so cannot be cut out.
func Masked(content string) string {
	masked := content
	for _, value := range text.Entry("text", content) {
		saidByKey := value.Context == text.Assignment || value.Context == text.Directive || value.Context == text.Flag
		suspect := value.Provider != "" || !saidByKey || value.Kind == text.Random || value.Kind == text.PrivateKey ||
			slices.ContainsFunc(value.Path, text.NamesCredential)
		switch {
		case !suspect || !value.Kind.Literal():
		case !strings.Contains(content, value.Text):
			return ""
		default:
			masked = strings.ReplaceAll(masked, value.Text, "\x00")
		}
	}
	return masked
}

// HasToken reports whether a text holds a token in some provider's form.
func HasToken(content string) bool {
	return slices.ContainsFunc(text.Entry("text", content), func(value text.Value) bool { return value.Provider != "" })
}

package flux

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/strvals"

	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source/gitops"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/util/laxjson"
)

// valuesReference is an entry of a HelmRelease's valuesFrom.
type valuesReference struct {
	gitops.Reference `json:",embed"`
	ValuesKey        string `json:"valuesKey"`
	TargetPath       string `json:"targetPath"`
	Literal          bool   `json:"literal"`
	Optional         bool   `json:"optional"`
}

var errValues = &gitops.Failure{Why: "its values are not a YAML mapping, or a targetPath cannot be set", Hint: "correct them"}

// addValues adds valuesFrom and values, and reports whether all that may bear on rights could be had. The values of Secrets
// never are: a chart may put them into a name, which would be printed.
//
// The steps are those of Flux's code, which its manual simplifies. Before a targetPath is set, the inline values are merged in,
// and they are merged in again at the end. So the targetPath beats an inline value only within a map that came from
// the inline values alone: MergeMaps shares such a map, and setting the path changes the inline values too.
func (h *helmRelease) addValues(release *helm.Release) (complete bool, failure *gitops.Failure) {
	inline, err := loader.LoadValues(bytes.NewReader(h.spec.Values))
	if err != nil {
		return false, errValues
	}
	merged := map[string]any{}
	complete = true
	for _, from := range h.spec.ValuesFrom {
		var text string
		var isKnown bool
		if found := h.Find(from.Reference); found != nil {
			text, isKnown = found.Data[cmp.Or(from.ValuesKey, "values.yaml")]
		}
		switch {
		case from.Kind == kinds.Secret: // An optional one may exist as well, since few Secrets are in a repository.
			complete = complete && holdsLogin(from.TargetPath)
		case !isKnown:
			complete = complete && from.Optional
		case from.TargetPath != "":
			merged = loader.MergeMaps(merged, inline)
			err = from.set(merged, text)
		default:
			var more map[string]any
			more, err = loader.LoadValues(strings.NewReader(text))
			merged = loader.MergeMaps(merged, more)
		}
		if err != nil {
			return false, errValues
		}
	}
	text := laxjson.Marshal(loader.MergeMaps(merged, inline))
	release.Values = append(slices.Clip(release.Values), helm.ValuesFile{Name: h.At().File, Text: text, Inline: true})
	return complete, nil
}

// set puts a value at the targetPath as --set does. A value in quotes loses them, and is a string.
func (v valuesReference) set(values map[string]any, value string) error {
	isIn := func(quote string) bool { return strings.HasPrefix(value, quote) && strings.HasSuffix(value, quote) }
	switch {
	case v.Literal:
		return strvals.ParseLiteralInto(v.TargetPath+"="+value, values)
	case isIn(`'`) || isIn(`"`):
		return strvals.ParseIntoString(v.TargetPath+"="+strings.Trim(value, `'"`), values)
	}
	return strvals.ParseInto(v.TargetPath+"="+value, values)
}

var (
	// Such as auth.password, oidc.clientID and database.url.
	loginPath = regexp.MustCompile(`(?i:pass(word|wd|phrase)?|pwd|secret|token|key|salt|credentials?|license|cert(ificate)?|crt|pem|` +
		`user(name)?|login|email|url|uri|dsn|host(name)?|endpoint|connection_?string)$|(Id|ID|[._-]id)$`)
	// Such as rbac.token, auth.existingSecret and automountServiceAccountToken, which only end as a login does.
	rightsPath = regexp.MustCompile(`(?i)rbac|role|service_?account|subjects|impersonat|security_?context|host_?pid|secret_?(key_?)?ref|` +
		`(^|\.)(existing|create|enable|use|allow|read|mount|automount|watch|runAs)_?(?-i:[A-Z_])[^.]*$`)
)

// holdsLogin reports whether a targetPath is for a credential or the address that goes with one, and so decides no right.
func holdsLogin(targetPath string) bool {
	return loginPath.MatchString(targetPath) && !rightsPath.MatchString(targetPath)
}

package inventory

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"secret-audit/internal/util/redact"
)

// An annotation may hold anything, even a hash of a Secret, so the inventory keeps only those that a rule reads.
var reloaderSettings = []string{
	"reloader.stakater.com/auto",
	"reloader.stakater.com/search",
	"reloader.stakater.com/match",
	"reloader.stakater.com/ignore",
	"secret.reloader.stakater.com/auto",
	"secret.reloader.stakater.com/reload",
	"secrets.exclude.reloader.stakater.com/reload",
	"configmap.reloader.stakater.com/auto",
	"configmap.reloader.stakater.com/reload",
	"configmaps.exclude.reloader.stakater.com/reload",
}

// A setting is a switch, or a list of objects' names and patterns of them, which have no capitals.
var reloaderValue = regexp.MustCompile(`^(T|F|True|TRUE|False|FALSE|[^A-Z]*)$`)

// ReloaderSettings picks the annotations that configure Stakater's Reloader.
func ReloaderSettings(annotations ...map[string]string) map[string]string {
	picked := pick(reloaderSettings, annotations...)
	maps.DeleteFunc(picked, func(_, value string) bool { return !reloaderValue.MatchString(value) })
	return picked
}

var deployerAnnotations = []string{
	"meta.helm.sh/release-name", "meta.helm.sh/release-namespace", "argocd.argoproj.io/tracking-id",
	"rbac.authorization.kubernetes.io/autoupdate",
}

// DeployerAnnotations picks the annotations by which a deployer knows an object. Each holds names, which Argo CD joins
// with colons, and each name is withheld as a label's value would be.
func DeployerAnnotations(annotations map[string]string) map[string]string {
	picked := pick(deployerAnnotations, annotations)
	for key, value := range picked {
		names := strings.Split(value, ":")
		for i, name := range names {
			names[i] = redact.LabelValue("name", name)
		}
		picked[key] = strings.Join(names, ":")
	}
	return picked
}

// pick gathers some keys from maps, of which the later win. It is nil where there are none.
func pick(keys []string, from ...map[string]string) map[string]string {
	var picked map[string]string
	for _, all := range from {
		for key, value := range all {
			if !slices.Contains(keys, key) {
				continue
			}
			if picked == nil {
				picked = map[string]string{}
			}
			picked[key] = value
		}
	}
	return picked
}

// The word must end there: checksum/config and secretHash fit, and vault.hashicorp.com/role does not.
var checksumWord = regexp.MustCompile(`(?i:checksums?|hash(es)?|sha\d*sum|sha256|digest)($|[^a-z])`)

// Checksums picks, from the keys of a pod template's annotations, those that say they hold a checksum.
func Checksums(keys []string) []string {
	var picked []string
	for i, key := range slices.Sorted(slices.Values(keys)) {
		if checksumWord.MatchString(key) && !strings.Contains(key, "reloader.stakater.com/") {
			picked = append(picked, redact.Name(key, redact.Position(i)))
		}
	}
	return picked
}

// Such as team, example.com/owner, acme.io/owning-team and openshift.io/requester.
var ownerKey = regexp.MustCompile(`(?i)(^|[/._-])(team|owner|tenant|squad|requester)s?([._-]?(name|id))?$`)

// NamesOwner reports whether the key of a label or annotation is one by which people mark a Namespace's owner.
func NamesOwner(key string) bool { return ownerKey.MatchString(key) }

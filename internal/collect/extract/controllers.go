package extract

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect/decode"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// addonContainer is a container as an add-on's description sees it.
type addonContainer struct {
	*decode.Container
	repository, tag string
	namespace       string
}

func addonContainerOf(c *decode.Container, namespace string) addonContainer {
	image, _, _ := strings.Cut(c.Image, "@")
	folder, last := path.Split(image)
	name, tag, _ := strings.Cut(last, ":")
	return addonContainer{Container: c, repository: folder + name, tag: tag, namespace: namespace}
}

// words takes apart a script too, since a controller may be started by a shell.
func (p addonContainer) words() []string {
	var words []string
	for _, word := range slices.Concat(p.Command, p.Args) {
		if strings.HasPrefix(word, "-") || !strings.Contains(word, " -") {
			words = append(words, word)
		} else {
			words = append(words, strings.Fields(word)...)
		}
	}
	return words
}

func (p addonContainer) runs(command string) bool {
	return command == "" || slices.ContainsFunc(p.words(), func(word string) bool { return path.Base(word) == command })
}

// controllers recognises a workload as some add-ons'. Its own pods and ReplicaSets need no reading.
func (r *addonReaders) controllers(o *decode.Object, e inventory.Entry) []inventory.AddonFields {
	if _, owned := o.Controller(); owned && (o.ID.Kind == kinds.Pod || o.ID.Kind == kinds.ReplicaSet) {
		return nil
	}
	spec := &o.Pod.Spec
	containers := make([]addonContainer, len(spec.Containers))
	for i := range spec.Containers {
		containers[i] = addonContainerOf(&spec.Containers[i], o.ID.Namespace)
	}
	var all []inventory.AddonFields
	for _, a := range r.all {
		fields := inventory.AddonFields{Entry: e, Addon: a.Name, Account: spec.Account()}
		if recognise(&fields, a, containers) {
			all = append(all, fields)
		}
	}
	return all
}

func recognise(fields *inventory.AddonFields, a *addons.Addon, containers []addonContainer) bool {
	for _, byName := range []bool{false, true} {
		for _, controller := range a.Controllers {
			for _, p := range containers {
				if byName && controller.Workload == fields.ID.Name || !byName && addons.MatchesImage(controller.Images, p.repository) && p.runs(controller.Command) {
					fields.Controller = controller.Name
					fields.ByName = byName
					fields.Values = p.values(a)
					return true
				}
			}
		}
	}
	return slices.ContainsFunc(a.Stock, func(stock addons.Stock) bool {
		return slices.ContainsFunc(containers, func(p addonContainer) bool { return addons.MatchesImage(stock.Images, p.repository) }) &&
			addons.MatchesAny(stock.Accounts, fields.Account)
	})
}

func (p addonContainer) values(a *addons.Addon) map[string][]string {
	values := map[string][]string{}
	for name, setting := range a.Settings {
		if len(setting.Before) > 0 {
			values[name] = p.olderThan(setting.Before)
		} else if text, ok := p.flag(setting.Flag); ok {
			values[name] = setting.Keep(p.expand(text))
		} else if text, ok := p.variable(&setting); ok {
			values[name] = setting.Keep(p.expand(text))
		}
	}
	return values
}

// olderThan takes a tag that is no version, such as latest, for a recent one. So is 0.0.x, which unreleased charts give.
func (p addonContainer) olderThan(bounds []string) []string {
	v, err := version.ParseGeneric(p.tag)
	if err != nil || v.Major()+v.Minor() == 0 {
		return []string{}
	}
	for i, text := range bounds {
		bound := version.MustParseGeneric(text)
		sameLine := v.Major() == bound.Major() && v.Minor() == bound.Minor()
		if v.AtLeast(bound) && (sameLine || i == len(bounds)-1) {
			return []string{}
		}
	}
	return []string{addons.On}
}

// flag is the last value given to a flag. Go's own flag package takes one dash or two.
func (p addonContainer) flag(name string) (value string, set bool) {
	if name == "" {
		return "", false
	}
	words := p.words()
	for i, word := range words {
		flag, attached, joined := strings.Cut(word, "=")
		if !strings.HasPrefix(flag, "-") || strings.TrimLeft(flag, "-") != strings.TrimLeft(name, "-") {
			continue
		}
		set = true
		switch {
		case joined:
			value = attached
		case i+1 < len(words) && !strings.HasPrefix(words[i+1], "-"):
			value = words[i+1]
		default:
			value = "true"
		}
	}
	return value, set
}

// variable leaves a value that comes from a ConfigMap to the setting's key, where it has one.
func (p addonContainer) variable(setting *addons.Setting) (value string, set bool) {
	if setting.Env == "" {
		return "", false
	}
	env, ok := p.env(setting.Env)
	switch {
	case ok && (env.ValueFrom.ConfigMap == nil || setting.Key == ""):
		return p.valueOf(env), true
	case !ok && len(p.EnvFrom) > 0 && setting.Key == "":
		return addons.Unknown, true
	}
	return "", false
}

func (p addonContainer) env(name string) (decode.EnvVar, bool) {
	for _, env := range slices.Backward(p.Env) {
		if env.Name == name {
			return env, true
		}
	}
	return decode.EnvVar{}, false
}

func (p addonContainer) valueOf(env decode.EnvVar) string {
	switch from := env.ValueFrom; {
	case from.Field != nil && from.Field.Path == "metadata.namespace":
		return p.namespace
	case from.Field != nil, from.Secret != nil, from.ConfigMap != nil:
		return addons.Unknown
	}
	return env.Value
}

var variableUse = regexp.MustCompile(`\$\((\w+)\)`)

// expand fills in $(NAME) as a kubelet does. What it cannot fill stays, and makes the setting unknown.
func (p addonContainer) expand(text string) string {
	return variableUse.ReplaceAllStringFunc(text, func(use string) string {
		name := strings.Trim(use, "$()")
		env, ok := p.env(name)
		switch {
		case ok && p.valueOf(env) != addons.Unknown:
			return p.valueOf(env)
		case !ok && name == "POD_NAMESPACE":
			return p.namespace
		}
		return use
	})
}

// ownSecrets links each add-on to the Secrets that it finds by a fixed name or a label. Its first controller stands for it.
func (r *addonReaders) ownSecrets(inv *inventory.Inventory) []inventory.Link {
	var links []inventory.Link
	done := map[ident.Scope]bool{}
	for _, a := range r.all {
		for _, controller := range a.Controllers {
			for _, fields := range inv.Readings {
				home := ident.Scope{Namespace: fields.ID.Namespace, Name: a.Name}
				if fields.Addon != a.Name || fields.Controller != controller.Name || done[home] {
					continue
				}
				done[home] = true
				for i := range inv.Secrets {
					secret := &inv.Secrets[i]
					if secret.ID.Namespace == home.Namespace && (secret.Keeper == a.Title || addons.MatchesAny(a.Secrets.Names, secret.ID.Name)) {
						links = append(links, inventory.Link{Entry: fields.Entry, Secret: secret.Scope(), How: inventory.HowReference})
					}
				}
			}
		}
	}
	return links
}

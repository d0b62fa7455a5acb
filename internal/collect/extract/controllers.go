package extract

import (
	"cmp"
	"encoding/binary"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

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
	// named is set where the repository is that of some add-on's controller.
	named bool
}

func addonContainerOf(c *decode.Container, namespace string) addonContainer {
	image, _, _ := strings.Cut(c.Image, "@")
	folder, last := path.Split(image)
	name, tag, _ := strings.Cut(last, ":")
	return addonContainer{Container: c, repository: folder + name, tag: tag, namespace: namespace}
}

var shellQuotes = strings.NewReplacer(`"`, "", "'", "")

// words takes apart a script too, since a controller may be started by a shell.
func (p addonContainer) words() []string {
	var words []string
	for _, word := range slices.Concat(p.Command, p.Args) {
		if strings.HasPrefix(word, "-") || !strings.Contains(word, " -") {
			words = append(words, word)
		} else {
			words = append(words, strings.Fields(shellQuotes.Replace(word))...)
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
	key := appendTexts(nil, o.ID.Name, spec.Account())
	for _, c := range containers {
		key = appendTexts(key, r.tellingPart(c.repository))
		key = appendTexts(appendTexts(key, c.Command...), c.Args...)
	}
	if !r.isRecognised.Of(string(key), func() bool { return len(r.recogniseAll(e, spec.Account(), containers)) > 0 }) {
		return nil
	}
	return r.recogniseAll(e, spec.Account(), containers)
}

// appendTexts writes each length too, so that one container's arguments cannot spell the key of two containers.
func appendTexts(key []byte, texts ...string) []byte {
	key = binary.AppendVarint(key, int64(len(texts)))
	for _, text := range texts {
		key = append(binary.AppendVarint(key, int64(len(text))), text...)
	}
	return key
}

// tellingPart is as much of a repository as recognition turns on. Each team has folders of its own, and those count only
// where the repository ends in some add-on's pattern.
func (r *addonReaders) tellingPart(repository string) string {
	endsIt := func(pattern string) bool { return strings.HasSuffix(repository, pattern) }
	if addons.MatchesImage(r.images, repository) || slices.ContainsFunc(r.images, endsIt) {
		return repository
	}
	return path.Base(repository)
}

func (r *addonReaders) recogniseAll(e inventory.Entry, account string, containers []addonContainer) []inventory.AddonFields {
	// A flattened name is a guess, which an image's full name overrules: Flux and k3s both have a helm-controller.
	for i := range containers {
		containers[i].named = slices.ContainsFunc(r.all, func(a *addons.Addon) bool { return a.HasImage(containers[i].repository) })
	}
	var all []inventory.AddonFields
	for _, a := range r.all {
		fields := inventory.AddonFields{Entry: e, Addon: a.Name, Account: account}
		if recognise(&fields, a, containers) {
			all = append(all, fields)
		}
	}
	return all
}

// hasImage reports whether the container has one of some images of an add-on, in a workload that runs as an account.
func (p addonContainer) hasImage(a *addons.Addon, images []string, account string) bool {
	return addons.MatchesImage(images, p.repository) || !p.named && a.MatchesFlattened(images, p.repository, account)
}

// starts reports whether the container runs a program. A later word that is no full path may be any name, such as a Deployment's.
func (p addonContainer) starts(program string) bool {
	if program == "" {
		return false
	}
	for i, word := range p.words() {
		if path.Base(word) == program && (i == 0 || path.IsAbs(word)) {
			return true
		}
	}
	return false
}

func recognise(fields *inventory.AddonFields, a *addons.Addon, containers []addonContainer) bool {
	for _, controller := range a.Controllers {
		for _, p := range containers {
			if p.hasImage(a, controller.Images, fields.Account) && p.runs(controller.Command) {
				fields.Controller = controller.Name
				fields.Version = addons.VersionOf(p.tag)
				p.readSettings(a, fields)
				return true
			}
		}
	}
	// The tag of someone's own build need not be the add-on's version.
	for _, controller := range a.Controllers {
		i := slices.IndexFunc(containers, func(p addonContainer) bool { return p.starts(controller.Program) })
		if i >= 0 || controller.Workload == fields.ID.Name && len(containers) > 0 {
			fields.Controller = controller.Name
			fields.ByName = true
			containers[max(i, 0)].readSettings(a, fields)
			return true
		}
	}
	return slices.ContainsFunc(a.Stock, func(stock addons.Stock) bool {
		return slices.ContainsFunc(containers, func(p addonContainer) bool { return p.hasImage(a, stock.Images, fields.Account) }) &&
			addons.MatchesAny(stock.Accounts, fields.Account)
	})
}

// readSettings fills in what the container's flags and variables say.
func (p addonContainer) readSettings(a *addons.Addon, fields *inventory.AddonFields) {
	fields.Values = map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(a.Settings)) {
		setting := a.Settings[name]
		texts := p.flags(setting.Flag)
		unread := false
		if len(texts) == 0 {
			texts, unread = p.variable(&setting)
		} else if !setting.AddsUp {
			texts = texts[len(texts)-1:]
		}
		for i := range texts {
			texts[i] = p.expand(texts[i])
			unread = unread || texts[i] == addons.Unknown
		}
		if len(texts) > 0 {
			fields.Values[name] = setting.Keep(texts...)
		}
		if unread {
			fields.Unread = append(fields.Unread, name)
		}
	}
}

// flags lists the values given to a flag. Go's own flag package takes one dash or two.
func (p addonContainer) flags(name string) []string {
	if name == "" {
		return nil
	}
	var values []string
	words := p.words()
	for i, word := range words {
		flag, attached, joined := strings.Cut(word, "=")
		if !strings.HasPrefix(flag, "-") || strings.TrimLeft(flag, "-") != strings.TrimLeft(name, "-") {
			continue
		}
		switch {
		case joined:
			values = append(values, attached)
		case i+1 < len(words) && !strings.HasPrefix(words[i+1], "-"):
			values = append(values, words[i+1])
		default:
			values = append(values, "true")
		}
	}
	return values
}

// variable is the value of a setting's variable, if it has one. One that comes from the setting's own ConfigMap is left
// to be read there. byEnvFrom is set where envFrom gives the variable if nothing else does.
func (p addonContainer) variable(setting *addons.Setting) (values []string, byEnvFrom bool) {
	if setting.Env == "" {
		return nil, false
	}
	env, declared := p.env(setting.Env)
	from := env.ValueFrom.ConfigMap
	fromOwnKey := from != nil && setting.Key != "" && from.Key == setting.Key && from.Name == cmp.Or(setting.ConfigMap, from.Name)
	if declared && !fromOwnKey {
		return []string{p.valueOf(env)}, false
	}
	return nil, len(p.EnvFrom) > 0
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

// variableUse matches $(NAME), which a kubelet fills in, and ${NAME} and $NAME, which a shell does.
var variableUse = regexp.MustCompile(`\$(?:\(\w+\)|\{\w+\}|[A-Za-z_]\w*)`)

// expand fills in variables. It gives addons.Unknown for a text with one whose value the container does not hold.
func (p addonContainer) expand(text string) string {
	// A variable's value may use others. The bound ends one that uses itself.
	const deepest = 4
	// Variables that each use the next many times would fill the memory.
	const mostBytes = 1 << 22
	for range deepest {
		text = variableUse.ReplaceAllStringFunc(text, func(use string) string {
			name := strings.Trim(use, "$(){}")
			env, ok := p.env(name)
			switch {
			case ok && p.valueOf(env) != addons.Unknown && len(text)*len(env.Value) < mostBytes:
				return p.valueOf(env)
			case !ok && name == "POD_NAMESPACE":
				return p.namespace
			}
			return use
		})
	}
	if variableUse.MatchString(text) {
		return addons.Unknown
	}
	return text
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

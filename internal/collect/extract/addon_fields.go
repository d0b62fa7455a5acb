package extract

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect/decode"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/cache"
)

// addonReaders holds the add-ons by what they want of an object.
type addonReaders struct {
	all    []*addons.Addon
	byKind map[addons.Kind][]reader
	// byMark has the add-on that keeps or reads the Secrets with a label or annotation.
	byMark       map[string]*addons.Addon
	argoClusters argoClusters
	// flux is the add-on for which a FluxInstance stands, if any.
	flux *addons.Addon
	// sources has the addons.Sources of each add-on.
	sources map[string]addons.Sources
	// images holds the pattern of every image that some add-on has.
	images []string
	// isRecognised remembers whether a workload is some add-on's. Its key holds all that recognition looks at, which many teams' workloads share.
	isRecognised cache.Results[string, bool]
}

// reader is an add-on with those of its settings that stand in one kind.
type reader struct {
	addon    *addons.Addon
	settings []namedSetting
}

type namedSetting struct {
	*addons.Setting
	name string
}

func newAddonReaders(own []*addons.Addon) *addonReaders {
	r := &addonReaders{all: addons.Catalogue(own), byKind: map[addons.Kind][]reader{}, byMark: map[string]*addons.Addon{}}
	r.sources = map[string]addons.Sources{}
	for _, a := range r.all {
		r.sources[a.Name] = a.Sources()
		for _, controller := range a.Controllers {
			r.images = append(r.images, controller.Images...)
		}
		for _, stock := range a.Stock {
			r.images = append(r.images, stock.Images...)
		}
		for _, mark := range a.Secrets.Marks {
			r.byMark[mark] = a
		}
		if a.Reader == addons.FluxReader {
			r.flux = a
		}
		for kind, settings := range settingsByKind(a) {
			r.byKind[kind] = append(r.byKind[kind], reader{addon: a, settings: settings})
		}
	}
	return r
}

func settingsByKind(a *addons.Addon) map[addons.Kind][]namedSetting {
	byKind := map[addons.Kind][]namedSetting{}
	for name, setting := range a.Settings {
		for _, kind := range setting.Kinds() {
			byKind[kind] = append(byKind[kind], namedSetting{Setting: &setting, name: name})
		}
	}
	return byKind
}

// read gives what each add-on wants of an object.
func (r *addonReaders) read(o *decode.Object, e inventory.Entry) []inventory.AddonFields {
	all := r.fieldsOf(o, e)
	for i := range all {
		all[i].Sought = r.sources[all[i].Addon]
	}
	return all
}

func (r *addonReaders) fieldsOf(o *decode.Object, e inventory.Entry) []inventory.AddonFields {
	if o.Pod != nil {
		return r.controllers(o, e)
	}
	var all []inventory.AddonFields
	kind := addons.KindOf(o.ID)
	if kind == fluxInstanceKind && r.flux != nil {
		all = fluxControllers(r.flux, o, e)
	}
	r.argoClusters.noteCluster(o)
	for _, reader := range r.byKind[kind] {
		fields := inventory.AddonFields{Entry: e, Addon: reader.addon.Name, Values: valuesOf(reader.settings, o, kind)}
		if reader.addon.Reader == addons.ArgoCDReader {
			fields.ArgoCD = readArgoCD(o, kind)
		}
		// A custom resource matters by being there. Of ConfigMaps and Secrets there are too many for that.
		if fields.Values != nil || fields.ArgoCD != nil || o.ID.Group != "" {
			all = append(all, fields)
		}
	}
	return all
}

func valuesOf(settings []namedSetting, o *decode.Object, kind addons.Kind) map[string][]string {
	var values map[string][]string
	var body *mapping
	for _, setting := range settings {
		var texts []string
		switch {
		case kind == kinds.ConfigMap && setting.Key != "":
			texts = keyTexts(setting.Setting, o.Data.Data)
		case len(setting.Fields) == 0 || o.Data != nil: // No description may have a Secret's data kept.
			texts = append(entry(setting.Setting, o.Meta.Annotations, setting.Annotation), entry(setting.Setting, o.Meta.Labels, setting.Label)...)
		default:
			if body == nil {
				body, _ = decode.Fields[mapping](o.Source) // The object has been decoded, so it is a mapping.
			}
			for _, path := range setting.Fields {
				texts = append(texts, textsAt(setting.Setting, nil, *body, strings.Split(path, "."))...)
			}
		}
		if len(texts) > 0 {
			if values == nil {
				values = map[string][]string{}
			}
			values[setting.name] = setting.KeepItems(texts)
		}
	}
	return values
}

// entry is the items of an annotation, a label or a ConfigMap's key.
func entry(setting *addons.Setting, entries map[string]string, key string) []string {
	if value, ok := entries[key]; ok && key != "" {
		return setting.Cut(value, addons.AtCommas)
	}
	return nil
}

// keyTexts is what a ConfigMap has for a setting: a key's value, or a field of the YAML in it.
func keyTexts(setting *addons.Setting, data map[string]string) []string {
	if setting.Path == "" || data[setting.Key] == "" {
		return entry(setting, data, setting.Key)
	}
	var document any
	if err := yaml.Unmarshal([]byte(data[setting.Key]), &document); err != nil {
		return []string{addons.Unknown}
	}
	return textsAt(setting, nil, document, strings.Split(setting.Path, "."))
}

// textsAt follows a path from a value, whose mapping is parent, and gives the items that it finds.
func textsAt(setting *addons.Setting, parent mapping, value any, path []string) []string {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	var texts []string
	for _, item := range items {
		if len(path) > 0 {
			m, _ := item.(mapping)
			for _, found := range textsAt(setting, m, m[strings.TrimSuffix(path[0], "[]")], path[1:]) {
				texts = append(texts, found+ownStore(setting, m))
			}
			continue
		}
		if item == nil {
			continue
		}
		switch wanted, part := wantedIn(setting, parent), text(parent, setting.Part); {
		case wanted == inventory.No:
		case wanted == inventory.Unknown:
			texts = append(texts, addons.Unknown)
		case part != "":
			texts = append(texts, textOf(setting, item)+addons.PartMark+part)
		case isList:
			texts = append(texts, textOf(setting, item))
		default:
			texts = append(texts, setting.Cut(textOf(setting, item), addons.AtOuterCommas)...)
		}
	}
	return texts
}

// ownStore is what follows the keys of an item that names a store of its own. It is empty for any other.
func ownStore(setting *addons.Setting, item mapping) string {
	if setting.Store == "" {
		return ""
	}
	for field := range strings.SplitSeq(setting.Store, ".") {
		item, _ = item[field].(mapping)
	}
	if text(item, "name") == "" {
		return ""
	}
	return addons.StoreMark + text(item, "name") + addons.PartMark + cmp.Or(text(item, "kind"), addons.UsualKind)
}

// wantedIn tries a setting's Where on the mapping that holds one of its fields. It is unknown for a placeholder.
func wantedIn(setting *addons.Setting, parent mapping) inventory.Answer {
	wanted := inventory.AnswerOf(len(setting.Where) == 0)
	for key, expression := range setting.Where {
		test := addons.Setting{Is: expression}
		switch kept := test.Keep(text(parent, key)); {
		case slices.Contains(kept, addons.On):
			return inventory.Yes
		case slices.Contains(kept, addons.Unknown):
			wanted = inventory.Unknown
		}
	}
	return wanted
}

// textOf is a field's value as text. A mapping that is no selector says only that it is set.
func textOf(setting *addons.Setting, value any) string {
	switch v := value.(type) {
	case string:
		return v
	case bool:
		return strconv.FormatBool(v)
	case mapping:
		if setting.As == addons.Selectors {
			return selectorText(v)
		}
		return "set"
	}
	return addons.Unknown
}

func selectorText(m mapping) string {
	var written metav1.LabelSelector
	encoded, _ := json.Marshal(m) // It came from JSON.
	if err := json.Unmarshal(encoded, &written); err != nil {
		return addons.Unknown
	}
	selector, err := metav1.LabelSelectorAsSelector(&written)
	if err != nil {
		return addons.Unknown
	}
	return cmp.Or(selector.String(), ident.Any)
}

// withoutOddKeys copies the sorted fields of add-ons. A store's key that is not plainly a name is only ever compared, so it is
// replaced by where it first stands.
func (r *addonReaders) withoutOddKeys(all []inventory.AddonFields) []inventory.AddonFields {
	standIns := map[string]string{}
	all = slices.Clone(all)
	for i := range all {
		fields := &all[i]
		settings := r.named(fields.Addon).Settings
		values := make(map[string][]string, len(fields.Values))
		for _, name := range slices.Sorted(maps.Keys(fields.Values)) {
			values[name] = slices.Clone(fields.Values[name])
			for j, key := range values[name] {
				if settings[name].As != addons.Keys {
					break
				}
				parts := strings.Split(key, addons.PartMark)
				for k, part := range parts {
					if !addons.Plain(part) {
						standIns[part] = cmp.Or(standIns[part], "("+fields.ID.String()+" "+name+" "+strconv.Itoa(j)+"."+strconv.Itoa(k)+")")
						parts[k] = standIns[part]
					}
				}
				values[name][j] = strings.Join(parts, addons.PartMark)
			}
		}
		fields.Values = values
	}
	return all
}

func (r *addonReaders) named(name string) *addons.Addon {
	return r.all[slices.IndexFunc(r.all, func(a *addons.Addon) bool { return a.Name == name })]
}

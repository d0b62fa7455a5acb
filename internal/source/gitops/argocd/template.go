package argocd

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strconv"
	"strings"
	"sync"
	gotemplate "text/template"

	"github.com/Masterminds/sprig/v3"
	"github.com/gosimple/slug"
	"sigs.k8s.io/yaml"

	"secret-audit/internal/source/sandbox"
	"secret-audit/internal/util/laxjson"
)

// templateJob fills an ApplicationSet's template in the sandbox, since a template can loop for ever.
var templateJob = sandbox.Job[templateRequest, templateReply]{Name: "applicationset", Do: fill}

// templateRequest and templateReply hold JSON.
type templateRequest struct {
	Template, Rows []byte
	GoTemplate     bool
}

type templateReply struct {
	Filled []byte
	Failed bool
}

func fill(_ fs.FS, request templateRequest) templateReply {
	var template any
	var rows []row
	if laxjson.Unmarshal(request.Template, &template) != nil || laxjson.Unmarshal(request.Rows, &rows) != nil {
		return templateReply{Failed: true}
	}
	var reply templateReply
	functions := goFunctions()
	filled := make([]any, len(rows))
	for i, one := range rows {
		parameters := flatParameters(one)
		filled[i] = eachText(template, "", func(field, text string) string {
			if !request.GoTemplate {
				return fillPlainly(text, parameters)
			}
			// The values of a matrix's second generator may use that generator's own parameters, which come later.
			mayWait := generatorValue.MatchString(field)
			parser := gotemplate.New("").Funcs(functions)
			if mayWait {
				parser.Option("missingkey=error")
			}
			var out strings.Builder
			parsed, err := parser.Parse(text)
			if err == nil {
				err = parsed.Execute(&out, one)
			}
			if err != nil && mayWait {
				return text
			}
			reply.Failed = reply.Failed || err != nil
			return out.String()
		})
	}
	reply.Filled = laxjson.Marshal(filled)
	return reply
}

// Such as .git.values.name, also within a nested combination.
var generatorValue = regexp.MustCompile(`^(\.(matrix|merge)\.generators)?\.(git|clusters)\.values\.`)

// eachText copies a value with each text that holds an action filled in, keys too. field is the keys that lead to the value.
func eachText(value any, field string, fill func(field, text string) string) any {
	switch v := value.(type) {
	case string:
		if strings.Contains(v, "{{") {
			return fill(field, v)
		}
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = eachText(item, field, fill)
		}
		return items
	case map[string]any:
		entries := make(map[string]any, len(v))
		for key, entry := range v {
			entries[fmt.Sprint(eachText(key, field, fill))] = eachText(entry, field+"."+key, fill)
		}
		return entries
	}
	return value
}

var plainAction = regexp.MustCompile(`\{\{[^{}]*\}\}`)

// fillPlainly leaves an unknown key as it is written, as Argo CD does.
func fillPlainly(text string, flat map[string]string) string {
	return plainAction.ReplaceAllStringFunc(text, func(action string) string {
		if value, known := flat[strings.Trim(action, "{} ")]; known {
			return value
		}
		return action
	})
}

func flatParameters(one row) map[string]string {
	parameters := map[string]string{}
	flatten(parameters, "", one)
	return parameters
}

// flatten names parameters as the plain templates do: a.b, and path and path[0] for path.path and path.segments.
func flatten(flat map[string]string, name string, value any) {
	switch v := value.(type) {
	case map[string]any:
		for key, entry := range v {
			flatten(flat, strings.TrimPrefix(name+"."+key, "."), entry)
		}
	case []any:
		for i, item := range v {
			if owner, ofPath := strings.CutSuffix(name, ".segments"); ofPath {
				flat[owner+"["+strconv.Itoa(i)+"]"] = fmt.Sprint(item)
			}
			flatten(flat, name+"."+strconv.Itoa(i), item)
		}
	default:
		flat[name] = fmt.Sprint(v)
		if strings.HasSuffix(name, "path.path") {
			flat[strings.TrimSuffix(name, ".path")] = flat[name]
		}
	}
}

func goFunctions() gotemplate.FuncMap {
	functions := sprig.TxtFuncMap()
	for _, name := range []string{"env", "expandenv", "getHostByName"} {
		delete(functions, name)
	}
	functions["normalize"] = normalize
	functions["slugify"] = slugify
	functions["toYaml"] = func(value any) (string, error) {
		text, err := yaml.Marshal(value)
		return strings.TrimSuffix(string(text), "\n"), err
	}
	functions["fromYaml"] = fromYAML[map[string]any]
	functions["fromYamlArray"] = fromYAML[[]any]
	return functions
}

var notInName = regexp.MustCompile(`[^a-z0-9.-]`)

// normalize makes a DNS name of a text.
func normalize(name string) string {
	const longest = 253
	name = notInName.ReplaceAllString(strings.ToLower(name), "-")
	return strings.Trim(name[:min(len(name), longest)], "-.")
}

// slugMutex guards the options of the slug package, which are global.
var slugMutex sync.Mutex

// slugify takes [LENGTH [SMART]] NAME. Unless SMART is false, it cuts a long name at the end of a word.
func slugify(args ...any) (string, error) {
	length, smart, name := 50, true, ""
	for i, arg := range args {
		fits := true
		switch i {
		case len(args) - 1:
			name, fits = arg.(string)
		case 0:
			length, fits = arg.(int)
		case 1:
			smart, fits = arg.(bool)
		}
		if !fits {
			return "", errors.New("an argument of slugify has the wrong type")
		}
	}
	slugMutex.Lock()
	defer slugMutex.Unlock()
	slug.MaxLength = length
	slug.EnableSmartTruncate = smart
	return slug.Make(normalize(name)), nil
}

func fromYAML[T any](text string) (value T, err error) {
	err = yaml.Unmarshal([]byte(text), &value)
	return value, err
}

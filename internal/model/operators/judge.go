package operators

import (
	"regexp"
	"slices"
	"strings"

	"secret-audit/internal/model/inventory"
)

// Names alone mislead: a dashboard's envFrom feeds its template, and no pod. So a field counts by the shape of its
// schema, and by its name only where the schema is open. All names are compared in lower case.
var (
	containersName = regexp.MustCompile(`(containers?|sidecars?)$`)
	envName        = regexp.MustCompile(`env(s|vars?|ironment|ironmentvariables)?$`)
	volumesName    = regexp.MustCompile(`volumes?$`)
	// podPartName is what a part of a pod or of a workload is called.
	podPartName = regexp.MustCompile(`(containers?|sidecars?|volumes|^env|extraenvs?|envfrom|^template|^pod|^overrides?|(pod|job|deployment|statefulset|daemonset|workload)(template|spec|templatespec|overrides?|patch|specpatch)s?)$`)
	// mountedSecretsName is a field that names Secrets to put into a pod, in the operator's own words.
	mountedSecretsName = regexp.MustCompile(`^(secrets|envsecrets?|secretenvs?|secretmounts|secretvolumes|mountsecrets|(env|environment)(from)?secrets?(name|ref)?s?)$`)
	// schedulingName is a field that only a pod has a use for.
	schedulingName = regexp.MustCompile(`^(nodeselector|tolerations|affinity|(pod|container)?securitycontext|imagepull(policy|secrets?)|priorityclassname|podannotations)$`)

	accountName = regexp.MustCompile(`serviceaccount(name|ref)?$`)
	// loginName is a field below which an account is something to log in with, or to match, and no pod's own.
	loginName = regexp.MustCompile(`auth|vault|identity|iam|subject|selector|match|jwt|oidc|credential|impersonat`)

	secretName = regexp.MustCompile(`secret(s|key)?(name|ref|reference|selector)?s?$|credentials?(ref|name)$`)
	// noSecretName is a field whose Secret is never read for the writer, or that names a ConfigMap.
	noSecretName = regexp.MustCompile(`pullsecret|configmap|writeconnectionsecret|publishconnection`)
	addressName  = regexp.MustCompile(`(url|uri|endpoint|address|host|hostname|server|broker|repo|webhook)(s|es)?$`)

	manifestsName  = regexp.MustCompile(`manifests?$|^rawyaml$|^extra(objects|resources|deploy)$`)
	repositoryName = regexp.MustCompile(`^(git)?repo(url)?$|^giturl$|^(helm)?chart(name|ref|url)?$|^kustomiz(e|ation)$`)
)

// Judge says what the writer of a kind chooses. components is nil unless the schema has references.
func Judge(schema *Schema, components Components) inventory.Choices {
	j := &judge{components: components, visited: map[visit]bool{}}
	root := components.resolve(schema)
	described := false
	for name, child := range root.Properties {
		if slices.Contains([]string{"apiVersion", "kind", "metadata", "status"}, name) {
			continue
		}
		j.walk(field{name: strings.ToLower(name), parent: root}, child)
		described = described || name != "spec" || !j.item(child).isOpen()
	}
	choices := root.Judged | j.conclusion()
	if described || len(root.Properties) > 0 && root.Properties["spec"] == nil && !root.Open {
		choices |= inventory.Described
	}
	return choices
}

// judge gathers the signs in one schema. Some count only beside another, which may stand anywhere in it.
type judge struct {
	components Components
	// visited ends the cycles that references can make.
	visited map[visit]bool

	choices inventory.Choices
	// runsPods is set by a field that only a pod has a use for, and image by one that picks an image.
	runsPods, image bool
	// variables is set by a list of variables that may come from a Secret, and that lacks the other sources which a pod has.
	variables bool
	// mountsSecrets is set by a field that fits mountedSecretsName.
	mountsSecrets   bool
	account         bool
	secret, address bool
}

type visit struct {
	schema *Schema
	name   string
}

// field is a place in a schema.
type field struct {
	name   string
	parent *Schema
	// inLogin is set below a field that fits loginName.
	inLogin bool
}

func (j *judge) conclusion() inventory.Choices {
	choices := j.choices
	hasPods := j.runsPods || j.image || choices.Has(inventory.ChoosesPodSecrets)
	add := func(choice inventory.Choices, holds bool) {
		if holds {
			choices |= choice
		}
	}
	add(inventory.ChoosesPodSecrets, hasPods && (j.variables || j.mountsSecrets))
	add(inventory.ChoosesPodAccount, hasPods && j.account)
	add(inventory.ChoosesAccount, !hasPods && j.account)
	// An image of one's own reads whatever the operator hands to it.
	add(inventory.MayChoosePods, j.image && j.secret)
	add(inventory.ChoosesSecretAndAddress, j.secret && j.address)
	return choices
}

// item is the schema of a list's items or of a map's values, and otherwise the schema itself.
func (j *judge) item(s *Schema) *Schema {
	const deepestList = 8
	s = j.components.resolve(s)
	for range deepestList {
		switch {
		case s.Items != nil:
			s = j.components.resolve(s.Items)
		case s.Values != nil && len(s.Properties) == 0:
			s = j.components.resolve(s.Values)
		}
	}
	return s
}

func (s *Schema) isOpen() bool { return s.Open && len(s.Properties) == 0 }

func (s *Schema) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return s.Properties[name] != nil })
}

func (s *Schema) hasOnly(names ...string) bool {
	for name := range s.Properties {
		if !slices.Contains(names, name) {
			return false
		}
	}
	return true
}

func (j *judge) walk(at field, schema *Schema) {
	item := j.item(schema)
	if j.components != nil {
		if j.visited[visit{item, at.name}] {
			return
		}
		j.visited[visit{item, at.name}] = true
	}
	at.inLogin = at.inLogin || loginName.MatchString(at.name)
	if j.notePods(at, item) {
		return // What lies below is Kubernetes' own, such as a volume's gitRepo, and says nothing of the operator.
	}
	j.noteAccount(at, item)
	j.noteSecret(at, item)
	j.noteManifests(at, item)
	for name, child := range item.Properties {
		j.walk(field{name: strings.ToLower(name), parent: item, inLogin: at.inLogin}, child)
	}
}

// notePods reports whether the field is a part of a pod, as Kubernetes defines it.
func (j *judge) notePods(at field, item *Schema) bool {
	valueFrom := j.item(item.Properties["valueFrom"])
	isVariable := item.has("name") && valueFrom.has("secretKeyRef")
	isEnvFrom := item.has("secretRef") && strings.HasSuffix(at.name, "envfrom")
	isVolume := j.item(item.Properties["secret"]).has("secretName") && (volumesName.MatchString(at.name) || item.has("emptyDir", "persistentVolumeClaim"))
	isContainer := item.has("image") && containersName.MatchString(at.name)
	switch {
	case isVariable && valueFrom.has("fieldRef"), isEnvFrom, isVolume:
		j.choices |= inventory.ChoosesPodSecrets
		return true
	case isContainer && item.has("command", "args", "env"):
		j.choices |= inventory.ChoosesPodSecrets
	case isVariable && envName.MatchString(at.name):
		j.variables = true
	case isContainer, item.isOpen() && podPartName.MatchString(at.name):
		j.choices |= inventory.MayChoosePods
	}
	j.mountsSecrets = j.mountsSecrets || mountedSecretsName.MatchString(at.name)
	j.runsPods = j.runsPods || schedulingName.MatchString(at.name)
	isImage := strings.HasSuffix(at.name, "image") && (item.Type == "string" || item.has("repository", "name"))
	j.image = j.image || isImage || at.name == "repository" && at.parent.has("tag", "imagePullPolicy")
	return false
}

func (j *judge) noteAccount(at field, item *Schema) {
	if !accountName.MatchString(at.name) || item.Type != "string" && !item.has("name") {
		return
	}
	if at.inLogin {
		j.choices |= inventory.ChoosesAccount
	} else {
		j.account = true
	}
}

func (j *judge) noteSecret(at field, item *Schema) {
	// An open field may hold anything, such as a receiver's settings with its address.
	j.address = j.address || item.isOpen() || item.Type == "string" && addressName.MatchString(at.name)
	isNamed := secretName.MatchString(at.name) && (item.Type == "string" || item.has("name", "secretName"))
	isKeySelector := item.has("name") && item.has("key") && item.hasOnly("name", "key", "namespace", "optional")
	if !isNamed && !isKeySelector || noSecretName.MatchString(at.name) {
		return
	}
	j.secret = true
	if item.has("namespace") || item.Type == "string" && at.parent.has("namespace", "secretNamespace") && strings.HasSuffix(at.name, "name") {
		j.choices |= inventory.ChoosesForeignSecret
	}
}

func (j *judge) noteManifests(at field, item *Schema) {
	isText := item.Type == "string" || item.isOpen()
	isObject := item.Embedded || item.Open && item.has("apiVersion") && item.has("kind")
	if isObject || isText && manifestsName.MatchString(at.name) || repositoryName.MatchString(at.name) && !at.parent.has("tag") {
		j.choices |= inventory.ChoosesManifests
	}
}

package extract

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"secret-audit/internal/collect/decode"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

const fluxInstanceKind addons.Kind = "fluxcd.controlplane.io/FluxInstance"

// fluxInstance has the fields from which the Flux Operator makes the command lines of Flux's controllers.
type fluxInstance struct {
	Spec struct {
		Components []string `json:"components"`
		Cluster    struct {
			// Multitenant is text, so that a variable in its place shows.
			Multitenant   string `json:"multitenant"`
			TenantAccount string `json:"tenantDefaultServiceAccount"`
		} `json:"cluster"`
		Kustomize struct {
			Patches []fluxPatch `json:"patches"`
		} `json:"kustomize"`
	} `json:"spec"`
}

type fluxPatch struct {
	Patch  string `json:"patch"`
	Target struct {
		Kind               string `json:"kind"`
		Name               string `json:"name"`
		LabelSelector      string `json:"labelSelector"`
		AnnotationSelector string `json:"annotationSelector"`
	} `json:"target"`
}

// fluxControllers gives the fields of each controller that a FluxInstance stands for, as if its Deployment had been read.
func fluxControllers(a *addons.Addon, o *decode.Object, e inventory.Entry) []inventory.AddonFields {
	if o.ID.Name != "flux" {
		return nil // The operator heeds no other.
	}
	instance, err := decode.Fields[fluxInstance](o.Source)
	if err != nil {
		instance = &fluxInstance{}
	}
	var all []inventory.AddonFields
	for _, controller := range a.Controllers {
		components := instance.Spec.Components
		isLeftOut := len(components) > 0 && !slices.ContainsFunc(components, func(name string) bool { return name == controller.Name || isVariable(name) })
		args, known := instance.args(controller.Name)
		fields := inventory.AddonFields{Entry: e, Addon: a.Name, Controller: controller.Name}
		addonContainerOf(&decode.Container{Args: args}, o.ID.Namespace).readSettings(a, &fields)
		for name, setting := range a.Settings {
			if setting.Flag != "" && (!known || err != nil) {
				fields.Values[name] = []string{addons.Unknown}
			}
		}
		if !isLeftOut {
			all = append(all, fields)
		}
	}
	return all
}

func isVariable(text string) bool { return strings.Contains(text, "${") }

// args lists what the instance adds to a controller's stock arguments. known is false where a patch may change them otherwise.
func (f *fluxInstance) args(controller string) (args []string, known bool) {
	const lockDown = "--default-service-account="
	switch cluster := f.Spec.Cluster; cluster.Multitenant {
	case "true":
		args = append(args, lockDown+cmp.Or(cluster.TenantAccount, "default"))
	case "false", "":
	default:
		args = append(args, lockDown+addons.Unknown)
	}
	for _, patch := range f.Spec.Kustomize.Patches {
		applies := patch.appliesTo(controller)
		if applies == inventory.No {
			continue
		}
		added, onlyAdds := patch.addedArgs()
		if !onlyAdds || applies == inventory.Unknown && slices.ContainsFunc(added, decidingFlag.MatchString) {
			return nil, false
		}
		args = append(args, added...)
	}
	return args, true
}

// decidingFlag matches the arguments that may bear on a route. Shards and sizes add many that do not.
var decidingFlag = regexp.MustCompile(`default-service-account|watch-all-namespaces|^\$`)

func (p fluxPatch) appliesTo(controller string) inventory.Answer {
	target := p.Target
	switch {
	case isVariable(target.Kind + target.Name):
		return inventory.Unknown
	case !addons.Expression(cmp.Or(target.Kind, ".*")).Matches(kinds.Deployment), !addons.Expression(cmp.Or(target.Name, ".*")).Matches(controller):
		return inventory.No
	case target.AnnotationSelector != "", target.LabelSelector != "" && target.LabelSelector != "app.kubernetes.io/part-of=flux":
		return inventory.Unknown
	}
	return inventory.Yes
}

const fluxArgsPath = "/spec/template/spec/containers/0/args"

// addedArgs lists the arguments that a patch appends. onlyAdds is false where it may replace or remove some.
func (p fluxPatch) addedArgs() (args []string, onlyAdds bool) {
	var operations []struct {
		Op    string `json:"op"`
		Path  string `json:"path"`
		From  string `json:"from"`
		Value any    `json:"value"`
	}
	if yaml.Unmarshal([]byte(p.Patch), &operations) != nil {
		// A strategic merge replaces the whole list, and only where it names it.
		return nil, !mayReplaceArgs.MatchString(p.Patch)
	}
	for _, operation := range operations {
		arg, isText := operation.Value.(string)
		switch {
		case operation.Op == "add" && operation.Path == fluxArgsPath+"/-" && isText:
			args = append(args, arg)
		case touchesArgs(operation.Path), operation.Op == "move" && touchesArgs(operation.From):
			return nil, false
		}
	}
	return args, true
}

var mayReplaceArgs = regexp.MustCompile(`\b(args|command)"?\s*:|\$patch"?\s*:\s*"?replace|^\s*\$\{`)

// touchesArgs reports whether a JSON pointer leads into the arguments, or to something that holds them.
func touchesArgs(pointer string) bool {
	return strings.HasPrefix(pointer, fluxArgsPath) || strings.HasPrefix(fluxArgsPath, pointer+"/") || strings.Contains(pointer, "/command")
}

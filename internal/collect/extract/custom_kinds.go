package extract

import (
	"secret-audit/internal/collect/decode"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/operators"
)

// definedKind judges the kind of a CustomResourceDefinition, in every version that has a schema.
func definedKind(definition *decode.Definition) inventory.Resource {
	spec := &definition.Spec
	kind := inventory.Resource{Group: spec.Group, Kind: spec.Names.Kind, Resource: spec.Names.Plural, ClusterScoped: spec.Scope == "Cluster"}
	kind.Choices = operators.JudgeJSON(spec.Validation.Schema)
	for _, version := range spec.Versions {
		if version.Served == nil || *version.Served {
			kind.Choices |= operators.JudgeJSON(version.Validation.Schema)
		}
	}
	return kind
}

// sample is the fields that the objects of one custom kind have. They stand in for a schema that the input lacks.
type sample struct {
	schema     operators.Schema
	namespaced bool
}

func (b *Builder) addCustom(o *decode.Object, body mapping) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.samples[o.Type] == nil {
		b.samples[o.Type] = &sample{}
	}
	sample := b.samples[o.Type]
	sample.schema.Widen(body)
	sample.namespaced = sample.namespaced || o.ID.Namespace != ""
	b.mentions.add(o, body)
}

// sampledKinds lists the kinds whose objects show some choice.
func (b *Builder) sampledKinds() []inventory.Resource {
	var sampled []inventory.Resource
	for t, sample := range b.samples {
		choices := operators.Judge(&sample.schema, nil) &^ inventory.Described
		if choices.Has(inventory.PodChoices) {
			// An object may hold a pod as a pattern or a setting, so it proves less than a schema does.
			choices = choices&^inventory.PodChoices | inventory.MayChoosePods
		}
		if choices != 0 {
			sampled = append(sampled, inventory.Resource{Group: t.Group, Kind: t.Kind, Resource: t.GuessResource(), ClusterScoped: !sample.namespaced, Choices: choices})
		}
	}
	return sampled
}

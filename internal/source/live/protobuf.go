package live

import (
	"strings"

	jsonv1 "github.com/go-json-experiment/json/v1"
	"google.golang.org/protobuf/encoding/protowire"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
)

const protobufMagic = "k8s\x00"

// The numbers of the two fields that every List has.
const (
	listMeta  protowire.Number = 1
	listItems protowire.Number = 2
)

// message is a type of the Kubernetes API.
type message interface {
	metav1.Object
	Reset()
	Unmarshal(wire []byte) error
}

// decodeProtobuf only cuts a list into its items. Decoded, a page of pods would take several times the memory.
func (p *page) decodeProtobuf(body []byte) error {
	var envelope runtime.Unknown
	if err := envelope.Unmarshal(body[len(protobufMagic):]); err != nil {
		return err
	}
	kind, isList := strings.CutSuffix(envelope.Kind, "List")
	empty, _ := scheme.Scheme.New(schema.FromAPIVersionAndKind(envelope.APIVersion, kind)) // It is nil for a kind that is not built in.
	p.room, _ = empty.(message)
	if !isList || p.room == nil {
		return errCut
	}
	var header metav1.ListMeta
	for rest := envelope.Raw; len(rest) > 0; {
		number, wireType, length := protowire.ConsumeField(rest)
		if length < 0 || wireType != protowire.BytesType {
			return errCut
		}
		value, _ := protowire.ConsumeBytes(rest[protowire.SizeTag(number):]) // ConsumeField has checked it.
		rest = rest[length:]
		if number == listItems {
			p.wire = append(p.wire, value)
		} else if number == listMeta && header.Unmarshal(value) != nil {
			return errCut
		}
	}
	// A reply that is cut between two fields still parses, as a list with nothing in it.
	if header.ResourceVersion == "" {
		return errCut
	}
	p.Meta.Continue = header.Continue
	return nil
}

func (p *page) toJSON(wire []byte) ([]byte, error) {
	p.room.Reset()
	if err := p.room.Unmarshal(wire); err != nil {
		return nil, err
	}
	// Only workloads and records come as protobuf, and no rule reads their managedFields.
	p.room.SetManagedFields(nil)
	return jsonv1.Marshal(p.room)
}

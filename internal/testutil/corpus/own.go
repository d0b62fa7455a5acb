package corpus

import (
	"crypto/ed25519"
	"crypto/x509"
	_ "embed"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/tools/txtar"
)

//go:embed cases.txtar
var own []byte

var slot = regexp.MustCompile(`«(\w+) ?(\d*)»`)

// Own is the project's cases. cases.txtar says how they are written.
func Own() ([]Case, error) {
	random := rand.New(rand.NewPCG(7, 7)) //nolint:gosec // The cases are meant to repeat.
	var cases []Case
	for _, file := range txtar.Parse(own).Files {
		head := strings.Fields(file.Name)
		bodies := []string{strings.TrimSuffix(string(file.Data), "\n")}
		if head[1] != "file" && head[1] != "binary" {
			bodies = strings.Split(bodies[0], "\n")
		}
		for i, body := range bodies {
			object, err := json.Marshal(objectOf(head[1], head[len(head)-1], slot.ReplaceAllStringFunc(body, func(s string) string { return fill(random, s) })))
			if err != nil {
				return nil, err
			}
			cases = append(cases, Case{ID: fmt.Sprintf("%s#%d", strings.Join(head[1:], "-"), i+1), Credential: head[0] == "leak", Object: object})
		}
	}
	return cases, nil
}

type manifest struct {
	APIVersion string            `json:"apiVersion"`
	Kind       string            `json:"kind"`
	Metadata   map[string]string `json:"metadata"`
	Data       map[string]string `json:"data,omitempty"`
	StringData map[string]string `json:"stringData,omitempty"`
	BinaryData map[string][]byte `json:"binaryData,omitempty"`
	Spec       struct {
		Containers []container    `json:"containers,omitempty"`
		Values     jsontext.Value `json:"values,omitzero"`
	} `json:"spec,omitzero"`
}

type container struct {
	Name    string              `json:"name"`
	Command []string            `json:"command"`
	Env     []map[string]string `json:"env"`
	Probe   struct {
		Get struct {
			Headers []map[string]string `json:"httpHeaders"`
		} `json:"httpGet"`
	} `json:"livenessProbe,omitzero"`
}

func objectOf(form, name, body string) manifest {
	m := manifest{APIVersion: "v1", Kind: "ConfigMap", Metadata: map[string]string{"name": "case"}}
	key, value, _ := strings.Cut(body, "=")
	switch form {
	case "env":
		m.Kind = "Pod"
		m.Spec.Containers = []container{{Name: "main", Env: []map[string]string{{"name": key, "value": value}}}}
	case "secret":
		m.Kind = "Secret"
		m.StringData = map[string]string{key: value}
	case "secret-data":
		m.Kind = "Secret"
		m.Data = map[string]string{key: value}
	case "args":
		m.Kind = "Pod"
		m.Spec.Containers = []container{{Name: "main", Command: strings.Split(body, " ¦ ")}}
	case "probe":
		m.Kind = "Pod"
		m.Spec.Containers = []container{{Name: "main"}}
		m.Spec.Containers[0].Probe.Get.Headers = []map[string]string{{"name": key, "value": value}}
	case "values":
		m.APIVersion = "helm.toolkit.fluxcd.io/v2"
		m.Kind = "HelmRelease"
		m.Spec.Values = jsontext.Value(body)
	case "binary":
		m.BinaryData = map[string][]byte{name: []byte(body)}
	case "line":
		m.Data = map[string]string{name: "\n" + body + "\n"}
	default:
		m.Data = map[string]string{name: body + "\n"}
	}
	return m
}

func fill(random *rand.Rand, text string) string {
	parts := slot.FindStringSubmatch(text)
	length, _ := strconv.Atoi(parts[2]) // Keys have none.
	draw := func(alphabet string, n int) string {
		out := make([]byte, n)
		for i := range out {
			out[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(out)
	}
	const digits, small, capitals = "0123456789", "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alphabets := map[string]string{"hex": digits + "abcdef", "digits": digits, "alnum": digits + small + capitals, "upper": digits + capitals}
	if alphabets[parts[1]] != "" {
		return draw(alphabets[parts[1]], length)
	}
	der, _ := x509.MarshalPKCS8PrivateKey(ed25519.NewKeyFromSeed([]byte(draw(small, ed25519.SeedSize)))) // It knows this type of key.
	key := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})
	return map[string]string{
		"key": string(key), "keyline": strings.ReplaceAll(string(key), "\n", `\n`), "key64": base64.StdEncoding.EncodeToString(key),
		"base": base64.StdEncoding.EncodeToString([]byte("svc:" + draw(digits+small+capitals, length))),
	}[parts[1]]
}

// Dump-bootstrap prints the roles and bindings that a real kube-apiserver creates
// for itself, as internal/model/rbac/bootstrap.json holds them. Each argument is the folder
// of an older kube-apiserver, whose differences are added. Run `make bootstrap`.
package main

import (
	"bytes"
	"context"
	"log"
	"os"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/collect/decode"
	"secret-audit/internal/collect/extract"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/rbac"
	"secret-audit/internal/source"
	"secret-audit/internal/testutil/testenv"
)

func main() {
	ctx := context.Background()
	plain, err := dump(ctx, "")
	if err != nil {
		log.Fatal(err)
	}
	policy := rbac.Policy{Default: *plain}
	addOther := func(assets string, flags ...string) {
		other, err := dump(ctx, assets, flags...)
		if err != nil {
			log.Fatal(err)
		}
		other.Roles = without(other.Roles, plain.Roles)
		other.Bindings = without(other.Bindings, plain.Bindings)
		policy.Others = append(policy.Others, *other)
	}
	addOther("", "--feature-gates=AllAlpha=true,AllBeta=true", "--runtime-config=api/all=true")
	for _, assets := range os.Args[1:] {
		addOther(assets)
	}
	text, err := json.Marshal(policy, json.Deterministic(true))
	if err != nil {
		log.Fatal(err)
	}
	text = bytes.ReplaceAll(text, []byte(`{"id":`), []byte("\n"+`{"id":`)) // An object a line, for readable diffs.
	if _, err := os.Stdout.Write(append(text, '\n')); err != nil {
		log.Fatal(err)
	}
}

func without[T any](all, known []T) []T {
	return slices.DeleteFunc(all, func(a T) bool {
		return slices.ContainsFunc(known, func(b T) bool { return reflect.DeepEqual(a, b) })
	})
}

func dump(ctx context.Context, assets string, flags ...string) (*inventory.Inventory, error) {
	dir, err := os.MkdirTemp("", "bootstrap")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // It is a temporary folder.
	plane, err := testenv.StartFrom(ctx, assets, dir, flags...)
	if err != nil {
		return nil, err
	}
	defer plane.Stop()
	builder := extract.NewBuilder()
	for _, kind := range []string{kinds.Role, kinds.ClusterRole, kinds.RoleBinding, kinds.ClusterRoleBinding} {
		body, err := plane.Client.RbacV1().RESTClient().Get().Resource(kind+"s").SetHeader("Accept", "application/json").DoRaw(ctx)
		if err != nil {
			return nil, err
		}
		var list struct {
			Items []jsontext.Value `json:"items"`
		}
		if err := json.Unmarshal(body, &list); err != nil {
			return nil, err
		}
		for _, item := range list.Items {
			o, err := decode.Decode(source.Object{APIVersion: kinds.RBACGroup + "/v1", Kind: kind, JSON: item}, "")
			if err != nil {
				return nil, err
			}
			o.Meta.Annotations = nil
			builder.Add(o)
		}
	}
	version, err := plane.Client.ServerVersion()
	if err != nil {
		return nil, err
	}
	builder.Server(version.GitVersion, "")
	return builder.Finish(), nil
}

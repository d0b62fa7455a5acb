package synth

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
)

// Shape is a cluster that would be slow under a quadratic method.
type Shape struct {
	Name string
	Size int
	Make func(size int) []Object
}

// Shapes lists extreme ones, at the sizes that the benchmark states. In each, sa:team-0000/a reaches the Secret vault/key.
var Shapes = []Shape{
	{"ServiceAccounts that all reach each other", 2000, clique},
	{"ServiceAccounts in a chain", 1000, chain},
	{"subjects of one binding", 10_000, crowd},
	{"bytes of a ConfigMap on one line", 1 << 20, longLine},
}

// Vault is the Secret vault/key, with some who may read it.
func Vault(readers ...rbacv1.Subject) []Object {
	return append(Grant("vault", "read", Rule("get", "", "secrets"), readers...), &corev1.Secret{ObjectMeta: Named("vault", "key")})
}

func clique(n int) []Object {
	objects := Vault(Account(Namespace(n-1), "a"))
	for i := range n {
		self := Account(Namespace(i), "a")
		objects = append(objects, Grant("", Namespace(i), Rule("create", "", "serviceaccounts/token"), self)...)
		objects = append(objects, Grant(Namespace(i), "read", Rule("get", "", "secrets"), self)...)
	}
	return objects
}

func chain(n int) []Object {
	objects := Vault(Account(Namespace(n-1), "a"))
	for i := range n - 1 {
		objects = append(objects, Grant(Namespace(i+1), "next", Rule("create", "", "serviceaccounts/token", "a"), Account(Namespace(i), "a"))...)
	}
	return objects
}

func crowd(n int) []Object {
	var subjects []rbacv1.Subject
	for i := range n {
		subjects = append(subjects, Account(Namespace(i), "a"))
	}
	return Vault(subjects...)
}

func longLine(n int) []Object {
	var line strings.Builder
	for i := 0; line.Len() < n-100; i++ {
		fmt.Fprintf(&line, `url%d=http://db/x?token=${T}&a=b; "password": "$P" --secret `, i)
	}
	return append(Vault(Account(Namespace(0), "a")), &corev1.ConfigMap{ObjectMeta: Named("vault", "line"), Data: map[string]string{"line": line.String()}})
}

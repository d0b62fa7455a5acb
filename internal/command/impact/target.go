package impact

import (
	"fmt"
	"strings"

	"secret-audit/internal/analysis"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/redact"
)

// Target is what was compromised: a subject, or an object. A node is both.
type Target struct {
	Subject ident.Subject
	Object  ident.Object
}

// kubectl's short names.
var shortNames = map[string]string{
	"po": kinds.Pod, "deploy": kinds.Deployment, "sts": kinds.StatefulSet, "ds": kinds.DaemonSet, "rs": kinds.ReplicaSet, "cj": kinds.CronJob,
}

// parseTarget reads a subject, or KIND:[NAMESPACE/]NAME for a Secret, a pod or a workload. NAMESPACE/NAME alone is a Secret.
func parseTarget(text, namespace string) (Target, error) {
	if subject, err := ident.ParseSubject(text); err == nil {
		target := Target{Subject: subject}
		if subject.Kind == ident.KindNode {
			target.Object = ident.Object{Kind: kinds.Node, Name: subject.Name}
		}
		return target, nil
	}
	word, path, hasKind := strings.Cut(text, ":")
	if !hasKind && strings.Contains(text, "/") {
		word, path = kinds.Secret, text
	}
	word = strings.ToLower(word)
	scope, err := ident.ParseScope(path, namespace)
	for row := range kinds.Rows() {
		isIt := word == strings.ToLower(row.Kind) || word == row.Resource || shortNames[word] == row.Kind
		if isIt && (row.HasPods() || row.Core(kinds.Secret)) && err == nil && scope.IsOne() {
			return Target{Object: ident.Object{Group: row.ShownGroup(), Kind: row.Kind, Namespace: scope.Namespace, Name: scope.Name}}, nil
		}
	}
	return Target{}, fmt.Errorf(
		"%q is not a target: write user:NAME, group:NAME, sa:NAMESPACE/NAME, node:NAME, or pod:, deployment: (any kind of workload) or secret: with NAMESPACE/NAME",
		redact.Name(text, redact.Withheld),
	)
}

// String is the form that parseTarget reads.
func (t Target) String() string {
	if t.Subject.Name != "" {
		return t.Subject.String()
	}
	return t.Object.Argument()
}

// isWorkload reports whether the target is a pod, or what makes pods.
func (t Target) isWorkload() bool { return t.Subject.Name == "" && t.Object.Kind != kinds.Secret }

// actor is who takes the first step of a chain. An object stands as a subject of its own kind.
func (t Target) actor() ident.Subject {
	if t.Subject.Name != "" {
		return t.Subject
	}
	return ident.Subject{Kind: t.Object.Kind, Namespace: t.Object.Namespace, Name: t.Object.Name}
}

// question is about the target's subject, who is said to be in some groups, or else about its Secret.
func (t Target) question(groups []string) analysis.Question {
	q := analysis.Question{Secrets: ident.Everything, Subject: t.Subject, Groups: groups}
	if t.Object.Kind == kinds.Secret {
		q.Secrets = ident.Scope{Namespace: t.Object.Namespace, Name: t.Object.Name}
	}
	return q
}

// unknownWorkload is an error, since an empty work list would read as good news. A pod is often gone by the time it is asked about.
func unknownWorkload(m *model.Model, target Target) error {
	var names []string
	advice := ""
	for i := range m.Inventory.Workloads {
		w := &m.Inventory.Workloads[i]
		top := Target{Object: m.Inventory.Editable(w.ID, w.Owner)}
		names = append(names, top.String())
		if target.Object.Kind == kinds.Pod && namedFor(target.Object, top.Object) {
			advice = " If the pod is gone, ask for " + top.String() + "."
		}
	}
	if advice == "" {
		advice = analysis.DidYouMean(target.String(), names)
	}
	if len(m.Gaps) > 0 {
		advice += " Part of the input was not seen: scan lists its gaps."
	}
	return fmt.Errorf("the input has no %s.%s", target.Object, advice)
}

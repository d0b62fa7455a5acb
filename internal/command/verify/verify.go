// Package verify asks an API server about the rights that the graph rests on, and about some that it denies.
package verify

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"
	authorizationv1 "k8s.io/api/authorization/v1"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/rbac"
	"secret-audit/internal/source/live"
	"secret-audit/internal/util/english"
)

// options bound a verification.
type options struct {
	// secrets narrows the paths that are checked.
	secrets ident.Scope
	// namespaces are those that denied requests are drawn from.
	namespaces []string
	// sample is how many denied requests are asked about.
	sample int
	// perSecond limits the rate of reviews.
	perSecond float64
	// progress is told after each review. It is called concurrently.
	progress func(done, total int)
}

type question struct {
	subject ident.Subject
	right   api.Right
	allowed bool
}

type questionKey struct {
	subject ident.Subject
	group   string
	request rbac.Request
}

// ask puts the questions to the server, and fills in a verification.
func ask(ctx context.Context, g *graph.Graph, server *live.Client, o options, v *api.Verification) error {
	questions, ofCloud := held(g, o.secrets)
	v.LeftOut = ofCloud
	if ofCloud > 0 {
		v.AddNote("Left out: %s from the cloud's own grants, which an access review does not show.",
			english.Count(ofCloud, "right"))
	}
	v.Allowed = len(questions)
	questions = append(questions, withheld(g, o)...)
	v.Denied = len(questions) - v.Allowed

	answers := make([]authorizationv1.SubjectAccessReviewStatus, len(questions))
	limiter := rate.NewLimiter(rate.Limit(o.perSecond), 1)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(4)
	var done atomic.Int64
	for i := range questions {
		group.Go(func() (err error) {
			if err = limiter.Wait(ctx); err == nil {
				answers[i], err = server.Review(ctx, questions[i].review())
				o.progress(int(done.Add(1)), len(questions))
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	words := map[bool]string{true: "allowed", false: "denied"}
	v.Disagreements = []api.Disagreement{}
	for i, q := range questions {
		if answer := answers[i]; answer.Allowed != q.allowed {
			v.Disagreements = append(v.Disagreements, api.Disagreement{
				Subject: q.subject, Right: q.right, Expected: words[q.allowed], Server: words[answer.Allowed], Reason: cmp.Or(answer.Reason, answer.EvaluationError),
			})
		}
	}
	return nil
}

// held lists each right of each reported chain once. Those from a cloud's grants it only counts: the cloud's authorizer
// knows a caller by its credential, which a review does not have.
func held(g *graph.Graph, secrets ident.Scope) (questions []question, ofCloud int) {
	seen, left := map[questionKey]bool{}, map[questionKey]bool{}
	for _, subject := range g.Subjects() {
		for _, entry := range g.EntriesWithoutGroups(subject, graph.EntryFilter{Secrets: secrets, Conditional: true}) {
			for i := range entry.Path {
				actor := entry.Path[i].Actor
				for _, right := range entry.Path[i].Rights() {
					key := questionKey{right.Holder(actor), right.Group, graph.RequestOf(&right)}
					switch {
					case right.Cloud != nil:
						left[key] = true
					case !seen[key] && right.Checkable(actor):
						seen[key] = true
						questions = append(questions, question{key.subject, right, true})
					}
				}
			}
		}
	}
	return questions, len(left)
}

var probes = []rbac.Request{
	{Verb: "get", Resource: "secrets"}, {Verb: "list", Resource: "secrets"}, {Verb: "create", Resource: "pods"},
	{Verb: "create", Resource: "pods/exec"}, {Verb: "patch", Group: "apps", Resource: "deployments"}, {Verb: "create", Resource: "serviceaccounts/token"},
}

// withheld draws requests that the graph denies, the same ones for the same cluster. Each subject has its turn before any has two.
func withheld(g *graph.Graph, o options) []question {
	// The node authorizer, and not RBAC, answers for nodes.
	subjects := slices.DeleteFunc(g.Identities(), func(s ident.Subject) bool { return s.Kind == ident.KindNode || s == ident.Masters })
	random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // The sample is meant to repeat.
	random.Shuffle(len(subjects), func(i, j int) { subjects[i], subjects[j] = subjects[j], subjects[i] })
	var questions []question
	seen := map[questionKey]bool{}
	for try := 0; len(questions) < o.sample && try < 10*o.sample && len(o.namespaces) > 0; try++ {
		subject, request := subjects[try%len(subjects)], probes[0]
		if try >= len(subjects) {
			request = probes[random.IntN(len(probes))]
		}
		request.Namespace = o.namespaces[random.IntN(len(o.namespaces))]
		if key := (questionKey{subject: subject, request: request}); !seen[key] && !g.Allows(subject, key.request) {
			seen[key] = true
			questions = append(questions, question{subject, graph.RightTo(request), false})
		}
	}
	return questions
}

func (q *question) review() authorizationv1.SubjectAccessReviewSpec {
	request := graph.RequestOf(&q.right)
	resource, subresource, _ := strings.Cut(request.Resource, "/")
	spec := authorizationv1.SubjectAccessReviewSpec{User: q.subject.Username(), ResourceAttributes: &authorizationv1.ResourceAttributes{
		Verb: request.Verb, Group: request.Group, Resource: resource, Subresource: subresource, Namespace: request.Namespace, Name: request.Name,
	}}
	for _, group := range append(q.subject.ImpliedGroups(), q.subject, ident.Group(q.right.Group)) {
		if group.Kind == ident.KindGroup && group.Name != "" {
			spec.Groups = append(spec.Groups, group.Name)
		}
	}
	return spec
}

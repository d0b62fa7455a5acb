package live

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	jsonv1 "github.com/go-json-experiment/json/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
)

// create sends a review, and fills it in from the reply. A server stores none of them.
func (c *Client) create(ctx context.Context, path string, review any) error {
	body, err := jsonv1.Marshal(review)
	if err != nil {
		return err
	}
	return c.fetch(ctx, request{path: path, accept: whole, body: body}, func(reply []byte) error { return jsonv1.Unmarshal(reply, review) })
}

const authorizationRoot = "/apis/authorization.k8s.io/v1/"

// Review asks the server whether it would allow a request.
func (c *Client) Review(ctx context.Context, spec authorizationv1.SubjectAccessReviewSpec) (authorizationv1.SubjectAccessReviewStatus, error) {
	review := authorizationv1.SubjectAccessReview{Spec: spec}
	err := c.create(ctx, authorizationRoot+"subjectaccessreviews", &review)
	switch {
	case statusOf(err) == http.StatusForbidden:
		err = errors.New("verify needs the right to create subjectaccessreviews.authorization.k8s.io")
	case err != nil:
		err = fmt.Errorf("an access review failed: %w", err)
	}
	return review.Status, err
}

// WhoAmI asks the server whom it takes the caller to be.
func (c *Client) WhoAmI(ctx context.Context) (authenticationv1.UserInfo, error) {
	var review authenticationv1.SelfSubjectReview
	err := c.create(ctx, "/apis/authentication.k8s.io/v1/selfsubjectreviews", &review)
	if err != nil {
		err = fmt.Errorf("the API server does not say who you are, so name a subject: %w", err)
	}
	return review.Status.UserInfo, err
}

// OwnRules asks the server for the caller's rules in a namespace, those that hold in the whole cluster included.
func (c *Client) OwnRules(ctx context.Context, namespace string) ([]authorizationv1.ResourceRule, error) {
	review := authorizationv1.SelfSubjectRulesReview{Spec: authorizationv1.SelfSubjectRulesReviewSpec{Namespace: namespace}}
	err := c.create(ctx, authorizationRoot+"selfsubjectrulesreviews", &review)
	if err != nil {
		err = fmt.Errorf("the API server does not say what you may do: %w", err)
	}
	return review.Status.ResourceRules, err
}

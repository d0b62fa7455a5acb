package live

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	authorizationv1 "k8s.io/api/authorization/v1"
)

// Review asks the server whether it would allow a request. A review is not stored.
func (c *Client) Review(ctx context.Context, spec authorizationv1.SubjectAccessReviewSpec) (authorizationv1.SubjectAccessReviewStatus, error) {
	review := authorizationv1.SubjectAccessReview{Spec: spec}
	review.APIVersion = authorizationv1.SchemeGroupVersion.String()
	review.Kind = "SubjectAccessReview"
	body, err := json.Marshal(review)
	if err != nil {
		return review.Status, err
	}
	err = c.fetch(ctx, request{path: "/apis/" + review.APIVersion + "/subjectaccessreviews", accept: whole, body: body},
		func(reply []byte) error { return json.Unmarshal(reply, &review) })
	switch {
	case statusOf(err) == http.StatusForbidden:
		err = errors.New("verify needs the right to create subjectaccessreviews.authorization.k8s.io")
	case err != nil:
		err = fmt.Errorf("an access review failed: %w", err)
	}
	return review.Status, err
}

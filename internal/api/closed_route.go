package api

import "secret-audit/internal/api/ident"

// ClosedRoute says that a ValidatingAdmissionPolicy refuses routes which a subject's rights would allow.
type ClosedRoute struct {
	Subject ident.Subject `json:"subject"`
	Policy  string        `json:"policy"`
	Routes  []Route       `json:"routes"`
}

package main

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"secret-audit/internal/api"
	"secret-audit/internal/testutil/testenv"
)

func TestAnEndlessListOfEventsStopsAtItsBound(t *testing.T) {
	const event = `{"metadata": {"name": "a.1", "namespace": "default"}, "message": "dial pg://app:tulip47@db"}`
	page := `{"kind": "EventList", "metadata": {"continue": "more"}, "items": [` + strings.Repeat(`{"metadata": {"name": "b.1"}},`, 499) + event + `]}`
	kubeconfig := through(t, testenv.New(t), &clientcmdapi.AuthInfo{Token: "any"}, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if path.Base(r.URL.Path) != "events" {
			next.ServeHTTP(w, r)
			return
		}
		_, _ = fmt.Fprint(w, page) // The client goes away at its bound.
	})
	got := ask(t, "--kubeconfig", kubeconfig)
	if got.Complete || len(got.Gaps) != 1 || !got.Gaps[0].Tolerated || got.Gaps[0].Why != "only the first 20000 were searched" {
		t.Errorf("want one tolerated gap that gives the bound: %+v", got.Gaps)
	}
	if !slices.ContainsFunc(got.Findings, func(f api.Finding) bool { return f.Rule == "event-credential" }) {
		t.Error("the Events before the bound were not searched")
	}
}

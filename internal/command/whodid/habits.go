package whodid

import (
	"net/netip"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
)

// habits is what one subject's own requests look like. A stolen credential has the subject's name, but seldom also
// its address, its client and its kind of request.
type habits struct {
	// usual is the origin that the others are compared with.
	usual auditlog.Origin
	// podOrigins has the first origin of each pod that a token was bound to. A pod keeps its address.
	podOrigins map[ident.Object]auditlog.Origin
	// watchers has the addresses from which the usual client watches Secrets, as each replica of a controller does.
	watchers map[netip.Addr]bool
	// watched has the Secrets that the subject watches. reads and verbs count its reads.
	// All three leave out the requests from an unusual origin.
	watched map[ident.Scope]bool
	reads   map[readKind]int
	verbs   map[string]int
	// isKubernetes is set for the control plane's identities, which move between its machines.
	isKubernetes bool
}

type readKind struct {
	verb    string
	secrets ident.Scope
}

// learnHabits takes a subject's own requests, oldest first.
func learnHabits(subject ident.Subject, uses []*auditlog.RequestGroup) *habits {
	h := &habits{
		podOrigins:   map[ident.Object]auditlog.Origin{},
		watchers:     map[netip.Addr]bool{},
		watched:      map[ident.Scope]bool{},
		reads:        map[readKind]int{},
		verbs:        map[string]int{},
		isKubernetes: isKubernetes(subject),
	}
	h.usual = usualOrigin(uses)
	for _, u := range uses {
		if u.Origin.Client != h.usual.Client {
			continue
		}
		if _, known := h.podOrigins[u.Pod]; !known && u.Pod.Name != "" {
			h.podOrigins[u.Pod] = u.Origin
		}
		if isWatch(u) {
			h.watchers[u.Origin.Address] = true
		}
	}
	for _, u := range uses {
		if !u.IsRead() || len(h.originDifferences(u)) > 0 {
			continue
		}
		h.reads[readKind{u.Request.Verb, u.Secrets()}] += u.Count
		h.verbs[u.Request.Verb] += u.Count
		if isWatch(u) {
			h.watched[u.Secrets()] = true
		}
	}
	return h
}

// usualOrigin is that of the first watch or, failing that, of the first request. Volume does not count, since a thief
// can make any number of requests.
func usualOrigin(uses []*auditlog.RequestGroup) auditlog.Origin {
	var first *auditlog.RequestGroup
	for _, u := range uses {
		if isHandTool(u.Origin.Client) {
			continue
		}
		if first == nil {
			first = u
		}
		// A controller that watches does so all the time. A watch that starts much later is somebody else's.
		if isWatch(u) && u.First.Sub(first.First) <= api.LongestSilence {
			return u.Origin
		}
	}
	if first == nil {
		return auditlog.Origin{}
	}
	return first.Origin
}

func isWatch(u *auditlog.RequestGroup) bool { return u.ForSecrets() && u.Request.Verb == "watch" }

// isHandTool reports whether a client is one that people run, and no controller is.
func isHandTool(client string) bool {
	tools := []string{"kubectl", "oc", "k9s", "curl", "wget", "httpie", "postmanruntime", "mozilla"}
	return slices.Contains(tools, strings.TrimSuffix(strings.ToLower(client), ".exe"))
}

// differences lists the ways in which a request is unlike the subject's others.
func (h *habits) differences(u *auditlog.RequestGroup) []api.Difference {
	found := h.originDifferences(u)
	if u.Action == auditlog.Read && u.Allowed() && !h.isUsualRead(u) {
		found = append(found, api.OtherRequest)
	}
	return found
}

func (h *habits) originDifferences(u *auditlog.RequestGroup) []api.Difference {
	if u.OriginDropped {
		return []api.Difference{api.UnknownOrigin}
	}
	var found []api.Difference
	if !h.isUsualAddress(u) {
		found = append(found, api.OtherAddress)
	}
	if u.Origin.Client != h.usual.Client {
		found = append(found, api.OtherClient)
	}
	if u.Origin.TokenSecret != h.usual.TokenSecret {
		found = append(found, api.OtherToken)
	}
	return found
}

// isUsualAddress allows for pods that are replaced, and for replicas.
func (h *habits) isUsualAddress(u *auditlog.RequestGroup) bool {
	origin := u.Origin
	if !sameNetwork(origin.Address, h.usual.Address) || !sameNetwork(origin.Forwarded, h.usual.Forwarded) {
		return false
	}
	if first, known := h.podOrigins[u.Pod]; known {
		return origin.Address == first.Address || h.isKubernetes
	}
	// Only a read has watches beside it, by which to tell a replica from a stranger in the same network.
	return origin.Address == h.usual.Address || h.watchers[origin.Address] || h.isKubernetes || u.Action != auditlog.Read
}

// isUsualRead holds for Secrets that the subject watches, and for a request that it repeats.
// Kubernetes' controllers go wherever there is work, so for them the verb is enough.
func (h *habits) isUsualRead(u *auditlog.RequestGroup) bool {
	if h.watched[u.Secrets()] || h.reads[readKind{u.Request.Verb, u.Secrets()}] > 1 {
		return true
	}
	return h.isKubernetes && (h.verbs[u.Request.Verb] > 1 || h.watched[ident.Everything])
}

// sameNetwork holds for two addresses that are both internal, and for two public ones that are neighbours.
func sameNetwork(a, b netip.Addr) bool {
	if a == b || isInternal(a) && isInternal(b) {
		return true
	}
	const neighbours4, neighbours6 = 24, 48
	bits := neighbours6
	if a.Is4() {
		bits = neighbours4
	}
	return netip.PrefixFrom(a, bits).Contains(b)
}

// sharedAddresses is the range of RFC 6598, which clusters use for pods.
var sharedAddresses = netip.MustParsePrefix("100.64.0.0/10")

func isInternal(address netip.Addr) bool {
	return address.IsPrivate() || address.IsLoopback() || sharedAddresses.Contains(address)
}

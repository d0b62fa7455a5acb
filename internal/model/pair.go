package model

// Pair is one cluster to report on.
type Pair struct {
	// Target names it among the settings' targets.
	Target string
	// Deployed is set where the name is not the settings', but that of a cluster to which Flux or Argo CD deploys.
	Deployed bool
	Head     *Model
	// Base, when set, is what Head is compared with.
	Base *Model
	// Overlaid is set when both lie over a cluster, whose own findings are then left out.
	Overlaid bool
}

// LayOver puts both sides on a cluster. What the change deletes goes from the cluster too.
func (p *Pair) LayOver(cluster *Model) {
	bare := *cluster
	bare.Findings = nil
	base := &bare
	if p.Base != nil {
		base = bare.Under(p.Base, nil)
	}
	p.Head = bare.Under(p.Head, p.Base)
	p.Base = base
	p.Overlaid = true
}

package analysis

import (
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/addons/argocd"
)

// openDoors are the subjects that someone can act as with no right of their own.
var openDoors = []struct {
	subject ident.Subject
	who     string
}{
	{subject: ident.Anonymous, who: "Anyone"},
	{subject: ident.Group("argocd:" + argocd.SignedIn), who: "Whoever can sign in to Argo CD"},
}

// openDoorNotes remark on the Secrets that the subject of a question does not reach as itself, and can reach as anyone can.
func openDoorNotes(g *graph.Graph, q Question) []api.Note {
	if q.Subject == ident.Anonymous {
		return nil
	}
	var notes []api.Note
	for _, door := range openDoors {
		if !g.Reach(door.subject, api.Indirect).Minus(g.Reach(q.Subject, api.Indirect)).Empty() {
			notes = append(notes, api.NewNote("%s can also act as %s, which reads Secrets that this answer leaves out.", door.who, door.subject))
			break
		}
	}
	return notes
}

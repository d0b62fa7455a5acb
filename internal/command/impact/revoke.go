package impact

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
	"secret-audit/internal/util/shell"
)

// addRevocations lists the target's own credentials, then long-lived tokens, the accounts on the way, and their cloud identities.
func (a *assessment) addRevocations() {
	a.revokeTarget()
	toRotate := map[ident.Scope]bool{}
	for i := range a.Secrets {
		toRotate[a.Secrets[i].Scope()] = a.givesWork(&a.Secrets[i])
	}
	for i := range a.inv.Secrets {
		secret := &a.inv.Secrets[i]
		exposed := toRotate[secret.Scope()]
		account := ident.Account(secret.ID.Namespace, secret.TokenOf)
		task := api.Task{Object: secret.ID, Commands: []string{a.kubectl("delete", "secret/"+secret.ID.Name, "-n", secret.ID.Namespace)}}
		switch {
		case secret.Bootstrap != nil && exposed:
			task.Text = "Delete this bootstrap token, with which a machine joins as a node."
		case secret.TokenOf != "" && (exposed || account == a.target.Subject):
			task.Text = "Delete this token of " + account.String() + ", which never expires."
		default:
			continue
		}
		a.Revoke = append(a.Revoke, task)
	}
	for _, u := range a.requests {
		account := u.NamedAccount()
		if u.Gives() == graph.GivesToken && u.Subject.Kind != ident.KindNode && u.Object != "" && !a.revokes(account.Object()) {
			task := a.endTokens(account, "The log shows a request for its token: "+requestText(u)+".")
			task.Seen = true
			a.Revoke = append(a.Revoke, task)
		}
	}
	for _, subject := range a.identitiesOnTheWay() {
		if subject.Kind == ident.KindAccount && !a.revokes(subject.Object()) {
			a.Revoke = append(a.Revoke, a.endTokens(subject, "The target could get a token of it."))
		}
	}
	a.revokeCloudSessions()
}

func (a *assessment) revokes(id ident.Object) bool {
	return slices.ContainsFunc(a.Revoke, func(t api.Task) bool { return t.Object == id })
}

func (a *assessment) revokeTarget() {
	subject, id := a.target.Subject, a.target.Object
	switch {
	case subject.Kind == ident.KindAccount:
		a.Revoke = append(a.Revoke, a.endTokens(subject, "One token cannot be revoked by itself."))
	case subject.Kind == ident.KindNode:
		a.Revoke = append(a.Revoke, api.Task{
			Object: id,
			Text: "Shut the machine off, and delete its Node. Its kubelet's certificate cannot be revoked, and fetches the Secrets " +
				"of whichever pods are bound to that name, so do not use the name again.",
			Commands: []string{a.kubectl("cordon", id.Name), a.kubectl("delete", "node/"+id.Name)},
		})
	case a.target.isWorkload():
		a.Revoke = append(a.Revoke, api.Task{
			Object:   id,
			Text:     "Close the way in, and then replace its pods. A pod's token ends when the pod is deleted. Save any evidence first.",
			Commands: a.restart(id),
		})
	case subject.Name != "":
		a.Revoke = append(a.Revoke, a.signOut(subject))
	}
}

func (a *assessment) signOut(subject ident.Subject) api.Task {
	const named = 5
	var task api.Task
	var bindings []string
	for i := range a.Secrets {
		if len(a.Secrets[i].Path) == 0 {
			continue
		}
		first := &a.Secrets[i].Path[0]
		switch {
		case first.Cloud != nil:
			bindings = append(bindings, first.Cloud.String())
			// A group's grant is everyone's in it.
			if first.Group == "" && !slices.Contains(task.Commands, first.Cloud.Revoke) {
				task.Commands = append(task.Commands, first.Cloud.Revoke)
			}
		case first.Binding.Name != "":
			bindings = append(bindings, first.Binding.String())
		}
	}
	task.Text = "Disable " + subject.String() + " at the identity provider. A token holds until it expires, and a client certificate cannot be revoked"
	if len(bindings) > 0 {
		task.Text += ", so take away its bindings too, starting with " + english.Some(lists.SortedSet(bindings), named)
	}
	task.Text += "."
	return task
}

// endTokens is the task of making a ServiceAccount again. That ends its tokens, since each names its account's UID, which a new account of the same name does not have.
func (a *assessment) endTokens(account ident.Subject, why string) api.Task {
	return api.Task{
		Object:   account.Object(),
		Text:     why + " To end them all, delete the ServiceAccount, make it again from its manifest, and restart its pods.",
		Commands: []string{a.kubectl("delete", "serviceaccount/"+account.Name, "-n", account.Namespace)},
	}
}

// identitiesOnTheWay lists the identities on the chains whose credentials the target could keep.
// Impersonation gives none, a pod's own token ends with the pod, and a token Secret's with the Secret.
func (a *assessment) identitiesOnTheWay() []ident.Subject {
	var all []ident.Subject
	for _, chain := range a.chainsThatGiveWork() {
		for _, step := range chain {
			usesSecret := step.Route == api.TokenSecret && step.Verb == ""
			if step.Becomes.Name != "" && !graph.RouteOf(&step).KeepsNoToken && !usesSecret {
				all = append(all, step.Becomes)
			}
		}
	}
	slices.SortFunc(all, ident.Subject.Compare)
	return slices.Compact(all)
}

// revokeCloudSessions adds a task for each cloud identity of the accounts whose tokens the target had, or could get.
// A cloud's session outlives the pod and the account.
func (a *assessment) revokeCloudSessions() {
	const named = 3
	var identities []inventory.CloudIdentity
	accountsOf := map[inventory.CloudIdentity][]ident.Subject{}
	for _, account := range a.exposure.CloudAccounts(a.weakest) {
		for _, form := range inventory.Find(a.inv.Accounts, account.Object()) {
			for _, identity := range form.Cloud {
				identities = lists.AppendNew(identities, identity)
				accountsOf[identity] = lists.AppendNew(accountsOf[identity], account)
			}
		}
	}
	for _, identity := range identities {
		task := api.Task{CloudIdentity: identity.Name}
		of := identity.Name + ", the cloud identity of " + english.Some(lists.Strings(accountsOf[identity]), named)
		switch identity.Provider {
		case "EKS":
			task.Text = "Once the tokens above are ended, revoke the active sessions of the IAM role " + of + "."
		case "GKE":
			task.Text = "Disable " + of + ", until its access tokens have expired. That takes an hour by default."
			task.Commands = []string{shell.Command("gcloud", "iam", "service-accounts", "disable", identity.Name)}
		default:
			task.Text = "Take the role assignments from the client " + of + ", until its access tokens have expired. That may take a day."
		}
		a.Revoke = append(a.Revoke, task)
	}
}

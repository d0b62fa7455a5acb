package impact

import (
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
	"secret-audit/internal/util/shell"
)

// revokeCloudSessions adds a task for each cloud identity of the accounts whose tokens the target had, or could get.
// A cloud's session outlives the pod and the account.
func (a *assessment) revokeCloudSessions() {
	const named = 3
	var identities []inventory.CloudIdentity
	accountsOf := map[inventory.CloudIdentity][]ident.Subject{}
	for _, account := range a.exposure.CloudAccounts(a.Weakest) {
		for _, form := range inventory.Find(a.inv.Accounts, accountID(account)) {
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

package impact

import (
	"cmp"
	"strconv"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/lists"
	"secret-audit/internal/util/shell"
)

const (
	tlsType             = "kubernetes.io/tls"
	dockerConfigType    = "kubernetes.io/dockerconfigjson"
	oldDockerConfigType = "kubernetes.io/dockercfg"
	helmReleaseType     = "helm.sh/release.v1"
)

const newLogin = "Make a new login at the registry, put it into the Secret, and revoke the old one."

// byType says how a Secret is rotated that no add-on writes.
var byType = map[string]string{
	kinds.AccountTokenType:   "Deleting it ends its token. Give its user short-lived tokens in its place, or else make it again.",
	kinds.BootstrapTokenType: "Deleting it ends its token. Make another when a node has to join.",
	tlsType:                  "Issue a certificate with a new key, put it into the Secret, and have the issuer revoke the old one.",
	dockerConfigType:         newLogin,
	oldDockerConfigType:      newLogin,
	"kubernetes.io/ssh-auth": "Make a new key, put it into the Secret, and remove the old one from the hosts that accept it.",
	helmReleaseType:          "This is Helm's record of a release, and is not edited. Rotate each credential that is among the release's values, and each Secret that it rendered.",
}

const anyOtherType = "Make a new credential in the system that accepts it, put it into the Secret, and revoke the old one."

func (a *assessment) describeSecrets() {
	producers := a.inv.Producers()
	for i := range a.Secrets {
		e := &a.Secrets[i]
		stored := a.storedSecret(e.Scope())
		if stored.ID.Name != "" {
			e.Type = cmp.Or(stored.Type, "Opaque")
		}
		e.Owner = a.owners.Of(a.inv, e.Namespace)
		e.Producer = producers.Of(e.Scope())
		e.Deployer = stored.Deployer
		e.OpensMore = stored.TokenOf != "" || stored.Bootstrap != nil
		e.Rotate = a.rotation(e, &stored)
	}
	for _, f := range a.findings {
		for _, scope := range f.CopyOf {
			if _, exposed := a.exposed[scope]; exposed {
				a.secret(scope).Copies = lists.AppendNew(a.secret(scope).Copies, f.Object)
			}
		}
	}
}

func (a *assessment) rotation(e *api.Exposed, stored *inventory.DataObject) api.Task {
	if e.CopyOf != (ident.Scope{}) {
		return api.Task{Object: e.CopyOf.Object(), Text: "Rotate its original, and this copy follows."}
	}
	task := api.Task{Object: e.Producer}
	if r, found := a.graph.Addons().Rotation(e.Scope(), e.Producer, stored.Keeper); found {
		e.OpensMore = r.OpensMore
		task.Text = r.Says
		if len(r.Command) > 0 {
			task.Commands = []string{a.producerCommand(r.Command, e.Producer)}
		}
		return task
	}
	task.Text = byType[e.Type]
	switch {
	case e.Type == kinds.AccountTokenType, e.Type == kinds.BootstrapTokenType, e.Type == helmReleaseType:
		return task
	case e.Producer.Name != "":
		task.Text = "A controller writes it for its " + e.Producer.Kind + ", and would undo an edit. Change the value where that takes it from."
		return task
	case task.Text == "":
		task.Text = anyOtherType
	}
	if e.Deployer != "" {
		task.Text += " Change it in the source or the values that it is deployed from, or the old value comes back."
	}
	if stored.Immutable {
		task.Text += " It is immutable, so delete it and make it again."
	}
	return task
}

// producerCommand gives every command kubectl's flags, which its plugins and cmctl take too.
func (a *assessment) producerCommand(template []string, producer ident.Object) string {
	fill := strings.NewReplacer("{name}", producer.Name, "{namespace}", producer.Namespace, "{now}", strconv.FormatInt(a.Time.Unix(), 10))
	return shell.Command(append(lists.Map(template, fill.Replace), a.kubectlFlags...)...)
}

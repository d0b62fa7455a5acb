package command

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// An advised command repeats these flags, or it would act on other input.
// It never repeats one that may hold a credential, such as --set, --token or --server.
var (
	clusterFlags = []string{"kubeconfig", "context", "cluster", "user"}
	viewFlags    = []string{"skip", "as", "as-group"}
	inputFlags   = []string{
		"filename", "kustomize", "chart", "values", "release-name", "release-namespace", "kube-version",
		"default-namespace", "target", "etcd-snapshot", "config", "cache", "identities", "audit-log", "since", "until",
	}
)

// RememberInputFlags keeps the flags by which the command chose its input.
func (c *Common) RememberInputFlags(cmd *cobra.Command) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		choosesCluster := slices.Contains(clusterFlags, flag.Name)
		if choosesCluster {
			c.AdviseKubectl(wordsOf(flag)...)
		}
		// Beside files, an advised command would refuse the flags of a live cluster.
		isLiveFlag := choosesCluster || slices.Contains(viewFlags, flag.Name)
		if slices.Contains(inputFlags, flag.Name) || isLiveFlag && !c.Request.FromFiles() {
			c.Advise(wordsOf(flag)...)
		}
	})
	// An advised command must place objects where -n has, and not be narrowed by it.
	if request := &c.Request; request.FromFiles() && request.DefaultNamespace == "" && *request.Kube.Namespace != "" {
		c.Advise("--default-namespace", *request.Kube.Namespace)
	}
}

// Advise adds words to each advised command of this tool.
func (c *Common) Advise(words ...string) {
	c.Request.Advice.Audit = append(c.Request.Advice.Audit, words...)
}

// AdviseKubectl adds words to each advised command of kubectl.
func (c *Common) AdviseKubectl(words ...string) {
	c.Request.Advice.Kubectl = append(c.Request.Advice.Kubectl, words...)
}

func wordsOf(flag *pflag.Flag) []string {
	values := []string{flag.Value.String()}
	if list, ok := flag.Value.(pflag.SliceValue); ok {
		values = list.GetSlice()
	}
	var words []string
	for _, value := range values {
		words = append(words, flagName(flag), value)
	}
	return words
}

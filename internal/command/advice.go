package command

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// An advised command repeats these flags, or it would act on other input. Those that may hold a credential, such as --set, --token and --server, it does not.
var (
	clusterFlags = []string{"kubeconfig", "context", "cluster", "user"}
	inputFlags   = []string{
		"filename", "kustomize", "chart", "values", "release-name", "release-namespace", "kube-version",
		"default-namespace", "target", "etcd-snapshot", "config", "skip", "as", "as-group", "cache",
		"identities", "audit-log", "since", "until",
	}
)

// RememberInputFlags keeps the flags by which the command chose its input.
func (c *Common) RememberInputFlags(cmd *cobra.Command) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		// gate has a --cluster of its own.
		ofKubectl := slices.Contains(clusterFlags, flag.Name) && cmd.Root().PersistentFlags().Lookup(flag.Name) == flag
		if ofKubectl {
			c.AdviseKubectl(wordsOf(flag)...)
		} else if slices.Contains(inputFlags, flag.Name) {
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

// AdviseKubectl adds words to each advised command, of this tool and of kubectl.
func (c *Common) AdviseKubectl(words ...string) {
	c.Advise(words...)
	c.Request.Advice.Kubectl = append(c.Request.Advice.Kubectl, words...)
}

func wordsOf(flag *pflag.Flag) []string {
	name, values := "--"+flag.Name, []string{flag.Value.String()}
	if flag.Shorthand != "" {
		name = "-" + flag.Shorthand
	}
	if list, ok := flag.Value.(pflag.SliceValue); ok {
		values = list.GetSlice()
	}
	var words []string
	for _, value := range values {
		words = append(words, name, value)
	}
	return words
}

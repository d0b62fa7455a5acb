package command

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/cli-runtime/pkg/genericclioptions"
)

const (
	namespaceFlag = "namespace"
	// kubectlAnnotation marks the flags that are kubectl's own.
	kubectlAnnotation = "kubectl"
)

// newKubectlFlags makes kubectl's own flags once, for all the commands that offer some of them.
func newKubectlFlags(config *genericclioptions.ConfigFlags) *pflag.FlagSet {
	flags := pflag.NewFlagSet("kubectl", pflag.ContinueOnError)
	config.AddFlags(flags)
	flags.VisitAll(func(flag *pflag.Flag) { flag.Annotations = map[string][]string{kubectlAnnotation: nil} })
	return flags
}

// IsKubectlFlag reports whether a flag is one of kubectl's own.
func IsKubectlFlag(flag *pflag.Flag) bool {
	_, marked := flag.Annotations[kubectlAnnotation]
	return marked
}

// ConnectionFlags names kubectl's flags that choose a cluster and a login, which is all but -n.
func (c *Common) ConnectionFlags() []string {
	var names []string
	c.kubectlFlags.VisitAll(func(flag *pflag.Flag) {
		if flag.Name != namespaceFlag {
			names = append(names, flag.Name)
		}
	})
	return names
}

// AddKubectlFlags offers some of kubectl's own flags.
func (c *Common) AddKubectlFlags(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		cmd.Flags().AddFlag(c.kubectlFlags.Lookup(name))
	}
	if _, completes := cmd.GetFlagCompletionFunc(namespaceFlag); !completes && slices.Contains(names, namespaceFlag) {
		c.CompleteFlag(cmd, namespaceFlag, NamespaceNames)
	}
}

package helm

import (
	"regexp"
	"slices"

	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"
)

var (
	releaseState = regexp.MustCompile(`\.Release\.(IsUpgrade|IsInstall|Revision)\b`)
	// Such as .Capabilities.APIVersions.Has "monitoring.coreos.com/v1".
	askedAPI = regexp.MustCompile("APIVersions\\.Has\\s+[\"`]([^\"`]+)")
)

// clusterQueries finds what the templates of a chart and its dependencies ask that only a cluster can answer.
type clusterQueries struct {
	state bool
	// apis are those that Helm does not assume by itself.
	apis []string
}

func (q *clusterQueries) gather(c *chart.Chart) {
	for _, file := range c.Templates {
		q.state = q.state || releaseState.Match(file.Data)
		for _, match := range askedAPI.FindAllSubmatch(file.Data, -1) {
			if !common.DefaultCapabilities.APIVersions.Has(string(match[1])) {
				q.apis = append(q.apis, string(match[1]))
			}
		}
	}
	for _, sub := range c.Dependencies() {
		q.gather(sub)
	}
}

// answerClusterQueries notes whether the chart asks about its cluster, and gives the other answers where the release wants them.
func (r *renderer) answerClusterQueries(options *common.ReleaseOptions, capabilities *common.Capabilities) {
	var asked clusterQueries
	asked.gather(r.chart)
	r.Parts.AsksCluster = asked.state || len(asked.apis) > 0
	if r.Release.Established {
		options.IsInstall = false
		options.IsUpgrade = true
		options.Revision = 2
		capabilities.APIVersions = slices.Concat(capabilities.APIVersions, asked.apis)
	}
}

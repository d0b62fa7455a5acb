package iam

import (
	"cmp"
	"regexp"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/english"
)

// unnamedCluster stands in a command for the name of a cluster that no export gives.
const unnamedCluster = "CLUSTER"

type eksExport struct {
	given bool
	// cluster is what the files say of their cluster, and clusterFile the first to name it.
	cluster     eksCluster
	clusterFile string
	onlyEntries bool
	entries     []*accessEntry
	byARN       map[string]*accessEntry
	// truncated has the places of lists that end with a token for their next page.
	truncated []ident.Location
	listed    bool
}

type accessEntry struct {
	arn, username, entryType string
	groups                   []string
	policies                 []accessPolicy
	at                       ident.Location
	// described and policiesListed say which of aws' two commands were run for it. eksctl's one stands for both.
	described, policiesListed bool
}

type accessPolicy struct {
	PolicyARN   string
	AccessScope struct {
		Type       string
		Namespaces []string
	}
	at ident.Location
}

func (x *eksExport) entry(r *record, arn string) (*accessEntry, error) {
	if !principalARN.MatchString(arn) {
		return nil, r.fault("an access entry lacks the ARN of its IAM principal")
	}
	x.given = true
	key := inventory.CanonicalARN(arn)
	if x.byARN[key] == nil {
		x.byARN[key] = &accessEntry{arn: arn, at: r.find(arn)}
		x.entries = append(x.entries, x.byARN[key])
	}
	return x.byARN[key], nil
}

var eksARN = regexp.MustCompile(`^arn:aws[a-z-]*:eks:([a-z0-9-]+):(\d{12}):(?:cluster|access-entry)/([\w-]+)`)

// eksCluster identifies a cluster. A part that is not known is empty.
type eksCluster struct{ name, region, account string }

// parseEKSARN reads the ARN of a cluster or of an access entry. It is zero for any other text.
func parseEKSARN(arn string) eksCluster {
	match := eksARN.FindStringSubmatch(arn)
	if match == nil {
		return eksCluster{}
	}
	return eksCluster{region: match[1], account: match[2], name: match[3]}
}

// merge fills the unknown parts from another, and is false if the two differ in a part that both know.
func (c eksCluster) merge(other eksCluster) (eksCluster, bool) {
	fill := func(a, b eksCluster) eksCluster {
		return eksCluster{name: cmp.Or(a.name, b.name), region: cmp.Or(a.region, b.region), account: cmp.Or(a.account, b.account)}
	}
	return fill(c, other), fill(c, other) == fill(other, c)
}

func (c eksCluster) String() string {
	return strings.TrimSuffix(c.name+" ("+strings.TrimSpace(c.account+" "+c.region)+")", " ()")
}

// noteCluster notes the cluster that a record is of, by its name and by any ARN of EKS.
func (x *eksExport) noteCluster(r *record, name, arn string) error {
	named := parseEKSARN(arn)
	named.name = name
	merged, isSame := x.cluster.merge(named)
	if !isSame {
		return otherCluster(r.at.File, "the EKS cluster "+named.String(), x.clusterFile+" for "+x.cluster.String())
	}
	if name != "" {
		x.clusterFile = cmp.Or(x.clusterFile, r.at.File)
	}
	x.cluster = merged
	return nil
}

func (x *eksExport) takeList(r *record) error {
	var list struct {
		AccessEntries []string
		NextToken     string
	}
	if err := r.decode(&list); err != nil {
		return err
	}
	x.given, x.listed = true, true
	if list.NextToken != "" {
		x.truncated = append(x.truncated, r.at)
	}
	for _, arn := range list.AccessEntries {
		if _, err := x.entry(r, arn); err != nil {
			return err
		}
	}
	return nil
}

func (x *eksExport) takeEntry(r *record) error {
	var described struct {
		AccessEntry struct {
			ClusterName, PrincipalARN, AccessEntryARN, Username, Type string
			KubernetesGroups                                          []string
		}
	}
	if err := r.decode(&described); err != nil {
		return err
	}
	d := &described.AccessEntry
	e, err := x.entry(r, d.PrincipalARN)
	if err != nil {
		return err
	}
	e.username, e.entryType, e.groups, e.described = d.Username, d.Type, d.KubernetesGroups, true
	return x.noteCluster(r, d.ClusterName, d.AccessEntryARN)
}

func (x *eksExport) takePolicies(r *record) error {
	var list struct {
		ClusterName, PrincipalARN, NextToken string
		AssociatedAccessPolicies             []accessPolicy
	}
	if err := r.decode(&list); err != nil {
		return err
	}
	if list.NextToken != "" {
		x.truncated = append(x.truncated, r.at)
	}
	_, err := x.addPolicies(r, list.PrincipalARN, list.AssociatedAccessPolicies)
	return cmp.Or(err, x.noteCluster(r, list.ClusterName, ""))
}

func (x *eksExport) takeEksctl(r *record) error {
	var summary struct {
		PrincipalARN     string
		KubernetesGroups []string
		AccessPolicies   []accessPolicy
	}
	if err := r.decode(&summary); err != nil {
		return err
	}
	e, err := x.addPolicies(r, summary.PrincipalARN, summary.AccessPolicies)
	if err == nil {
		e.groups, e.described, x.listed = summary.KubernetesGroups, true, true
	}
	return err
}

func (x *eksExport) addPolicies(r *record, arn string, policies []accessPolicy) (*accessEntry, error) {
	for i := range policies {
		p := &policies[i]
		if scope := p.AccessScope.Type; p.PolicyARN == "" || scope != "cluster" && scope != "namespace" {
			return nil, r.fault("an access policy lacks its ARN, or a scope of the type cluster or namespace")
		}
		p.at = r.find(p.PolicyARN)
	}
	e, err := x.entry(r, arn)
	if err == nil {
		e.policies, e.policiesListed = append(e.policies, policies...), true
	}
	return e, err
}

func (x *eksExport) takeCluster(r *record) error {
	var described struct {
		Cluster struct {
			Name, ARN    string
			AccessConfig struct{ AuthenticationMode string }
		}
	}
	if r.decode(&described) != nil || !eksARN.MatchString(described.Cluster.ARN) {
		return r.unknown()
	}
	mode := described.Cluster.AccessConfig.AuthenticationMode
	x.given, x.onlyEntries = true, mode == "API"
	x.listed = x.listed || mode == "CONFIG_MAP" // It has no entries to list.
	return x.noteCluster(r, described.Cluster.Name, described.Cluster.ARN)
}

var eksctlContext = regexp.MustCompile(`@([\w-]+)\.([a-z0-9-]+)\.eksctl\.io$`)

func (x *eksExport) convert(out *conversion, context string) error {
	input := parseEKSARN(context)
	if match := eksctlContext.FindStringSubmatch(context); match != nil {
		input = eksCluster{name: match[1], region: match[2]}
	}
	merged, isSame := x.cluster.merge(input)
	if !isSame {
		return otherCluster(x.clusterFile, "the EKS cluster "+x.cluster.String(), "the input is "+context)
	}
	cluster := []string{"--cluster-name", cmp.Or(merged.name, unnamedCluster)}
	if merged.region != "" {
		cluster = append(cluster, "--region", merged.region)
	}
	out.IgnoresAWSAuth = x.onlyEntries
	var undescribed []string
	for _, e := range x.entries {
		e.convert(out, cluster)
		if !e.described && e.policiesListed {
			undescribed = append(undescribed, e.arn)
		}
	}
	for _, at := range x.truncated {
		out.unexported("the next page of "+at.File, "the list ends with a nextToken", "export it without --max-items and --no-paginate", at)
	}
	if len(undescribed) > 0 {
		out.omitted("the groups of some access entries", "no export has the username and groups of "+english.Some(undescribed, mostNamed), "add what `aws eks describe-access-entry` prints")
	}
	if !x.listed {
		out.omitted("the list of access entries", "no export has it, so there may be more entries", "add what `aws eks list-access-entries` prints")
	}
	out.note("An export of EKS cannot show who may assume an IAM role or edit access entries, nor the cluster's creator where it has no entry.")
	return nil
}

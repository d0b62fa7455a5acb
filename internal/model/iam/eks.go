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
	// cluster is the name that the files give, and clusterFile the first to give it. Region and account come from ARNs.
	cluster, clusterFile, region, account string
	onlyEntries                           bool
	entries                               []*accessEntry
	byARN                                 map[string]*accessEntry
	// cut has the places of lists that end with a token for their next page.
	cut    []ident.Location
	listed bool
}

type accessEntry struct {
	arn, username, sort string
	groups              []string
	policies            []accessPolicy
	at                  ident.Location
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
	if x.byARN == nil {
		x.byARN = map[string]*accessEntry{}
	}
	key := inventory.CanonicalARN(arn)
	if x.byARN[key] == nil {
		x.byARN[key] = &accessEntry{arn: arn, at: r.find(arn)}
		x.entries = append(x.entries, x.byARN[key])
	}
	return x.byARN[key], nil
}

var eksARN = regexp.MustCompile(`^arn:aws[a-z-]*:eks:([a-z0-9-]+):(\d{12}):(?:cluster|access-entry)/([\w-]+)`)

// isOf notes the cluster that a record is of, by its name and by any ARN of EKS.
func (x *eksExport) isOf(r *record, name, arn string) error {
	var region, account string
	if match := eksARN.FindStringSubmatch(arn); match != nil {
		region, account = match[1], match[2]
	}
	if !x.fits(name, region, account) {
		return otherCluster(r.at.File, "the EKS cluster "+clusterText(name, region, account), x.clusterFile+" for "+clusterText(x.cluster, x.region, x.account))
	}
	if name != "" {
		x.clusterFile = cmp.Or(x.clusterFile, r.at.File)
	}
	x.cluster, x.region, x.account = cmp.Or(x.cluster, name), cmp.Or(x.region, region), cmp.Or(x.account, account)
	return nil
}

func (x *eksExport) fits(name, region, account string) bool {
	same := func(a, b string) bool { return a == "" || b == "" || a == b }
	return same(name, x.cluster) && same(region, x.region) && same(account, x.account)
}

func clusterText(name, region, account string) string {
	if where := strings.TrimSpace(account + " " + region); where != "" {
		return name + " (" + where + ")"
	}
	return name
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
		x.cut = append(x.cut, r.at)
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
	e.username, e.sort, e.groups, e.described = d.Username, d.Type, d.KubernetesGroups, true
	return x.isOf(r, d.ClusterName, d.AccessEntryARN)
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
		x.cut = append(x.cut, r.at)
	}
	_, err := x.addPolicies(r, list.PrincipalARN, list.AssociatedAccessPolicies)
	return cmp.Or(err, x.isOf(r, list.ClusterName, ""))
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
	return x.isOf(r, described.Cluster.Name, described.Cluster.ARN)
}

var eksctlContext = regexp.MustCompile(`@([\w-]+)\.([a-z0-9-]+)\.eksctl\.io$`)

func (x *eksExport) convert(out *conversion, context string) error {
	var name, region, account string
	if match := eksARN.FindStringSubmatch(context); match != nil {
		region, account, name = match[1], match[2], match[3]
	} else if match := eksctlContext.FindStringSubmatch(context); match != nil {
		name, region = match[1], match[2]
	}
	if !x.fits(name, region, account) {
		return otherCluster(x.clusterFile, "the EKS cluster "+clusterText(x.cluster, x.region, x.account), "the input is "+context)
	}
	cluster := []string{"--cluster-name", cmp.Or(x.cluster, name, unnamedCluster)}
	if region = cmp.Or(x.region, region); region != "" {
		cluster = append(cluster, "--region", region)
	}
	out.IgnoresAWSAuth = x.onlyEntries
	var undescribed []string
	for _, e := range x.entries {
		e.convert(out, cluster)
		if !e.described && e.policiesListed {
			undescribed = append(undescribed, e.arn)
		}
	}
	for _, at := range x.cut {
		out.unexported("the next page of "+at.File, "the list ends with a nextToken", "export it without --max-items and --no-paginate", at)
	}
	const named = 3
	if len(undescribed) > 0 {
		out.omitted("the groups of some access entries", "no export has the username and groups of "+english.Some(undescribed, named), "add what `aws eks describe-access-entry` prints")
	}
	if !x.listed {
		out.omitted("the list of access entries", "no export has it, so there may be more entries", "add what `aws eks list-access-entries` prints")
	}
	out.note("An export of EKS cannot show who may assume an IAM role or edit access entries, nor the cluster's creator where it has no entry.")
	return nil
}

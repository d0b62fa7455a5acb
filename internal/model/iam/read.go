package iam

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/laxjson"
)

// mostNamed is how many items of a list a message names.
const mostNamed = 3

// MaxSize is the most that one file may hold.
const MaxSize = 64 << 20

// File is one file of --identities, as UTF-8 where it had a byte-order mark.
type File struct {
	Name string
	Text []byte
}

// Exports is all that some files say.
type Exports struct {
	// provider is EKS, GKE or AKS, and is empty for lists of members alone. first is the file that showed it.
	provider, first string

	eks     eksExport
	gke     gkeExport
	aks     aksExport
	awsAuth *awsAuthFile
	members memberLists
}

// OfOneCluster reports whether the files hold a cloud's grants, which a list of members is not.
func (e *Exports) OfOneCluster() bool { return e.provider != "" }

// Read recognises each file by its shape.
func Read(files []File) (*Exports, error) {
	e := &Exports{
		eks:     eksExport{byARN: map[string]*accessEntry{}},
		gke:     gkeExport{roles: map[string][]string{}},
		aks:     aksExport{roles: map[string]*azureRole{}},
		members: memberLists{byName: map[string]*memberList{}},
	}
	for _, f := range files {
		if err := e.readFile(f); err != nil {
			return nil, err
		}
	}
	return e, nil
}

const knownShapes = "--identities takes what aws, eksctl, gcloud or az print of a cluster's grants, or a CSV file whose header has the columns group and member"

func (e *Exports) readFile(f File) error {
	text := bytes.TrimSpace(f.Text)
	switch {
	case len(f.Text) > MaxSize:
		return fmt.Errorf("%s: it is larger than the limit of %d MiB: split it, and give --identities each part", f.Name, MaxSize>>20)
	case len(text) == 0:
		return fmt.Errorf("%s: it is empty, as it is when the export fails: run the export again", f.Name)
	case bytes.HasPrefix(text, []byte("PK\x03\x04")):
		return fmt.Errorf("%s: it is a workbook or an archive: save the sheet as CSV", f.Name)
	}
	isList, err := e.members.read(f)
	split := jsonRecords
	if isList || text[0] != '{' && text[0] != '[' {
		split = yamlRecords
		err = cmp.Or(checkText(f), err)
	}
	if isList || err != nil {
		return err
	}
	records, err := split(f)
	if err != nil {
		return err
	}
	for _, r := range records {
		if err := e.take(r); err != nil {
			return err
		}
	}
	return nil
}

var loneCarriageReturn = regexp.MustCompile(`\r[^\r\n]`)

// checkText refuses the encodings and line ends in which names would be misread. UTF-16 without a byte-order mark shows by its NULs.
func checkText(f File) error {
	at := ident.Location{File: f.Name}
	for line := range bytes.Lines(f.Text) {
		at.Line++
		switch {
		case !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0:
			return fmt.Errorf(`%s: this is not UTF-8: save the file as "CSV UTF-8", or as UTF-16 with a byte-order mark`, at)
		case loneCarriageReturn.Match(line):
			return fmt.Errorf("%s: a line ends with CR alone: save the file with LF or CRLF", at)
		}
	}
	return nil
}

// shape is what one command prints: a mapping with all of some keys.
type shape struct {
	provider string
	keys     []string
	take     func(*record) error
}

func (e *Exports) shapes() []shape {
	return []shape{
		{eks, []string{"accessEntries"}, e.eks.takeList},
		{eks, []string{"accessEntry"}, e.eks.takeEntry},
		{eks, []string{"associatedAccessPolicies"}, e.eks.takePolicies},
		{eks, []string{"principalARN"}, e.eks.takeEksctl},
		{eks, []string{"cluster"}, e.eks.takeCluster},
		{eks, []string{"kind", "metadata", "data"}, e.takeAWSAuth},
		{gke, []string{"id", "type", "policy"}, e.gke.takeAncestor},
		{gke, []string{"bindings"}, e.gke.takePolicy},
		{gke, []string{"name", "includedPermissions"}, e.gke.takeRole},
		{gke, []string{"name", "etag"}, e.gke.takeRole},
		{aks, []string{"principalId", "roleDefinitionId", "scope"}, e.aks.takeAssignment},
		{aks, []string{"roleName", "permissions"}, e.aks.takeRole},
		{aks, []string{"id", "agentPoolProfiles"}, e.aks.takeCluster},
		{aks, []string{"id", "aadProfile"}, e.aks.takeCluster},
	}
}

func (e *Exports) take(r *record) error {
	var fields map[string]jsontext.Value
	if laxjson.Unmarshal(r.json, &fields) != nil {
		return r.unknown()
	}
	for _, s := range e.shapes() {
		if slices.ContainsFunc(s.keys, func(key string) bool { return fields[key] == nil }) {
			continue
		}
		if e.provider == "" {
			e.provider = s.provider
			e.first = r.at.File
		}
		if e.provider != s.provider {
			return fmt.Errorf("%s is an export of %s and %s one of %s: %s", e.first, e.provider, r.at.File, s.provider, oneClusterHint)
		}
		return s.take(r)
	}
	return r.unknown()
}

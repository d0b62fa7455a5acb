package iam

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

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

const shapes = "--identities takes what aws, eksctl, gcloud or az print of a cluster's grants, or a CSV file whose header has the columns group and member"

func (e *Exports) readFile(f File) error {
	text := bytes.TrimSpace(f.Text)
	switch {
	case len(f.Text) > MaxSize:
		return fmt.Errorf("%s: it is larger than the limit of %d MiB", f.Name, MaxSize>>20)
	case len(text) == 0:
		return fmt.Errorf("%s: it is empty, as it is when the export fails", f.Name)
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
			return fmt.Errorf("%s is an export of %s and %s one of %s, and a run is about one cluster", e.first, e.provider, r.at.File, s.provider)
		}
		return s.take(r)
	}
	return r.unknown()
}

// record is one mapping of a file: a whole document, or an item of a list.
type record struct {
	json []byte
	at   ident.Location
	// verbatim is set where json is the file's own text, so that its lines are the file's.
	verbatim bool
	// searched is how far find has got, and line the number of lines before that.
	searched, line int
}

func (r *record) unknown() error {
	return fmt.Errorf("%s: this is of no known shape. %s", r.at, shapes)
}

func (r *record) fault(text string) error { return fmt.Errorf("%s: %s", r.at, text) }

// decode rewords the parser's error, which may quote the input.
func (r *record) decode(into any) error {
	err := json.Unmarshal(r.json, into, laxjson.Options, json.MatchCaseInsensitiveNames(true))
	if mismatch, ok := errors.AsType[*json.SemanticError](err); ok {
		field := strings.Join(slices.Collect(mismatch.JSONPointer.Tokens()), ".")
		return r.fault("the field " + field + " is not of the type that the cloud's command prints")
	} else if err != nil {
		return r.unknown()
	}
	return nil
}

// find gives the place of the next string with some text, or else that of the record.
func (r *record) find(text string) ident.Location {
	i := bytes.Index(r.json[r.searched:], []byte(`"`+text+`"`))
	if i < 0 || !r.verbatim {
		return r.at
	}
	r.line += bytes.Count(r.json[r.searched:r.searched+i], []byte("\n"))
	r.searched += i + 1
	return ident.Location{File: r.at.File, Line: r.at.Line + r.line}
}

// jsonRecords takes one value after another, as a loop that appends to a file leaves them.
func jsonRecords(f File) ([]*record, error) {
	var records []*record
	counted, line := 0, 1
	lineAt := func(offset int) int {
		offset = max(counted, min(offset, len(f.Text)))
		line += bytes.Count(f.Text[counted:offset], []byte("\n"))
		counted = offset
		return line
	}
	decoder := jsontext.NewDecoder(bytes.NewReader(f.Text), laxjson.Options)
	for {
		var value jsontext.Value
		var err error
		if next := decoder.PeekKind(); next == '[' && decoder.StackDepth() == 0 || next == ']' {
			_, err = decoder.ReadToken() // The items of a list are the records.
		} else if value, err = decoder.ReadValue(); err == nil {
			at := ident.Location{File: f.Name, Line: lineAt(int(decoder.InputOffset()) - len(value))}
			records = append(records, &record{json: value.Clone(), at: at, verbatim: true})
		}
		syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
		switch {
		case errors.Is(err, io.ErrUnexpectedEOF):
			return nil, fmt.Errorf("%s:%d: the JSON is cut short", f.Name, lineAt(len(f.Text)))
		case isSyntax:
			return nil, fmt.Errorf("%s:%d: this is not valid JSON", f.Name, lineAt(int(syntax.ByteOffset)))
		case errors.Is(err, io.EOF):
			return records, nil
		case err != nil:
			return nil, fmt.Errorf("%s: this is not valid JSON", f.Name)
		}
	}
}

// yamlRecords is for gcloud, which prints YAML unless it is told otherwise.
func yamlRecords(f File) ([]*record, error) {
	var records []*record
	unknown := fmt.Errorf("%s: this is of no known shape. %s", f.Name, shapes)
	decoder := yaml.NewDecoder(bytes.NewReader(f.Text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) && len(records) > 0 {
			return records, nil
		} else if err != nil || len(document.Content) == 0 {
			return nil, unknown
		}
		items := document.Content
		if items[0].Kind == yaml.SequenceNode {
			items = items[0].Content
		}
		for _, item := range items {
			if item.Tag == "!!null" {
				continue
			}
			var value any
			err := item.Decode(&value)
			text, unfit := json.Marshal(value, laxjson.Options)
			if err != nil || unfit != nil {
				return nil, unknown
			}
			records = append(records, &record{json: text, at: ident.Location{File: f.Name, Line: item.Line}})
		}
	}
}

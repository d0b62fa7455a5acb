package iam

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"

	"secret-audit/internal/api/ident"
)

// The headers of the columns, in lower case and with letters alone, the best first.
var (
	groupHeaders  = []string{"group", "groups", "groupemail", "groupname", "groupdisplayname", "groupid", "groupobjectid", "team", "teams", "memberof"}
	memberHeaders = []string{
		"member", "members", "username", "user", "users", "userprincipalname", "memberuserprincipalname", "upn", "memberemail", "useremail", "email",
		"emailaddress", "primaryemail", "mail", "login", "userlogin", "principal", "subject", "membername", "memberid", "userid",
	}
	typeHeaders = []string{"membertype", "type", "objecttype"}
)

// A title and a few remarks may stand above the header.
const mostRowsAbove = 20

// memberLists is what the CSV files say.
type memberLists struct {
	files  []string
	byName map[string]*memberList
	// groupless has the places of the rows with a member and no group.
	groupless []ident.Location
}

type memberList struct {
	at            ident.Location
	users, nested []string
}

type columns struct {
	group, member, memberType int
	// manyGroups and manyMembers are set where the header is a plural, so that a cell may hold a list.
	manyGroups, manyMembers bool
}

func headerOf(row []string) (c columns, ok bool) {
	names := make([]string, len(row))
	for i, cell := range row {
		cell, _, _ = strings.Cut(cell, "[") // As in "Group Email [Required]".
		names[i] = strings.Map(func(r rune) rune {
			if !unicode.IsLetter(r) {
				return -1
			}
			return unicode.ToLower(r)
		}, cell)
		if strings.ContainsAny(cell, `{}:"`) { // It is JSON or YAML.
			names[i] = ""
		}
	}
	find := func(headers []string) int {
		for _, header := range headers {
			if i := slices.Index(names, header); i >= 0 {
				return i
			}
		}
		return -1
	}
	c = columns{group: find(groupHeaders), member: find(memberHeaders), memberType: find(typeHeaders)}
	if c.group < 0 || c.member < 0 {
		return c, false
	}
	c.manyGroups = slices.Contains([]string{"groups", "teams", "memberof"}, names[c.group])
	c.manyMembers = slices.Contains([]string{"members", "users"}, names[c.member])
	return c, true
}

// read takes a file if, with some separator, one of its first rows is a header.
func (m *memberLists) read(f File) (isList bool, err error) {
	for _, separator := range ",;\t|" {
		reader := csv.NewReader(bytes.NewReader(f.Text))
		reader.Comma = separator
		reader.FieldsPerRecord = -1
		reader.TrimLeadingSpace = separator != '\t'
		for range mostRowsAbove {
			row, _ := reader.Read() // A title need not be valid.
			if c, ok := headerOf(row); ok {
				m.files = append(m.files, f.Name)
				return true, m.readRows(f.Name, reader, c)
			}
		}
	}
	return false, nil
}

func (m *memberLists) readRows(file string, reader *csv.Reader, c columns) error {
	for {
		row, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf("%s:%d: a quotation mark is out of place, or is never closed", file, fault.StartLine)
		}
		at := ident.Location{File: file}
		at.Line, _ = reader.FieldPos(0)
		if _, again := headerOf(row); again || strings.TrimSpace(strings.Join(row, "")) == "" {
			continue
		}
		if len(row) <= max(c.group, c.member) {
			return fmt.Errorf("%s: this row has fewer columns than the header: fill it in, or remove it", at)
		}
		groups, members := namesIn(row[c.group], c.manyGroups), namesIn(row[c.member], c.manyMembers)
		if len(groups) == 0 && len(members) > 0 {
			m.groupless = append(m.groupless, at)
		}
		ofGroups := c.memberType >= 0 && c.memberType < len(row) && strings.EqualFold(strings.TrimSpace(row[c.memberType]), "group")
		for _, group := range groups {
			m.add(strings.TrimPrefix(group, "group:"), members, ofGroups, at)
		}
	}
}

// namesIn splits a cell. The commas of an LDAP name, such as CN=ops,DC=example, are part of it.
func namesIn(cell string, many bool) []string {
	var names []string
	for _, name := range strings.FieldsFunc(cell, func(r rune) bool {
		return r == '\n' || r == ';' || many && r == ',' && !strings.Contains(cell, "=")
	}) {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func (m *memberLists) add(group string, members []string, ofGroups bool, at ident.Location) {
	if m.byName[group] == nil {
		m.byName[group] = &memberList{at: at}
	}
	list := m.byName[group]
	for _, member := range members {
		if name, isGroup := strings.CutPrefix(member, "group:"); isGroup || ofGroups {
			list.nested = append(list.nested, name)
		} else {
			list.users = append(list.users, strings.TrimPrefix(member, "user:"))
		}
	}
}

// within lists the people and the groups in a group, at any depth. An address that is a group's is no person's.
func (m *memberLists) within(group string) (people, groups []string) {
	users, seen := map[string]bool{}, map[string]bool{group: true}
	for open := []string{group}; len(open) > 0; open = open[1:] {
		list := m.byName[open[0]]
		if list == nil {
			continue
		}
		nested := slices.Clone(list.nested)
		for _, name := range list.users {
			if strings.Contains(name, "@") && m.byName[name] != nil {
				nested = append(nested, name)
			} else {
				users[name] = true
			}
		}
		for _, name := range nested {
			if !seen[name] {
				seen[name] = true
				open = append(open, name)
			}
		}
	}
	delete(seen, group)
	return slices.Sorted(maps.Keys(users)), slices.Sorted(maps.Keys(seen))
}

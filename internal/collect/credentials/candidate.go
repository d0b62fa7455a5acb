package credentials

import (
	"hash/maphash"
	"slices"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect/credentials/text"
	"secret-audit/internal/util/redact"
)

func (s textField) candidate(v text.Value) Candidate {
	c := Candidate{
		Area: s.area, Entry: s.entry, EntryField: s.field, Field: s.field, Context: v.Context, Kind: v.Kind, Literal: v.Kind.Literal(),
		Provider: v.Provider, Commented: v.Commented, BesideName: v.BesideName, value: v.Text, mark: markOf(v.Text),
	}
	c.Spelling = text.SpellingOf(v.Text, v.Kind)
	c.PasswordLike = (v.Kind == text.Mixed || c.Spelling == text.Joined) && text.IsPasswordLike(v.Text)
	if s.lines {
		c.Line = v.Line
	}
	// In a Secret, a user's name is a piece of the value too.
	if s.area != InSecret {
		c.Item = strings.Join(v.Items, "/")
	}
	inner := v.Path
	n := len(inner)
	if n > 0 {
		c.Key = shownKey(inner[n-1])
		c.Words = wordsOf(inner[n-1])
		c.Guessable = v.Context == text.SecretData && text.IsGuessable(inner[n-1], v.Text, v.Kind)
	}
	if n > 1 {
		c.Parents = wordsOf(inner[n-2])
	}
	switch {
	case v.Leaf != nil:
		inner = inner[n-v.Leaf.Inner:]
	case n > 0 && s.name != "" && (inner[0] == s.name || inner[0] == text.Safe(s.name)):
		inner = inner[1:]
	}
	separator := " "
	for _, key := range inner {
		c.Field += separator + shownKey(key)
		separator = "."
	}
	return c
}

// dropNeedlessItems keeps an item only where the field does not tell the literals apart, since it goes into the fingerprint.
func dropNeedlessItems(candidates []Candidate) {
	if !slices.ContainsFunc(candidates, func(c Candidate) bool { return c.Item != "" }) {
		return
	}
	literals := map[string]int{}
	for _, c := range candidates {
		if c.Literal {
			literals[c.Field]++
		}
	}
	for i := range candidates {
		if literals[candidates[i].Field] <= 1 {
			candidates[i].Item = ""
		}
	}
}

func literalAreas(candidates []Candidate) Areas {
	var areas Areas
	for i := range candidates {
		if candidates[i].Literal {
			areas.add(candidates[i].Area)
		}
	}
	return areas
}

func (a *Areas) add(area Area) {
	a.Data = a.Data || area == InData
	a.Container = a.Container || area == InContainer
	a.Annotation = a.Annotation || area == InAnnotation
	a.Secret = a.Secret || area == InSecret
	a.Resource = a.Resource || area == InResource
	a.Status = a.Status || area == InStatus
	a.Storage = a.Storage || area == InStorage
	a.Event = a.Event || area == InEvent
	a.Revision = a.Revision || area == InRevision
}

func shownKey(key string) string {
	if text.IsMasked(key) {
		return redact.Withheld
	}
	return key
}

func wordsOf(key string) []string {
	if text.IsMasked(key) {
		return strings.Fields(key)
	}
	return text.Split(key)
}

// markSeed is new in each run, so a mark means nothing outside it.
var markSeed = maphash.MakeSeed()

func markOf(value string) uint64 { return maphash.String(markSeed, value) }

// Marks stands for the values that lie at a finding's place, so that a gate can tell, in memory, a new credential from an old one.
func (f *Facts) Marks(field string, at ident.Location) []uint64 {
	var marks []uint64
	for _, c := range f.Candidates {
		// A Secret has one finding for a key, however many credentials its value holds.
		if c.Literal && (c.Field == field && c.Location == at || c.Area == InSecret && c.EntryField == field) {
			marks = append(marks, c.mark)
		}
	}
	for _, c := range f.Copies {
		if c.Field == field {
			marks = append(marks, c.mark)
		}
	}
	if f.Secret == nil {
		return marks
	}
	for _, applied := range f.Secret.Applied {
		if applied.Field == field {
			marks = append(marks, applied.marks...)
		}
	}
	return marks
}

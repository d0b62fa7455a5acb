package snapshot

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/gzip"

	"secret-audit/internal/api"
	"secret-audit/internal/model"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/columns"
)

// Version is the format that Write writes. Read opens every version up to it.
const Version = 3

const format = "secret-audit-snapshot"

// MaxSize is the most that a snapshot may unpack to.
const MaxSize = 1 << 30

// Header is the first of a snapshot's two JSON values.
type Header struct {
	Format      string    `json:"format"`
	Version     int       `json:"version"`
	Time        time.Time `json:"time"`
	ToolVersion string    `json:"toolVersion"`
}

// body is the second. A finding's key is no part of a report, but its fingerprint rests on it.
type body struct {
	model.Model `json:",embed"`
	// Sections has the large sections of the inventory.
	Sections map[string]columns.Table `json:"sections,omitempty"`
	Keys     []string                 `json:"keys,omitempty"`
	// Inexact has the indexes of the findings that came from a file of version 1, and are matched by looser rules.
	Inexact []int `json:"inexact,omitempty"`
	// AddonSources says where the settings of each add-on in the inventory were sought.
	AddonSources map[string]addons.Sources `json:"addonSources,omitempty"`
}

func bodyOf(in *model.Model) *body {
	saved := &body{Model: *in, AddonSources: sourcesOf(in.Inventory)}
	for i := range in.Findings {
		saved.Keys = append(saved.Keys, in.Findings[i].Key)
		if in.Findings[i].Inexact {
			saved.Inexact = append(saved.Inexact, i)
		}
	}
	return saved
}

// Write saves an input.
func Write(w io.Writer, in *model.Model, at time.Time, toolVersion string) error {
	saved := bodyOf(in)
	saved.pack()
	packed := gzip.NewWriter(w)
	encoder := jsontext.NewEncoder(packed, jsontext.AllowInvalidUTF8(true))
	return errors.Join(
		json.MarshalEncode(encoder, Header{Format: format, Version: Version, Time: at, ToolVersion: toolVersion}),
		json.MarshalEncode(encoder, saved, json.Deterministic(true)),
		packed.Close(),
	)
}

// Is reports whether a stream starts as a snapshot does.
func Is(r *bufio.Reader) bool {
	start, _ := r.Peek(2) // An error comes again with the next read.
	return bytes.Equal(start, []byte{0x1f, 0x8b})
}

var (
	errDamaged  = errors.New("the snapshot is cut short or corrupt: take it again")
	errForeign  = errors.New("this is not a snapshot of kubectl secret-audit (a compressed manifest must be unpacked first)")
	errTooLarge = fmt.Errorf("the snapshot unpacks to more than the limit of %d GiB: take it again with --skip, or audit the cluster itself", MaxSize>>30)
)

// Read opens a snapshot.
func Read(r io.Reader) (*model.Model, Header, error) {
	var header Header
	unpacked, err := gzip.NewReader(r)
	if errors.Is(err, gzip.ErrHeader) {
		return nil, header, errForeign
	} else if err != nil {
		return nil, header, errDamaged
	}
	const longestHeader = 4096
	bounded := &io.LimitedReader{R: unpacked, N: longestHeader}
	decoder := jsontext.NewDecoder(bounded)
	err = json.UnmarshalDecode(decoder, &header)
	_, syntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case err != nil && bounded.N > 0 && (!syntax || errors.Is(err, io.ErrUnexpectedEOF)):
		return nil, header, errDamaged
	case err != nil || header.Format != format:
		return nil, header, errForeign
	case header.Version > Version:
		return nil, header, fmt.Errorf("the snapshot has format version %d, and this release reads up to %d: upgrade kubectl secret-audit", header.Version, Version)
	}
	bounded.N = MaxSize
	saved, err := readBody(decoder)
	if bounded.N == 0 || errors.Is(err, columns.ErrTooLarge) {
		return nil, header, errTooLarge
	} else if err != nil {
		return nil, header, errDamaged
	}
	saved.Time = header.Time
	if header.Version <= 2 {
		redactLabels(saved.Inventory)
		saved.AddonSources = version2Sources()
	}
	if header.Version == 1 {
		fromVersion1(&saved.Model)
	}
	restoreGaps(&saved.Model)
	restoreSources(&saved.Model, saved.AddonSources)
	return new(saved.Model), header, nil
}

func readBody(decoder *jsontext.Decoder) (*body, error) {
	saved := &body{}
	err := json.UnmarshalDecode(decoder, saved)
	// Only the end of the stream has gzip's checksum.
	if _, end := decoder.ReadToken(); err != nil || !errors.Is(end, io.EOF) || errors.Is(end, io.ErrUnexpectedEOF) || saved.Inventory == nil {
		return nil, errDamaged
	}
	if err := saved.unpack(); err != nil {
		return nil, err
	}
	if !saved.sound() {
		return nil, errDamaged
	}
	for i, key := range saved.Keys {
		saved.Findings[i].Key = key
	}
	for _, i := range saved.Inexact {
		saved.Findings[i].Inexact = true
	}
	return saved, nil
}

func (b *body) sound() bool {
	return len(b.Keys) == len(b.Findings) &&
		!slices.ContainsFunc(b.Inexact, func(i int) bool { return i < 0 || i >= len(b.Findings) }) &&
		!slices.ContainsFunc(b.Inventory.Workloads, func(w inventory.Workload) bool { return w.Spec == nil }) &&
		!slices.ContainsFunc(b.Gaps, func(g api.Gap) bool { return g.Status != "" || g.Exception != nil }) &&
		!slices.ContainsFunc(b.Findings, func(f *model.Finding) bool { return f == nil || f.Severity.Rank() < 0 || f.Status != api.New })
}

// Extension ends the names of the snapshots that nightly and fleet keep.
const Extension = ".snapshot"

// IsOwn reports whether a file is a snapshot of any version, or what is left of one that was cut short.
func IsOwn(r io.Reader) bool {
	const opening = `{"format":"` + format + `"`
	unpacked, err := gzip.NewReader(r)
	if err != nil {
		return false
	}
	start, _ := io.ReadAll(io.LimitReader(unpacked, int64(len(opening)))) // A cut file gives less, and an error.
	return strings.HasPrefix(opening, string(start))
}

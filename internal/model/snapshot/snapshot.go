package snapshot

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/gzip"
	"golang.org/x/sync/errgroup"

	"secret-audit/internal/model"
	"secret-audit/internal/util/packedjson"
)

// Version is the format that Write writes. Read opens every version up to it.
const Version = 4

// firstPacked is the first version whose body is packed. Before it, the body is JSON text.
const firstPacked = 4

const format = "secret-audit-snapshot"

// MaxSize is the most that a snapshot may unpack to. It also bounds the memory of each of its two packed values.
const MaxSize = 1 << 30

// Header is a snapshot's first line, which is JSON text in every version.
type Header struct {
	Format      string    `json:"format"`
	Version     int       `json:"version"`
	Time        time.Time `json:"time"`
	ToolVersion string    `json:"toolVersion"`
}

// Write saves an input.
func Write(w io.Writer, in *model.Model, at time.Time, toolVersion string) error {
	packed := gzip.NewWriter(w)
	header := Header{Format: format, Version: Version, Time: at, ToolVersion: toolVersion}
	options := json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	return errors.Join(
		json.MarshalEncode(jsontext.NewEncoder(packed), header),
		packedjson.Write(packed, storeWorkloads(in.Inventory.Workloads), options),
		packedjson.Write(packed, bodyOf(in), options),
		packed.Close(),
	)
}

// Is reports whether a stream starts as a snapshot does.
func Is(r *bufio.Reader) bool {
	start, _ := r.Peek(2) // An error comes again with the next read.
	return bytes.Equal(start, []byte{0x1f, 0x8b})
}

var (
	errDamaged = errors.New("the snapshot is cut short or corrupt: take it again")
	errForeign = errors.New("this is not a snapshot of kubectl secret-audit (a compressed manifest must be unpacked first)")
)

// Read opens a snapshot.
func Read(r io.Reader) (*model.Model, Header, error) {
	header, rest, err := readHeader(r)
	if err != nil {
		return nil, header, err
	}
	var saved body
	var workloads storedWorkloads
	if err := readRest(rest, header.Version, &workloads, &saved); err != nil {
		return nil, header, err
	}
	if header.Version >= firstPacked && saved.Inventory != nil {
		saved.Inventory.Workloads = workloads.restore()
	}
	if !saved.sound() {
		return nil, header, errDamaged
	}
	m := saved.model()
	if header.Version < firstPacked {
		shareSpecs(m.Inventory.Workloads)
	}
	m.Time = header.Time
	redactLabels(m.Inventory)
	if header.Version == 1 {
		fromVersion1(m)
	}
	restoreGaps(m)
	if header.Version <= 2 {
		saved.AddonSources = version2Sources()
	}
	restoreSources(m, saved.AddonSources)
	return m, header, nil
}

// readHeader also gives the unpacked bytes that follow the header.
func readHeader(r io.Reader) (Header, io.Reader, error) {
	var header Header
	unpacked, err := gzip.NewReader(r)
	if errors.Is(err, gzip.ErrHeader) {
		return header, nil, errForeign
	} else if err != nil {
		return header, nil, errDamaged
	}
	const longestHeader = 4096
	bounded := &io.LimitedReader{R: unpacked, N: longestHeader}
	decoder := jsontext.NewDecoder(bounded)
	err = json.UnmarshalDecode(decoder, &header)
	_, syntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case err != nil && bounded.N > 0 && (!syntax || errors.Is(err, io.ErrUnexpectedEOF)):
		return header, nil, errDamaged
	case err != nil || header.Format != format:
		return header, nil, errForeign
	case header.Version > Version:
		return header, nil, fmt.Errorf("the snapshot has format version %d, and this release reads up to %d: upgrade kubectl secret-audit", header.Version, Version)
	}
	return header, io.MultiReader(bytes.NewReader(decoder.UnreadBuffer()), unpacked), nil
}

// readRest reads to the end of the stream, since only that has gzip's checksum.
func readRest(r io.Reader, version int, workloads, body any) error {
	bounded := &io.LimitedReader{R: r, N: MaxSize}
	var err error
	if version < firstPacked {
		err = json.UnmarshalRead(bounded, body)
	} else {
		err = readPacked(bufio.NewReader(bounded), workloads, body)
	}
	switch {
	case bounded.N == 0, errors.Is(err, packedjson.ErrTooLarge):
		return fmt.Errorf("the snapshot unpacks to more than the limit of %d GiB: take it again with --skip, or audit the cluster itself", MaxSize>>30)
	case err != nil:
		return errDamaged
	}
	return nil
}

// readPacked unpacks each value while it reads the next.
func readPacked(r *bufio.Reader, pointers ...any) error {
	if endOfHeader, _ := r.ReadByte(); endOfHeader != '\n' {
		return errDamaged
	}
	var unpacking errgroup.Group
	for _, pointer := range pointers {
		value, err := packedjson.Read(r, MaxSize)
		if err != nil {
			return errors.Join(err, unpacking.Wait())
		}
		unpacking.Go(func() error { return value.Unpack(pointer) })
	}
	if _, end := r.ReadByte(); !errors.Is(end, io.EOF) {
		return errors.Join(errDamaged, unpacking.Wait())
	}
	return unpacking.Wait()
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

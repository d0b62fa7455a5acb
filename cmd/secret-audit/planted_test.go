package main

import (
	"bytes"
	"compress/gzip"
	"crypto/md5"  //nolint:gosec // The test looks for such hashes.
	"crypto/sha1" //nolint:gosec // As above.
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// TestNoPlantedValueIsShown fills each slot of testdata/planted.txtar with a value of its own, runs the
// commands that the file lists, and searches all that they print or write for a piece or a hash of any.
func TestNoPlantedValueIsShown(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/planted.txtar")
	must(t, err)
	for seed, style := range plantedStyles {
		t.Run(style, func(t *testing.T) {
			t.Chdir(t.TempDir())
			p := planter{random: rand.New(rand.NewPCG(uint64(seed), 10)), style: style, traces: map[string]string{}, traceLength: 8} //nolint:gosec // It is meant to repeat.
			for _, file := range archive.Files {
				must(t, os.MkdirAll(filepath.Dir(file.Name), 0o700))
				must(t, os.WriteFile(file.Name, []byte(p.fill(file.Name, string(file.Data))), 0o600))
			}
			for line := range strings.Lines(string(archive.Comment)) {
				command, isCommand := strings.CutPrefix(line, "$ ")
				if isCommand {
					p.check(t, strings.Fields(command))
				}
			}
		})
	}
}

// planter makes values, and remembers how each would show.
type planter struct {
	random *rand.Rand
	style  string
	// traces maps each piece, as squeezed gives it, to the line that its value was planted in.
	traces map[string]string
	// traceLength is that of a piece. Shorter ones turn up in a report by chance, the sooner the more values there are.
	traceLength int
}

var plantedStyles = []string{"generated", "chosen", "dashed"}

var plantedSlot = regexp.MustCompile(`«\w+»`)

func (p *planter) fill(name, text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(plantedSlot.ReplaceAllStringFunc(line, func(slot string) string {
			return p.plant(slot, name+": "+strings.TrimSpace(line))
		}))
	}
	return out.String()
}

func (p *planter) plant(slot, where string) string {
	value := p.value(slot)
	whole := []byte(value)
	forms := []string{
		value, encode(value), encode(value[1:]), encode(value[2:]),
		fmt.Sprintf("%x", md5.Sum(whole)), fmt.Sprintf("%x", sha1.Sum(whole)), fmt.Sprintf("%x", sha256.Sum256(whole)), //nolint:gosec // As above.
	}
	for _, form := range forms {
		// The word at the end is one that reports use too.
		form = strings.TrimSuffix(squeezed(form), "password")
		for i := 0; i+p.traceLength <= len(form); i++ {
			p.traces[form[i:i+p.traceLength]] = where
		}
	}
	switch slot {
	case "«base64»":
		return encode(value)
	case "«hash»":
		return fmt.Sprintf("%x", sha1.Sum(whole)) //nolint:gosec // As above.
	}
	return value
}

func (p *planter) value(slot string) string {
	const alnum = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	switch {
	case slot == "«words»":
		return p.word() + "-" + p.word() + "-password"
	case slot == "«symbols»":
		const consonants = "bcdfghjkqvwxz"
		return p.draw(consonants, 4) + "*" + p.draw(consonants, 4) + "+" + p.draw(consonants, 4) + "!" + p.draw(consonants, 4)
	case slot == "«token»":
		return "gh" + "p_" + p.draw(alnum, 36)
	case p.style == "chosen":
		return "Z" + p.word() + p.draw("123456789", 2) + p.word()
	case p.style == "dashed":
		return "k7" + p.draw(alnum, 7) + "-" + p.draw(alnum, 9) + "_" + p.draw(alnum, 9)
	}
	return "k7" + p.draw(alnum, 20)
}

// word can be said, and is in no language.
func (p *planter) word() string {
	word := ""
	for range 4 {
		word += p.draw("bdfgklmv", 1) + p.draw("aio", 1)
	}
	return word
}

func (p *planter) draw(alphabet string, n int) string {
	out := make([]byte, n)
	for i := range out {
		out[i] = alphabet[p.random.IntN(len(alphabet))]
	}
	return string(out)
}

// squeezed keeps only letters and digits, in lower case, so that a value shows even when it was split into words.
func squeezed(text string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return -1
	}, strings.ToLower(text))
}

// check runs a command, whose first word lists the exit codes that it may have. It writes its files into out/.
func (p *planter) check(t *testing.T, words []string) {
	t.Helper()
	must(t, os.RemoveAll("out"))
	must(t, os.Mkdir("out", 0o700))
	o := invoke(t, words[1:]...)
	if !strings.Contains(words[0], fmt.Sprint(o.code)) {
		t.Errorf("%v: exit code %d: %s", words, o.code, o.err)
	}
	p.search(t, fmt.Sprint(words[1:]), o.out+o.err)
	written := os.DirFS("out")
	must(t, fs.WalkDir(written, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(written, name)
		must(t, err)
		content, err = decompressed(content)
		must(t, err)
		p.search(t, words[1]+": "+name, string(content))
		return nil
	}))
}

// decompressed gives the text of a file, where that is compressed as a snapshot is, or in part as a large HTML report is.
func decompressed(content []byte) ([]byte, error) {
	if page, data, isPacked := bytes.Cut(content, []byte(`<script id="data" type="application/gzip">`)); isPacked {
		encoded, _, _ := bytes.Cut(data, []byte("<"))
		packed, err := base64.StdEncoding.AppendDecode(nil, encoded)
		if err != nil {
			return nil, err
		}
		text, err := decompressed(packed)
		return slices.Concat(page, text), err
	}
	if reader, err := gzip.NewReader(bytes.NewReader(content)); err == nil {
		return io.ReadAll(reader)
	}
	return content, nil
}

func (p *planter) search(t *testing.T, what, text string) {
	t.Helper()
	text = squeezed(text)
	told := map[string]bool{}
	for i := 0; i+p.traceLength <= len(text); i++ {
		where := p.traces[text[i:i+p.traceLength]]
		if where != "" && !told[where] {
			told[where] = true
			t.Errorf("%.60s shows the value of %s", what, where)
		}
	}
}

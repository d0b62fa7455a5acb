package credentials

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/api"
	"secret-audit/internal/collect/credentials/text"
	"secret-audit/internal/util/laxjson"
)

// largestUnpacked is the most that one compressed value may grow to.
const largestUnpacked = 32 << 20

var errTooLarge = fmt.Errorf("it unpacks to more than the limit of %d MiB", largestUnpacked>>20)

// unpack undoes gzip or ZIP, and returns other data as it is.
func (x *inspection) unpack(at textField, raw []byte) []byte {
	var out bytes.Buffer
	var err error
	switch {
	case bytes.HasPrefix(raw, []byte("\x1f\x8b\x08")):
		var in io.Reader
		in, err = gzip.NewReader(bytes.NewReader(raw))
		if err == nil {
			err = copyBounded(&out, in)
		}
	case bytes.HasPrefix(raw, []byte("PK\x03\x04")):
		err = unzip(&out, raw)
	default:
		return raw
	}
	if err == nil {
		return out.Bytes()
	}
	why := "its compressed data is damaged"
	if errors.Is(err, errTooLarge) {
		why = err.Error()
		out.Reset()
	}
	x.gaps = append(x.gaps, api.Gap{
		What: x.object.ID.String() + " " + at.field, Why: why, Hint: "look into it by hand, or remove it", Location: x.object.Locate(at.path...),
	})
	return out.Bytes()
}

func copyBounded(out *bytes.Buffer, in io.Reader) error {
	_, err := io.Copy(out, io.LimitReader(in, int64(largestUnpacked+1-out.Len())))
	if out.Len() > largestUnpacked {
		return errTooLarge
	}
	return err
}

func unzip(out *bytes.Buffer, raw []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	if err != nil {
		return err
	}
	for _, file := range archive.File {
		in, err := file.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(copyBounded(out, in), in.Close()); err != nil {
			return err
		}
		out.WriteByte('\n')
	}
	return nil
}

// decoded undoes the base64 that deployers put around gzip, ZIP or JSON, whatever key they keep it under.
func (x *inspection) decoded(at textField, value string) string {
	if strings.HasPrefix(value, "H4sI") || strings.HasPrefix(value, "UEsDB") || strings.HasPrefix(value, "eyJ") {
		raw, ok := text.Base64(value)
		if ok {
			return string(x.unpack(at, raw))
		}
	}
	return value
}

// helmRelease scans a release that Helm keeps in a ConfigMap, and is false for any other value.
func (x *inspection) helmRelease(at textField, value string) bool {
	labels := x.object.Meta.Labels
	if labels["owner"] != "helm" && labels["OWNER"] != "TILLER" && !strings.HasPrefix(x.object.ID.Name, "sh.helm.release.") {
		return false
	}
	var release struct {
		Config   jsontext.Value `json:"config"`
		Manifest string         `json:"manifest"`
		Hooks    []struct {
			Manifest string `json:"manifest"`
		} `json:"hooks"`
	}
	content := x.decoded(at, value)
	parts := [][2]string{{"release", strings.ToValidUTF8(content, "\n")}}
	if laxjson.Unmarshal([]byte(content), &release) == nil {
		parts = [][2]string{{"config", string(release.Config)}, {"manifest", release.Manifest}}
		for _, hook := range release.Hooks {
			parts = append(parts, [2]string{"hooks", hook.Manifest})
		}
	}
	seen := map[string]bool{}
	for _, part := range parts {
		x.hold(at, part[1])
		for _, v := range text.Entry(part[0], part[1]) {
			// A supplied password stands again in each manifest that it was rendered into.
			key := v.Text + "\x00" + string(v.Context)
			if !seen[key] {
				seen[key] = true
				v.Line = 0
				x.keep(at, v)
			}
		}
	}
	return true
}

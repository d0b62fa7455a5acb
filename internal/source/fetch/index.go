package fetch

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"secret-audit/internal/util/laxjson"
	"secret-audit/internal/util/lists"
)

// index is what matters of a repository's index.yaml.
type index struct {
	Entries map[string][]release `json:"entries" yaml:"entries"`
}

type release struct {
	Version string   `json:"version" yaml:"version"`
	Digest  string   `json:"digest" yaml:"digest"`
	URLs    []string `json:"urls" yaml:"urls"`
}

// sum is the SHA-256 of the archive in hex, or empty where the index gives none.
func (r release) sum() string { return strings.ToLower(strings.TrimPrefix(r.Digest, "sha256:")) }

type indexAnswer struct {
	index *index
	err   error
}

func parseIndex(text []byte) (*index, error) {
	unmarshal := yaml.Unmarshal
	if jsontext.Value(text).IsValid(laxjson.Options) {
		unmarshal = laxjson.Unmarshal
	}
	var parsed index
	if unmarshal(text, &parsed) != nil || parsed.Entries == nil {
		return nil, errNoIndex
	}
	return &parsed, nil
}

func (x *index) find(name, version string) (release, bool) {
	i := newest(lists.Map(x.Entries[name], func(r release) string { return r.Version }), version)
	if i < 0 {
		return release{}, false
	}
	return x.Entries[name][i], true
}

func (r *request) downloadIndex(ctx context.Context) (got indexAnswer) {
	text, _, err := r.get(ctx, r.at.JoinPath("index.yaml"), largestIndex)
	switch {
	case errors.Is(err, errNoVersion):
		got.err = fault("it has no index at that address")
	case err != nil:
		got.err = err
	default:
		got.index, got.err = parseIndex(text)
	}
	return got
}

func (r *request) fromIndex(ctx context.Context) ([]byte, error) {
	listed := r.indexes.Of(r.Repository, func() indexAnswer { return r.downloadIndex(ctx) })
	if listed.err != nil {
		return nil, listed.err
	}
	found, ok := listed.index.find(r.Name, r.Version)
	if !ok || len(found.URLs) == 0 {
		return nil, errNoVersion
	}
	if packed := r.stored(found.sum()); packed != nil {
		return packed, nil
	}
	link, err := url.Parse(found.URLs[0])
	if err != nil {
		return nil, errNoIndex
	}
	if link.Scheme == "oci" {
		// The digest that such an index gives may be the manifest's or the archive's. The registry's own are checked.
		return r.fromLinkedRegistry(ctx, link, found.Version)
	}
	if !link.IsAbs() && link.Host == "" {
		link = r.at.JoinPath("index.yaml").ResolveReference(link)
		link.RawQuery = r.at.RawQuery // As in Helm: it may be a signature for the whole folder.
	}
	packed, _, err := r.send(ctx, r.at.ResolveReference(link), asStored(), nil, largestArchive)
	if err == nil && found.sum() != "" && found.sum() != sumOf(packed) {
		return nil, errDigest
	}
	return packed, err
}

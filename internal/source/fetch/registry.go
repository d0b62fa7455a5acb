package fetch

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	oci "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"

	"secret-audit/internal/util/laxjson"
)

const (
	chartLayer      = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"
	largestManifest = 4 << 20
	mostTags        = 100_000
)

func (r *request) fromRegistry(ctx context.Context) ([]byte, error) {
	repository, err := remote.NewRepository(r.at.Host + r.at.Path)
	if err != nil {
		return nil, err
	}
	repository.PlainHTTP = r.PlainHTTP
	repository.Client = &auth.Client{
		Client:     r.client(),
		Header:     asStored(),
		Cache:      auth.NewCache(),
		Credential: auth.StaticCredential(r.at.Host, auth.Credential{Username: r.user.Username, Password: r.user.Password}),
	}
	reference, err := r.reference(ctx, repository)
	if err != nil {
		return nil, err
	}
	return r.pull(ctx, repository, reference)
}

// fromLinkedRegistry follows an index that lists a chart in a registry. That is a host which was sent on to, so it gets no login.
func (r *request) fromLinkedRegistry(ctx context.Context, link *url.URL, version string) ([]byte, error) {
	repository, err := remote.NewRepository(link.Host + link.Path)
	if err != nil {
		return nil, err
	}
	repository.Client = &auth.Client{Client: r.client(), Header: asStored(), Cache: auth.NewCache()}
	return r.pull(ctx, repository, cmp.Or(repository.Reference.Reference, tagOf(version)))
}

// tagOf spells a version as Helm does, since a tag cannot hold a plus.
func tagOf(version string) string { return strings.ReplaceAll(version, "+", "_") }

func isRange(text string) bool {
	_, err := semver.NewConstraint(cmp.Or(text, "*"))
	return err == nil
}

// reference is the digest or tag to pull.
func (r *request) reference(ctx context.Context, repository *remote.Repository) (string, error) {
	if r.Digest != "" || r.Tag != "" || isVersion(r.Version) || !isRange(r.Version) {
		return cmp.Or(r.Digest, tagOf(r.Tag), tagOf(r.Version)), nil
	}
	filter, err := regexp.Compile(r.TagFilter)
	if err != nil {
		return "", fault("its semverFilter is not a regular expression")
	}
	var versions []string
	count := 0
	err = repository.Tags(ctx, "", func(tags []string) error {
		count += len(tags)
		if count > mostTags {
			return errTooLarge
		}
		for _, tag := range tags {
			if version := strings.ReplaceAll(tag, "_", "+"); isVersion(version) && filter.MatchString(tag) {
				versions = append(versions, version)
			}
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	i := newest(versions, r.Version)
	if i < 0 {
		return "", errNoVersion
	}
	return tagOf(versions[i]), nil
}

// pull checks the manifest and the layer against their digests, as content.ReadAll does.
func (r *request) pull(ctx context.Context, repository *remote.Repository, reference string) ([]byte, error) {
	described, body, err := repository.FetchReference(ctx, reference)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	if described.Size > largestManifest {
		return nil, errTooLarge
	}
	text, err := content.ReadAll(body, described)
	if err != nil {
		return nil, err
	}
	var manifest oci.Manifest
	if laxjson.Unmarshal(text, &manifest) != nil || len(manifest.Layers) == 0 {
		return nil, errNoChart
	}
	i := slices.IndexFunc(manifest.Layers, func(l oci.Descriptor) bool { return l.MediaType == cmp.Or(r.Layer, chartLayer) })
	layer := manifest.Layers[max(i, 0)]
	switch {
	case i < 0 && r.Layer != "" && r.Layer != FirstLayer, layer.Digest.Validate() != nil:
		return nil, errNoChart
	case layer.Size > largestArchive:
		return nil, errTooLarge
	}
	if packed := r.stored(layer.Digest.Encoded()); packed != nil {
		return packed, nil
	}
	return content.FetchAll(ctx, repository.Blobs(), layer)
}

package fetch

import (
	"cmp"
	"encoding/base64"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"helm.sh/helm/v4/pkg/helmpath"

	"secret-audit/internal/util/laxjson"
)

// Home says where the user's Helm, Docker and git keep their files, which are only read. The zero value has none.
type Home struct {
	// Repositories is Helm's repositories.yaml.
	Repositories string
	// Registries are files in the form of Docker's config.json. Their credential programs are never run.
	Registries []string
	// RepositoryCache and ContentCache are Helm's two caches.
	RepositoryCache, ContentCache string
	// GitCredentials is the file of git's `store` helper.
	GitCredentials string
	// GitCAFile holds further authorities for git hosts.
	GitCAFile string
}

// UserHome finds those files as Helm does.
func UserHome(getenv func(string) string) Home {
	home := Home{
		Repositories:    cmp.Or(getenv("HELM_REPOSITORY_CONFIG"), helmpath.ConfigPath("repositories.yaml")),
		Registries:      []string{cmp.Or(getenv("HELM_REGISTRY_CONFIG"), helmpath.ConfigPath("registry", "config.json"))},
		RepositoryCache: cmp.Or(getenv("HELM_REPOSITORY_CACHE"), helmpath.CachePath("repository")),
		ContentCache:    cmp.Or(getenv("HELM_CONTENT_CACHE"), helmpath.CachePath("content")),
		GitCAFile:       getenv("GIT_SSL_CAINFO"),
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return Home{} // Helm's paths would then start in the current folder, which is the repository's to fill.
	}
	home.Registries = append(home.Registries, filepath.Join(cmp.Or(getenv("DOCKER_CONFIG"), filepath.Join(user, ".docker")), "config.json"))
	home.GitCredentials = filepath.Join(user, ".git-credentials")
	return home
}

const largestConfig = 4 << 20

type login struct {
	Username string `json:"username" yaml:"username"`
	Password string `json:"password" yaml:"password"`
}

type knownRepository struct {
	Name  string   `yaml:"name"`
	URL   string   `yaml:"url"`
	Login login    `yaml:",inline"`
	TLS   tlsFiles `yaml:",inline"`
}

// repository is the user's entry for an address, or the zero one.
func (h Home) repository(at *url.URL) knownRepository {
	var file struct {
		Repositories []knownRepository `yaml:"repositories"`
	}
	_ = yaml.Unmarshal(readFile(h.Repositories, largestConfig), &file) // A broken file has no entries.
	for _, known := range file.Repositories {
		if address, err := url.Parse(known.URL); err == nil && folder(address) == folder(at) {
			return known
		}
	}
	return knownRepository{}
}

func (h Home) repositoryLogin(at *url.URL) login { return h.repository(at).Login }

// registryLogin has none for plain HTTP, which a change could ask for in order to have the login sent in the clear.
func (h Home) registryLogin(at *url.URL) login {
	if at.Scheme != "https" {
		return login{}
	}
	for _, name := range h.Registries {
		var file struct {
			Auths map[string]struct {
				login
				Auth string `json:"auth"`
			} `json:"auths"`
		}
		_ = laxjson.Unmarshal(readFile(name, largestConfig), &file) // A broken file has no logins.
		for _, key := range slices.Sorted(maps.Keys(file.Auths)) {
			entry := file.Auths[key]
			if pair, err := base64.StdEncoding.DecodeString(entry.Auth); err == nil && len(pair) > 0 {
				entry.Username, entry.Password, _ = strings.Cut(string(pair), ":")
			}
			if registryOf(key) == hostOf(at) && entry.Password != "" {
				return entry.login
			}
		}
	}
	return login{}
}

// gitLogin has none for plain HTTP either.
func (h Home) gitLogin(at *url.URL) login {
	for _, line := range strings.Fields(string(readFile(h.GitCredentials, largestConfig))) {
		known := parseAddress(line, "https")
		if known != nil && known.User != nil && strings.HasPrefix(folder(at)+"/", folder(known)+"/") {
			return loginAt(known, nil)
		}
	}
	return login{}
}

// registryOf takes the host from a key such as https://index.docker.io/v1/.
func registryOf(key string) string {
	host, _, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(key), "https://"), "/")
	if host == "docker.io" || host == "index.docker.io" {
		return dockerRegistry
	}
	return host
}

func (h Home) content(sum string) []byte {
	if h.ContentCache == "" || !validSum.MatchString(sum) {
		return nil
	}
	return readChecked(filepath.Join(h.ContentCache, sum[:2], sum+".chart"), sum)
}

// chart finds a chart by the index that `helm repo update` has left. Helm 4 keeps archives by digest, and Helm 3 by name.
func (h Home) chart(at *url.URL, name, version string) []byte {
	alias := h.repository(at).Name
	if alias == "" {
		return nil
	}
	listed, err := parseIndex(readFile(filepath.Join(h.RepositoryCache, helmpath.CacheIndexFile(alias)), largestIndex))
	if err != nil {
		return nil
	}
	found, ok := listed.find(name, version)
	if !ok {
		return nil
	}
	if packed := h.content(found.sum()); packed != nil {
		return packed
	}
	return readChecked(filepath.Join(h.RepositoryCache, filepath.Base(name+"-"+found.Version+".tgz")), found.sum())
}

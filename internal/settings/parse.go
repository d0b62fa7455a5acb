package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/util/lists"
	"secret-audit/internal/util/redact"
)

type parser struct {
	Settings
	tree   *manifest.Tree
	faults []error
}

// Parse reads settings from text in UTF-8. file is the name that errors give.
// routes are those that the description of an add-on may name.
func Parse(file string, text []byte, routes []api.Route) (*Settings, error) {
	root, broken := manifest.Parse(text, ident.Location{File: file, Line: 1})
	if broken != nil {
		return nil, broken
	}
	var doc storedDocument
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&doc); err != nil && !errors.Is(err, io.EOF) {
		return nil, describe(file, err)
	}
	for {
		var more yaml.Node
		if err := decoder.Decode(&more); errors.Is(err, io.EOF) {
			break
		} else if err != nil || more.Content[0].Tag != "!!null" {
			return nil, fmt.Errorf("%s: the settings must be one YAML document: remove the --- between them", file)
		}
	}
	p := &parser{tree: manifest.NewTree(file, root), Settings: Settings{Targets: doc.Targets, Exclude: doc.Exclude, Parameters: doc.Parameters}}
	p.exceptions(doc.Exceptions)
	p.rules(doc.Rules)
	p.gaps(doc.Gaps)
	p.migrateOperators(doc.Operators)
	p.addons(doc.Addons, routes)
	p.fetchHosts(doc.Fetch.Hosts)
	p.gitOps(doc.GitOps)
	p.owners(doc.Owners)
	p.expected(doc.Expected)
	p.protect(doc.Protect)
	p.targets(doc.Targets)
	p.exclude(doc.Exclude)
	return &p.Settings, errors.Join(p.faults...)
}

var (
	unknownKey = regexp.MustCompile(`^line (\d+): field (\S+) not found`)
	otherFault = regexp.MustCompile(`^line (\d+): (mapping key)?`)
)

// describe rewrites the decoder's errors, which quote values and name Go's types.
func describe(file string, err error) error {
	mismatch, ok := errors.AsType[*yaml.TypeError](err)
	if !ok {
		return fmt.Errorf("%s: the settings cannot be read: check their tags, anchors and merge keys", file)
	}
	var faults []error
	for _, message := range mismatch.Errors {
		if m := unknownKey.FindStringSubmatch(message); m != nil {
			faults = append(faults, fmt.Errorf("%s:%s: unknown key %s (docs/reference/settings.md lists the keys)", file, m[1], redact.Name(m[2], redact.Withheld)))
		} else if m := otherFault.FindStringSubmatch(message); m != nil && m[2] != "" {
			faults = append(faults, fmt.Errorf("%s:%s: this key stands twice: keep one", file, m[1]))
		} else if m != nil {
			faults = append(faults, fmt.Errorf("%s:%s: this value has the wrong form (docs/reference/settings.md shows each)", file, m[1]))
		}
	}
	return errors.Join(append(faults, errors.New("the settings were not used"))...)
}

// at is the place that some keys and indexes lead to.
func (p *parser) at(path ...any) ident.Location {
	return p.tree.Locate(lists.Map(path, func(step any) string { return fmt.Sprint(step) }), 0)
}

func (p *parser) require(ok bool, at ident.Location, why string) {
	if !ok {
		p.faults = append(p.faults, fmt.Errorf("%s: %s", at, why))
	}
}

func (p *parser) subject(text string, at ident.Location) string {
	subject, err := ident.ParseSubject(text)
	p.require(err == nil, at, "a subject must be user:NAME, group:NAME, sa:NAMESPACE/NAME or node:NAME")
	return subject.String()
}

func (p *parser) date(text string, at ident.Location) {
	_, err := time.Parse(time.DateOnly, text)
	p.require(text == "" || err == nil, at, "expires must be a date such as 2027-06-30")
}

// patterns refuses an empty list, which would stand for every Secret although it reads as none.
func (p *parser) patterns(secrets []string, at ident.Location) {
	p.require(secrets == nil || len(secrets) > 0, at, "secrets is empty: leave it out to mean all")
	for _, pattern := range secrets {
		_, err := ident.ParseScope(pattern, "")
		p.require(err == nil && !strings.Contains(pattern, "{"), at, "secrets must be NAMESPACE/NAME, in which * stands for anything")
	}
}

func (p *parser) protect(entries []ProtectEntry) {
	for i, entry := range entries {
		at := p.at("protect", i)
		scope, err := ident.ParseScope(entry.Secrets, "")
		p.require(err == nil, at, "secrets must be NAMESPACE/NAME, in which * stands for anything")
		protection := Protection{Secrets: scope}
		for _, allowed := range entry.Allow {
			switch addon, isAddon := strings.CutPrefix(allowed, "addon:"); {
			case allowed == "expected":
				protection.AllowExpected = true
			case isAddon:
				p.knownAddon(addon, at)
				protection.AllowAddons = append(protection.AllowAddons, addon)
			default:
				protection.Allow = append(protection.Allow, p.subject(allowed, at))
			}
		}
		p.Protect = append(p.Protect, protection)
	}
}

func (p *parser) exceptions(entries []ExceptionEntry) {
	for i, e := range entries {
		at := p.at("exceptions", i)
		p.require(e.Rule != "", at, "an exception needs a rule: write rule: with the id that the finding shows, or rule: gap")
		p.require(strings.TrimSpace(e.Reason) != "", at, "an exception needs a reason")
		p.require(e.Rule != api.GapRule || e.Object != "", at, "an exception for a gap needs an object: the gap's file, or what it names")
		p.require(e.Rule != api.GapRule || e.Secrets == nil, at, "an exception for a gap takes no secrets: leave them out")
		p.date(e.Expires, at)
		p.patterns(e.Secrets, at)
		if e.Subject != "" {
			e.Subject = p.subject(e.Subject, at)
		}
		p.Exceptions = append(p.Exceptions, api.Exception{
			Rule: e.Rule, Object: e.Object, Field: e.Field, Subject: e.Subject, Reason: strings.TrimSpace(e.Reason), Expires: e.Expires, Location: at,
			Secrets: e.Secrets,
		})
	}
}

func (p *parser) rules(choices map[string]string) {
	p.Rules = map[string]Override{}
	for _, id := range slices.Sorted(maps.Keys(choices)) {
		choice := choices[id]
		override := Override{Off: choice == "off" || choice == "false", Location: p.at("rules", id)}
		if !override.Off {
			var err error
			override.Severity, err = api.ParseSeverity(choice)
			p.require(err == nil, override.Location, "a rule must be off, critical, high, medium, low or info")
		}
		p.Rules[id] = override
	}
}

func (p *parser) gaps(text string) {
	if text == "" {
		return
	}
	var err error
	p.Gaps, err = api.ParseGapPolicy(text)
	p.require(err == nil, p.at("gaps"), "gaps must be changed, all or none")
}

func (p *parser) addons(entries []addons.Addon, routes []api.Route) {
	for i := range entries {
		a := &entries[i]
		for _, fault := range a.Check(routes) {
			p.require(false, p.tree.Locate(append([]string{"addons", fmt.Sprint(i)}, fault.Path...), 0), fault.Why)
		}
		p.require(!slices.ContainsFunc(entries[:i], func(b addons.Addon) bool { return b.Name == a.Name }), p.at("addons", i), "another add-on has this name: rename one")
		a.Declared = true
		p.Addons = append(p.Addons, a)
	}
}

// Such as charts.example.com, harbor.internal:8443 and [fd00::1]:5000.
var hostAndPort = regexp.MustCompile(`^([a-z0-9_.-]+|\[[0-9a-f:.]+\])(:\d+)?$`)

func (p *parser) fetchHosts(hosts []string) {
	for _, host := range hosts {
		host = strings.TrimSuffix(strings.ToLower(host), ":443")
		p.require(hostAndPort.MatchString(host), p.at("fetch", "hosts"), "a host must be NAME or NAME:PORT, with no scheme, path or wildcard")
		p.FetchHosts = append(p.FetchHosts, host)
	}
}

func (p *parser) gitOps(entry GitOps) {
	p.GitOps = entry
	for i, address := range entry.Addresses {
		isAddress := strings.ContainsAny(address, ":/") && !strings.ContainsAny(address, "*${")
		p.require(isAddress, p.at("gitops", "addresses", i), "an address must be one that git could clone, with no wildcard or variable")
	}
	for i, cluster := range entry.Clusters {
		server, err := url.Parse(cluster.Server)
		hasServer := err == nil && server.Hostname() != ""
		p.require(cluster.Name != "" && hasServer, p.at("gitops", "clusters", i), "a cluster needs a name, and a server such as https://prod.example.com")
		isRepeated := slices.ContainsFunc(entry.Clusters[:i], func(other Cluster) bool { return other.Name == cluster.Name })
		p.require(!isRepeated, p.at("gitops", "clusters", i), "another cluster has this name: rename one")
	}
}

func (p *parser) targets(targets []Target) {
	for i, t := range targets {
		at := p.at("targets", i)
		p.require(t.Name != "" && len(t.Paths) > 0, at, "a target needs a name and paths")
		p.require(!slices.ContainsFunc(targets[:i], func(u Target) bool { return u.Name == t.Name }), at, "another target has this name: rename one")
	}
}

func (p *parser) exclude(patterns []string) {
	for i, pattern := range patterns {
		p.require(doublestar.ValidatePattern(pattern), p.at("exclude", i), "this is not a valid pattern: close each [ and {, or write one such as vendor/**")
	}
}

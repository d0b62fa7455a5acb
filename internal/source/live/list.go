package live

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"secret-audit/internal/source"
)

const (
	pageSize = "500"
	// A list whose page token expires this often is given up.
	mostRestarts = 3
	// More forbidden namespaces than this are one gap.
	mostGaps = 20
	// Each list under way holds two pages in memory, and more lists only crowd the longest one.
	mostLists = 3
)

// Read lists kinds in the whole cluster, or in some namespaces. Whatever fails is a gap, unless the whole run is pointless.
func (c *Client) Read(ctx context.Context, sink source.Sink, kinds []Kind, namespaces ...string) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(mostLists)
	for _, k := range kinds {
		group.Go(func() error {
			if len(namespaces) > 0 {
				return c.readEach(ctx, sink, k, namespaces, false)
			}
			return c.readAll(ctx, sink, k)
		})
	}
	return group.Wait()
}

func fatal(ctx context.Context, err error) bool {
	return errors.Is(err, ErrUnauthorized) || ctx.Err() != nil
}

func (c *Client) readAll(ctx context.Context, sink source.Sink, k Kind) error {
	if k.optional {
		// Authorization comes first, so a list is forbidden even where the kind does not exist.
		err := c.fetch(ctx, request{path: k.root(), accept: whole}, func([]byte) error { return nil })
		if status := statusOf(err); status == http.StatusNotFound || status == http.StatusForbidden {
			return nil
		}
	}
	delivered, err := c.list(ctx, k, "", sink)
	switch {
	case err == nil || fatal(ctx, err):
		return err
	case statusOf(err) != http.StatusForbidden || !k.Namespaced || delivered > 0:
		sink.Gap(k.gap("", err))
		return nil
	}
	namespaces, all := c.namespaceNames(ctx)
	if !all {
		sink.Gap(k.gap("", err))
	}
	return c.readEach(ctx, sink, k, namespaces, !all)
}

// readEach lists a kind in each of some namespaces. With quiet, a gap for the whole kind has been recorded already.
func (c *Client) readEach(ctx context.Context, sink source.Sink, k Kind, namespaces []string, quiet bool) error {
	failures := make([]error, len(namespaces))
	var group errgroup.Group
	group.SetLimit(cap(c.slots))
	for i, namespace := range namespaces {
		group.Go(func() error {
			_, failures[i] = c.list(ctx, k, namespace, sink)
			if fatal(ctx, failures[i]) {
				return failures[i]
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil || quiet {
		return err
	}
	var gaps []source.Gap
	for i, err := range failures {
		if err != nil {
			gaps = append(gaps, k.gap(namespaces[i], err))
		}
	}
	if n := len(gaps); n > mostGaps || n > 1 && n == len(namespaces) {
		one := k.gap("", failures[slices.IndexFunc(failures, func(err error) bool { return err != nil })])
		if n < len(namespaces) {
			one.What += fmt.Sprintf(" in %d of %d namespaces", n, len(namespaces))
		}
		gaps = []source.Gap{one}
	}
	for _, gap := range gaps {
		sink.Gap(gap)
	}
	return nil
}

func (k Kind) gap(namespace string, err error) source.Gap {
	gap := source.Gap{What: k.Resource, Why: err.Error(), Hint: "run it again", Kind: k.Kind, Namespace: namespace}
	if namespace != "" {
		gap.What += " in " + namespace
	}
	if statusOf(err) == http.StatusForbidden {
		gap.Why = "forbidden"
		gap.Hint = "grant list on " + k.qualified()
		if slices.Contains(Skippable, k.Resource) {
			gap.Hint += ", or pass --skip " + k.Resource
		}
	}
	return gap
}

// list hands on every object of a kind, a whole page at a time, so that a page can be fetched again.
// The server works on the next page meanwhile.
func (c *Client) list(ctx context.Context, k Kind, namespace string, sink source.Sink) (delivered int, err error) {
	group, ctx := errgroup.WithContext(ctx)
	pages := make(chan *page)
	group.Go(func() error {
		defer close(pages)
		return c.fetchPages(ctx, k, namespace, pages)
	})
	group.Go(func() (err error) {
		delivered, err = c.deliver(k, pages, sink)
		return err
	})
	if err = group.Wait(); err == nil && k.Selector == "" {
		sink.Listed(k.Kind, namespace)
	}
	return delivered, err
}

// fetchPages starts the list again when a page token has expired.
func (c *Client) fetchPages(ctx context.Context, k Kind, namespace string, pages chan<- *page) error {
	query := url.Values{"limit": {pageSize}}
	if k.Selector != "" {
		query.Set("fieldSelector", k.Selector)
	}
	for restarts := 0; ; {
		p := new(page)
		err := c.fetch(ctx, request{path: k.path(namespace), query: query, accept: k.form}, p.decode)
		if statusOf(err) == http.StatusGone && restarts < mostRestarts {
			query.Del("continue")
			restarts++
			if restarts == mostRestarts {
				query.Del("limit")
			}
			continue
		} else if err != nil {
			return err
		}
		p.first = !query.Has("continue")
		select {
		case pages <- p:
		case <-ctx.Done():
			return ctx.Err()
		}
		query.Set("continue", p.Meta.Continue)
		if p.Meta.Continue == "" {
			return nil
		}
	}
}

// deliver passes over what a list that has started again holds up to the last object delivered.
func (c *Client) deliver(k Kind, pages <-chan *page, sink source.Sink) (delivered int, err error) {
	var last []byte
	skipTo := ""
	for p := range pages {
		if p.first && last != nil {
			skipTo = keyOf(last)
		}
		for item, err := range p.items {
			if err != nil {
				return delivered, errCut
			}
			if skipTo != "" && keyOf(item) <= skipTo {
				continue
			}
			skipTo = ""
			last = item
			delivered = delivered + 1
			sink.Object(source.Object{
				APIVersion: k.APIVersion, Kind: k.Kind, JSON: item, Origin: source.Origin{Via: source.Live, ValuesWithheld: p.Kind == "Table"},
			})
		}
		if c.Progress != nil {
			c.Progress(len(p.Items) + len(p.typed))
		}
	}
	return delivered, nil
}

type namespaceList struct {
	once  sync.Once
	names Names
	all   bool
}

// namespaceNames lists the cluster's namespaces or, if that is not allowed, gives the context's and false.
func (c *Client) namespaceNames(ctx context.Context) ([]string, bool) {
	l := &c.namespaces
	l.once.Do(func() {
		var err error
		l.names, err = c.Names(ctx, Namespaces, "")
		if err != nil {
			l.names = Names{c.Namespace}
		}
		l.all = err == nil
	})
	return l.names, l.all
}

// Names is a sink that keeps only names: NAMESPACE/NAME, or NAME for a cluster-scoped kind.
type Names []string

// Names lists the names of a kind's objects.
func (c *Client) Names(ctx context.Context, k Kind, namespace string) (Names, error) {
	var names Names
	_, err := c.list(ctx, k, namespace, &names)
	return names, err
}

// Object implements source.Sink, though not for concurrent use.
func (n *Names) Object(o source.Object) { *n = append(*n, strings.TrimPrefix(keyOf(o.JSON), "/")) }

// Gap implements source.Sink.
func (*Names) Gap(source.Gap) {}

// Note implements source.Sink.
func (*Names) Note(string) {}

// Listed implements source.Sink.
func (*Names) Listed(_, _ string) {}

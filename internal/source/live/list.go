package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"secret-audit/internal/api"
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

var errTooMany = errors.New("the list is longer than its bound")

// Read lists kinds in the whole cluster, or in some namespaces. Whatever fails is a gap, unless the whole
// run is pointless. The first gap of each optional kind is returned instead.
func (c *Client) Read(ctx context.Context, sink source.Sink, wanted []Kind, namespaces ...string) (missed []api.Gap, err error) {
	gaps := make([][]api.Gap, len(wanted))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(mostLists)
	for i, k := range wanted {
		group.Go(func() (err error) {
			if len(namespaces) > 0 {
				gaps[i], _, err = c.readEach(ctx, sink, k, namespaces)
			} else {
				gaps[i], err = c.readAll(ctx, sink, k)
			}
			return err
		})
	}
	err = group.Wait()
	for i, k := range wanted {
		if k.Optional && len(gaps[i]) > 0 {
			missed = append(missed, gaps[i][0])
			continue
		}
		for _, gap := range gaps[i] {
			sink.Gap(gap)
		}
	}
	return missed, err
}

func fatal(ctx context.Context, err error) bool {
	return errors.Is(err, errUnauthorized) || ctx.Err() != nil
}

// readAll lists a kind in the whole cluster or, where that is forbidden, wherever it can.
func (c *Client) readAll(ctx context.Context, sink source.Sink, k Kind) ([]api.Gap, error) {
	delivered, err := c.list(ctx, k, "", sink)
	switch {
	case err == nil || fatal(ctx, err):
		return nil, err
	case statusOf(err) != http.StatusForbidden || !k.Namespaced || delivered > 0:
		return []api.Gap{k.gap("", err)}, nil
	}
	// Trying a hundred custom kinds in each namespace would take longer than all the rest.
	if !k.Optional {
		if namespaces := c.knownNamespaces(ctx); namespaces != nil {
			gaps, _, err := c.readEach(ctx, sink, k, namespaces)
			return gaps, err
		}
	}
	gap := k.gap("", err)
	_, gap.ListedIn, err = c.readEach(ctx, sink, k, []string{c.Namespace})
	return []api.Gap{gap}, err
}

// readEach lists a kind in each of some namespaces, and tells in which it could.
func (c *Client) readEach(ctx context.Context, sink source.Sink, k Kind, namespaces []string) (gaps []api.Gap, listed []string, err error) {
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
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	var first error
	for i, namespace := range namespaces {
		if failure := failures[i]; failure == nil {
			listed = append(listed, namespace)
		} else {
			gaps = append(gaps, k.gap(namespace, failure))
			first = cmp.Or(first, failure)
		}
	}
	if n := len(gaps); n > mostGaps || n > 1 && len(listed) == 0 {
		one := k.gap("", first)
		one.ListedIn = listed
		if len(listed) > 0 {
			one.Name = one.What
			one.What += fmt.Sprintf(" in %d of %d namespaces", n, len(namespaces))
		}
		gaps = []api.Gap{one}
	}
	return gaps, listed, nil
}

func (k Kind) gap(namespace string, err error) api.Gap {
	gap := api.Gap{What: k.Resource, Reason: api.Unlisted, Why: err.Error(), Hint: "run it again", Kind: k.Kind, Namespace: namespace}
	gap.Group = k.ShownGroup()
	gap.Tolerated = k.Optional
	if k.Optional && !k.Builtin() {
		gap.What = k.Qualified()
	}
	if namespace != "" {
		gap.What += " in " + namespace
	}
	if errors.Is(err, errTooMany) {
		gap.Why = fmt.Sprintf("only the first %d were searched", k.Most)
		gap.Hint = "scan a namespace at a time with -n, or give the output of `kubectl get " + k.Resource + " -A -o json` to -f"
	}
	if statusOf(err) == http.StatusForbidden {
		gap.Reason = api.Forbidden
		gap.Why = "forbidden"
		gap.Hint = "grant list on " + k.Qualified()
		if !k.Builtin() {
			gap.Hint += ", as the output of `kubectl secret-audit role` does"
			if k.Row().HoldsValues {
				gap.Hint += " with --secrets"
			}
		} else if slices.Contains(Skippable, k.Resource) {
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
	err = group.Wait()
	if err == nil && k.Selector == "" && (k.Builtin() || !k.Optional) {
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
		err := c.fetch(ctx, request{path: k.Path(namespace), query: query, accept: k.form}, p.decode)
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
			if k.Most > 0 && delivered == k.Most {
				return delivered, errTooMany
			}
			skipTo = ""
			last = item
			delivered++
			sink.Object(source.Object{
				APIVersion: k.apiVersion(), Kind: k.Kind, JSON: item, Origin: source.Origin{Via: source.Live, ValuesWithheld: p.Kind == "Table"},
			})
		}
		if c.Progress != nil {
			c.Progress(len(p.Items) + len(p.wire))
		}
	}
	return delivered, nil
}

// NamespaceNames lists the cluster's namespaces. With an error, it gives those that came before the error.
func (c *Client) NamespaceNames(ctx context.Context) ([]string, error) {
	var listed source.Batch
	_, err := c.list(ctx, Namespaces, "", &listed)
	var names []string
	for _, o := range listed.Objects {
		names = append(names, strings.TrimPrefix(keyOf(o.JSON), "/"))
	}
	return names, err
}

// knownNamespaces asks for the cluster's namespaces once. It is nil where they cannot be listed.
func (c *Client) knownNamespaces(ctx context.Context) []string {
	c.namespacesOnce.Do(func() {
		if names, err := c.NamespaceNames(ctx); err == nil {
			c.namespaces = names
		}
	})
	return c.namespaces
}

package live

import (
	"context"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/operators"
)

// Judge says what the writers of some custom kinds choose, in any version that is served. It reads the server's OpenAPI
// documents, which every signed-in account may, and so needs no right to CustomResourceDefinitions.
// A kind whose document could not be read gets no verdict, which stands for "unknown".
func (c *Client) Judge(ctx context.Context, custom []Kind) map[kinds.Type]inventory.Choices {
	wanted := map[string]bool{}
	for _, kind := range custom {
		wanted[kind.Group] = true
	}
	var index struct {
		Paths map[string]struct{} `json:"paths"`
	}
	if len(custom) == 0 || c.getJSON(ctx, "/openapi/v3", &index) != nil {
		return nil
	}
	var (
		verdicts = map[kinds.Type]inventory.Choices{}
		mu       sync.Mutex
		running  sync.WaitGroup
	)
	for path := range index.Paths {
		parts := strings.Split(path, "/") // apis/GROUP/VERSION
		if len(parts) != 3 || parts[0] != "apis" || !wanted[parts[1]] {
			continue
		}
		running.Go(func() {
			found := c.judgeDocument(ctx, "/openapi/v3/"+path)
			mu.Lock()
			defer mu.Unlock()
			for kind, choices := range found {
				verdicts[kind] |= choices
			}
		})
	}
	running.Wait()
	return verdicts
}

func (c *Client) getJSON(ctx context.Context, path string, into any) error {
	return c.fetch(ctx, request{path: path, accept: whole}, func(body []byte) error {
		return json.Unmarshal(body, into, jsontext.AllowInvalidUTF8(true))
	})
}

// judgeDocument judges each kind of one group's version.
func (c *Client) judgeDocument(ctx context.Context, path string) map[kinds.Type]inventory.Choices {
	var document struct {
		Components struct {
			Schemas operators.Components `json:"schemas"`
		} `json:"components"`
	}
	if c.getJSON(ctx, path, &document) != nil {
		return nil
	}
	verdicts := map[kinds.Type]inventory.Choices{}
	for _, schema := range document.Components.Schemas {
		for _, kind := range schema.Kinds() {
			verdicts[kind] = operators.Judge(schema, document.Components.Schemas)
		}
	}
	return verdicts
}

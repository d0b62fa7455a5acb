package report

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/report/render"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// gapItems makes an item of each of a document's gapLines. Below a gap that a change touches, it lists the changed keys.
func (v *view) gapItems(doc api.Document, lines []string) render.Blocks {
	touched := map[string]*api.Gap{}
	for i := range doc.Head().Gaps {
		if gap := &doc.Head().Gaps[i]; len(gap.Changes) > 0 {
			touched[gapText(gap)] = gap
		}
	}
	return lists.Map(lines, func(line string) render.Block {
		item := render.Item{Line: advice(render.Plain, line)}
		if gap := touched[line]; gap != nil {
			item.Body = v.inputChanges(gap)
		}
		return item
	})
}

func (v *view) inputChanges(gap *api.Gap) render.Blocks {
	const mostOnRights, mostOthers = 12, 5
	onRights := lists.Filter(gap.Changes, func(c api.InputChange) bool { return c.OnRights })
	others := gap.Changes[len(onRights):]
	list := func(label string, changes []api.InputChange, most int) render.Block {
		if len(changes) == 0 {
			return nil
		}
		if v.All {
			most = len(changes)
		}
		texts := lists.Map(changes[:min(most, len(changes))], func(c api.InputChange) render.Text { return changeText(gap, c) })
		if hidden := len(changes) - len(texts); hidden > 0 {
			texts = append(texts, render.Words("and "+english.Count(hidden, "more key")))
		}
		return render.Paragraph{Text: render.Join(", ", texts...)}.Labelled(label)
	}
	if len(onRights) == 0 && !slices.ContainsFunc(others, func(c api.InputChange) bool { return c.Key != "" }) {
		return render.Blocks{list("Read the diff of ", others, mostOthers)}
	}
	if len(onRights) == 0 {
		return render.Blocks{list("No key is known to bear on rights: ", others, mostOthers)}
	}
	return render.Blocks{list("May bear on rights: ", onRights, mostOnRights), list("Other keys: ", others, mostOthers)}
}

// changeText is such as "spec.chart.spec.version 1.2 → 1.3" or "rbac.create in values.yaml (added)".
func changeText(gap *api.Gap, c api.InputChange) render.Text {
	if c.Change == api.NewlyDeployed {
		return render.Words("a further deployer takes it in, which may switch it on")
	}
	text := render.Join(" in ", render.Name(c.Key), render.Name(c.Of))
	if len(text) == 0 {
		text = render.Words("its text, name or address")
	}
	switch {
	case c.To != "":
		return render.Join(" ", text, render.Join(api.Arrow, render.Name(c.From), render.Name(c.To)))
	case c.Change != api.KeyChanged && gap.Status != api.New:
		return text.Between("", " ("+c.Change+")")
	}
	return text
}

// howToAcceptGaps is empty unless a reviewer can let the gaps that count through.
func howToAcceptGaps(r *api.Report) render.Block {
	if r.Digest == "" {
		return nil
	}
	text := "To let this through unseen, a reviewer adds the label `accept-gap:" + r.Digest + "`, or passes `--accept " + r.Digest + "`. " +
		"That holds until these inputs change again."
	if slices.ContainsFunc(r.Gaps, func(g api.Gap) bool { return r.Counts(&g) && g.Digest == "" }) {
		text += " It leaves the gaps that have no inputs in the repository."
	}
	return advice(render.Plain, text)
}

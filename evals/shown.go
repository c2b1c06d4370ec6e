package evals

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"webagent/internal/text/yamlfile"
)

// shownElement names an element by the words in which a model is shown it.
type shownElement struct {
	Element string `key:"element,required,short" doc:"The start of what follows its ref: its role, then its name in quotes."`
	After   string `key:"after" doc:"Take the first one that is shown after this text."`
	Before  string `key:"before" doc:"Take the last one that is shown before this text."`
}

func (e shownElement) withSeed(seed int64) shownElement {
	return shownElement{withSeed(e.Element, seed), withSeed(e.After, seed), withSeed(e.Before, seed)}
}

// refsIn lists the refs that fit, each once.
func (e shownElement) refsIn(text string) (refs []string) {
	_, text, _ = strings.Cut(text, e.After)
	if e.Before != "" {
		text = text[:max(0, strings.Index(text, e.Before))]
	}
	for _, match := range regexp.MustCompile(`\[([a-z0-9]+)\] `+regexp.QuoteMeta(e.Element)).FindAllStringSubmatch(text, -1) {
		if !slices.Contains(refs, match[1]) {
			refs = append(refs, match[1])
		}
	}
	switch {
	case len(refs) > 0 && e.After != "":
		return refs[:1]
	case len(refs) > 0 && e.Before != "":
		return refs[len(refs)-1:]
	}
	return refs
}

// pageMemory is what a model has before it: the latest view, and what the latest call said besides.
type pageMemory struct{ view, result string }

// viewStart can be relied on because a page's own text is escaped.
var viewStart = regexp.MustCompile(`(?m)^<page\b`)

func (m *pageMemory) hear(said string) {
	m.result = said
	if all := viewStart.FindAllStringIndex(said, -1); all != nil {
		at := all[len(all)-1][0]
		m.result, m.view = said[:at], said[at:]
	}
}

func (m *pageMemory) refOf(e shownElement) (string, error) {
	refs := e.refsIn(m.view)
	if refs == nil {
		refs = e.refsIn(m.result)
	}
	switch len(refs) {
	case 0:
		return "", fmt.Errorf("the model is shown no {%s}", yamlfile.Inline(e))
	case 1:
		return refs[0], nil
	}
	return "", fmt.Errorf("the model is shown %d of {%s}: add after or before", len(refs), yamlfile.Inline(e))
}

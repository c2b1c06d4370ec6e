package flow

import (
	"cmp"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"webagent/browser"
	"webagent/internal/text/yamlfile"
)

// effectOf works out what an action has done, in terms that should hold again on other data.
// before and after are the page around it. With variables, the action may be replayed for other values.
func (r *Recorder) effectOf(s step, outcome browser.Outcome, before, after browser.Glance) *effect {
	var e effect
	typing := s.Fill != nil && !s.Fill.Submit // What is sent meanwhile is a draft, or a search for suggestions.
	if typing || s.Goto != "" || s.Back || s.Tab != nil || s.Hover != nil || s.Scroll != nil {
		return nil
	}
	for _, w := range outcome.Writes {
		method, address, _ := strings.Cut(w.Request, " ")
		if sent, err := url.Parse(address); err == nil && w.Status != 0 && !w.Failed && !strings.HasSuffix(address, "…") {
			e.Sends = append(e.Sends, method+" "+withoutIDs(cmp.Or(sent.EscapedPath(), "/"), r.varies))
		}
	}
	slices.Sort(e.Sends)
	e.Sends = slices.Compact(e.Sends)
	if s.Check != nil || s.Uncheck != nil || outcome.View.Dialog {
		return nonEmpty(e) // The tick, or the question, is checked anyway.
	}
	if outcome.Downloads != nil {
		e.Download = &phrase{Pattern: regexp.QuoteMeta(filepath.Ext(outcome.Downloads[0])) + "$"}
	}
	if to := r.routeOf(after.URL); to != r.routeOf(before.URL) && r.values == nil {
		e.URL = to
	}
	if e.Sends == nil && e.URL == "" && e.Download == nil {
		fresh := newLines(before, after)
		e.Appeared = r.steadiestNews(outcome, before, after, fresh)
		// A key that has only moved the focus may have coincided with a message that faded.
		changed := outcome.NewDocument || len(fresh) > 0 || (s.Press == nil && before.Blocks != after.Blocks)
		e.Changes = e.Appeared == nil && before.Dialog == "" && changed && outcome.Changed
	}
	return nonEmpty(e)
}

func nonEmpty(e effect) *effect {
	if yamlfile.Given(e) == nil {
		return nil
	}
	return &e
}

// varies reports whether a segment of a path may follow a variable.
func (r *Recorder) varies(segment string) bool {
	readable, _ := url.PathUnescape(segment)
	return slices.ContainsFunc(r.values, func(value string) bool {
		return slices.ContainsFunc(wordsOf(value), func(word string) bool { return slices.Contains(wordsOf(readable), word) })
	})
}

// routeOf gives an address without its query and its ids, and without its host if that is the flow's.
func (r *Recorder) routeOf(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return ""
	}
	route := withoutIDs(cmp.Or(u.EscapedPath(), "/"), r.varies)
	if fragment := u.EscapedFragment(); strings.Contains(fragment, "/") && !strings.ContainsAny(fragment, "?=") {
		route += "#" + withoutIDs(fragment, r.varies)
	}
	if r.base != "" && siteOf(r.base) != siteOf(address) {
		return u.Scheme + "://" + u.Host + route
	}
	return route
}

func newLines(before, after browser.Glance) []string {
	old := map[string]bool{"": true}
	for line := range strings.Lines(before.Blocks) {
		old[fold(line)] = true
	}
	return slices.DeleteFunc(strings.Split(after.Blocks, "\n"), func(line string) bool { return old[fold(line)] })
}

// steadiestNews picks a message, or one of very few new lines. Many lines are data, and so is a line with a digit.
func (r *Recorder) steadiestNews(outcome browser.Outcome, before, after browser.Glance, fresh []string) *phrase {
	const fewLines, longest = 2, 80
	news := slices.Concat(outcome.Notices, outcome.Messages)
	if len(fresh) <= fewLines && r.values == nil && before.Dialog == "" && !outcome.NewDocument {
		news = append(news, fresh...)
	}
	for _, text := range news {
		if strings.HasSuffix(text, "…") || strings.HasSuffix(text, "...") {
			continue // Work under way shows only when it is slow.
		}
		p := exactly(fold(text))
		if p != nil && p.Words != "" && len(text) <= longest && !strings.ContainsFunc(text, unicode.IsDigit) && !strings.Contains(text, " ago") &&
			strings.ContainsFunc(text, unicode.IsLetter) && hasAppeared(*p, after, &before.Blocks, wholeWords) {
			return p
		}
	}
	return nil
}

package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"webagent/browser"
	"webagent/internal/text/yamlfile"
)

// effect is what an action must bring about. A recording stores the one that the action had.
type effect struct {
	Sends    []string `key:"sends" doc:"A request that the site must accept, such as POST /orders/*/pay, or several."`
	URL      string   `key:"url" doc:"The address that it leads to, with * for any one segment."`
	Appeared *phrase  `key:"appeared" doc:"A text that it puts on show."`
	Download *phrase  `key:"download" doc:"Words in the name of a file that it downloads."`
	Changes  bool     `key:"changes" doc:"The page's text changes in some way."`
}

var requestShape = regexp.MustCompile(`^(?i:GET|POST|PUT|PATCH|DELETE) +/\S*$`)

func (e effect) Validate() error {
	if yamlfile.Given(e) == nil {
		return errors.New("this effect checks nothing: give sends, url, appeared, download or changes")
	}
	for _, request := range e.Sends {
		if !requestShape.MatchString(request) {
			return fmt.Errorf("sends takes a method and a path, as in POST /orders, and not %q", request)
		}
	}
	return nil
}

// confirm returns a Failure unless the last action has had its effect within the limit.
func (r *run) confirm(ctx context.Context, s step, outcome browser.Outcome) error {
	e, k := *s.Effect, *r.checker
	k.strict, k.tab = true, 0 // It may have opened a tab.
	c := check{Download: e.Download}
	if e.URL != "" {
		c.URL = &phrase{Words: e.URL}
	}
	if e.Appeared != nil {
		c.Appeared = []phrase{*e.Appeared}
	}
	err := retry(ctx, r.page, r.limitFor(s), func() error {
		for _, wanted := range e.Sends {
			if f := wasAccepted(wanted, r.page.Requests()); f != nil {
				return f
			}
		}
		if e.Changes && !outcome.NewDocument {
			if g, err := k.glance(ctx); err != nil {
				return err
			} else if k.before != nil && g.Blocks == *k.before && len(outcome.Messages) == 0 {
				return notYet("expected the page to change, and it did not")
			}
		}
		return k.onPage(ctx, c)
	})
	if f := failureIn(err); f != nil {
		f.Message, f.inVain = "it did not have its effect: "+f.Message, true
	}
	return err
}

func wasAccepted(wanted string, requests []browser.Request) *Failure {
	method, path, _ := strings.Cut(wanted, " ")
	f := notYet("expected it to send %s", wanted)
	var others []string
	for _, q := range requests {
		sent, err := url.Parse(q.URL)
		switch {
		case err != nil || q.Earlier:
		case !strings.EqualFold(q.Method, method) || !samePath(strings.TrimSpace(path), cmp.Or(sent.EscapedPath(), "/"), true):
			if isWrite(q) {
				others = append(others, q.Method+" "+sent.Path)
			}
		case q.Ended.IsZero():
			f = notYet("%s has not been answered", wanted)
			f.refused = true
		case !q.Failed:
			return nil
		default:
			f = notYet("%s %s", wanted, map[bool]string{true: "did not get through", false: fmt.Sprint("answered ", q.Status)}[q.Status == 0])
			f.refused = true
		}
	}
	return f.with("It sent", others[:min(len(others), listedNearest)])
}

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
		e.Appeared = r.steadiestNews(outcome, before, after)
		e.Changes = e.Appeared == nil && before.Dialog == "" && (before.Blocks != after.Blocks || outcome.NewDocument) && outcome.Changed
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

// steadiestNews picks a message, or one of very few new lines. Many lines are data, and so is a line with a digit.
func (r *Recorder) steadiestNews(outcome browser.Outcome, before, after browser.Glance) *phrase {
	const fewLines, longest = 2, 80
	news, old := slices.Concat(outcome.Notices, outcome.Messages), map[string]bool{}
	for line := range strings.Lines(before.Blocks) {
		old[fold(line)] = true
	}
	fresh := slices.DeleteFunc(strings.Split(after.Blocks, "\n"), func(line string) bool { return old[fold(line)] })
	if len(fresh) <= fewLines && r.values == nil && before.Dialog == "" && !outcome.NewDocument {
		news = append(news, fresh...)
	}
	for _, text := range news {
		p := exactly(fold(text))
		if p != nil && p.Words != "" && len(text) <= longest && !strings.ContainsFunc(text, unicode.IsDigit) && !strings.Contains(text, " ago") &&
			strings.ContainsFunc(text, unicode.IsLetter) && hasAppeared(*p, after, &before.Blocks, wholeWords) {
			return p
		}
	}
	return nil
}

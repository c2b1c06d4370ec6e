package flow

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"webagent/browser"
	"webagent/internal/text/tokens"
)

// matches takes a path for one on the flow's own sites, and needs only the parts of a query that it names.
func (r route) matches(q browser.Request, own sites) bool {
	got, err := url.Parse(q.URL)
	switch {
	case err != nil || (r.Method != "" && !strings.EqualFold(r.Method, q.Method)):
		return false
	case r.URL.Words == "":
		return r.URL.matchesAddress(q.URL, false)
	case strings.HasPrefix(r.URL.Words, "/") && !own.serve(q.URL):
		return false
	}
	start, query, _ := strings.Cut(r.URL.Words, "?")
	if stem, open := strings.CutSuffix(start, "/**"); open {
		wanted, _ := url.Parse(stem + "/")
		segments := strings.Split(got.Path, "/")
		if wanted != nil {
			got.Path, start = strings.Join(segments[:min(len(segments), strings.Count(wanted.Path, "/"))], "/"), stem+"/"
		}
	}
	return phrase{Words: strings.TrimSuffix(start+"?"+query, "?")}.matchesAddress(got.String(), true)
}

func (r route) String() string {
	if r.URL.Words != "" {
		return strings.TrimSpace(strings.ToUpper(r.Method) + " " + r.URL.Words)
	}
	return strings.TrimSpace(strings.ToUpper(r.Method) + " " + r.URL.String())
}

func (k *checker) onSent(ctx context.Context, c *sentCheck) error {
	if c == nil {
		return nil
	}
	exchanges, err := k.page.Exchanges(ctx, func(q browser.Request) bool { return c.matches(q, k.own) }, c.Answer.readsBody())
	if err != nil {
		return fromBrowser(err)
	}
	fitting := 0
	var objection *Failure
	for _, e := range exchanges {
		f := c.compare(e)
		fitting += count(f == nil)
		// Where one cannot be judged, neither can their number.
		if f != nil && (objection == nil || !objection.unclear) {
			objection = f
		}
	}
	switch {
	case c.Times == nil && fitting > 0, c.Times != nil && fitting == *c.Times && (objection == nil || !objection.unclear):
		return nil
	case objection != nil && (fitting == 0 || objection.unclear):
		return objection
	case fitting > 0:
		return notYet("expected %s to be sent %d times since the last action began, and it was sent %d times", c.route, *c.Times, fitting)
	}
	sent := describeRequests(slices.DeleteFunc(k.page.Requests(), func(q browser.Request) bool { return q.Earlier }))
	return notYet("expected the page to send %s since the last action began", c.route).with("It sent", sent[max(0, len(sent)-listedNearest):])
}

func (c sentCheck) compare(e browser.Exchange) *Failure {
	name := nameOf(e.Request)
	sent := &message{name: "the request " + name, header: e.Header, text: e.Body}
	f := sent.has(c.Body)
	if f == nil {
		f = c.dataCheck.compare(sent)
	}
	if f == nil && c.Form != nil {
		var fields map[string]string
		fields, f = sent.form()
		if f == nil {
			f = compareEach(c.Form, "the field %q of "+strings.ReplaceAll(sent.name, "%", "%%"), entryOf(fields))
		}
	}
	if f != nil && e.Body != nil {
		return f.with("Its body", excerpt(*e.Body))
	} else if f != nil {
		return f
	}
	switch {
	case c.Status == 0 && c.Answer == nil:
		return nil
	case e.Status == 0 && e.Failed:
		return notYet("%s did not get through", name)
	case e.Status == 0:
		return notYet("%s has not been answered", name).ambiguous()
	case c.Status != 0 && c.Status != e.Status:
		return notYet("expected %s to answer %d, and it answered %d", name, c.Status, e.Status)
	case c.Answer == nil:
		return nil
	}
	answer := &message{name: "the answer to " + name, header: e.Answer.Header}
	if e.Answer.Body != nil {
		answer.text = new(string(e.Answer.Body))
	}
	if f := c.Answer.compare(answer); f != nil {
		return f.with("The answer", excerpt(string(e.Answer.Body)))
	}
	return nil
}

func describeRequests(requests []browser.Request) (lines []string) {
	for _, q := range requests {
		fate := fmt.Sprint(q.Status)
		switch {
		case q.Status != 0:
		case q.Failed:
			fate = "failed"
		case q.Ended.IsZero():
			fate = "not answered yet"
		default:
			fate = "cancelled"
		}
		lines = append(lines, fmt.Sprintf("%s %s → %s", q.Method, tokens.Shorten(q.URL, 50), fate))
	}
	return lines
}

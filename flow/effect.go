package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"webagent/browser"
	"webagent/internal/text/yamlfile"
)

// effect is what an action must bring about. A recording stores the one that the action had.
type effect struct {
	Sends    []string `key:"sends" doc:"A request that the site must accept, such as POST /orders/:id/pay, or several."`
	URL      string   `key:"url" doc:"The address that it leads to, with :id for an id and * for any one segment."`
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
	var c check
	if e.Download != nil {
		c.Download = &downloadCheck{phrase: *e.Download}
	}
	if e.URL != "" {
		c.URL = &phrase{Words: e.URL}
	}
	if e.Appeared != nil {
		c.Appeared = []phrase{*e.Appeared}
	}
	err := retry(ctx, r.page, r.limitFor(s), func() error {
		var unsent *Failure
		for _, wanted := range e.Sends {
			// One that was turned down explains why another was never sent.
			if f := wasAccepted(wanted, r.page.Requests()); f != nil && (unsent == nil || f.refused) {
				unsent = f
			}
		}
		if unsent != nil {
			return unsent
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

// wasAccepted needs every such request to have been taken, since one address may serve a write and the read after it.
func wasAccepted(wanted string, requests []browser.Request) *Failure {
	method, path, _ := strings.Cut(wanted, " ")
	accepted, unsure := false, notYet("expected it to send %s", wanted)
	var others []string
	for _, q := range requests {
		sent, err := url.Parse(q.URL)
		switch {
		case err != nil || q.Earlier:
		case !strings.EqualFold(q.Method, method) || !samePath(strings.TrimSpace(path), cmp.Or(sent.EscapedPath(), "/"), true):
			if isWrite(q) {
				others = append(others, q.Method+" "+sent.Path)
			}
		case q.Failed && q.Status == 0:
			return notYet("%s did not get through", wanted).bySite()
		// A page may renew its login and send the same again.
		case q.Failed && q.Status == http.StatusUnauthorized:
			accepted, unsure = false, notYet("%s answered %d", wanted, q.Status).bySite()
		case q.Failed:
			return notYet("%s answered %d", wanted, q.Status).bySite()
		case q.Status != 0:
			accepted = true
		case q.Ended.IsZero():
			return notYet("%s has not been answered", wanted).bySite()
		default:
			unsure = notYet("%s was cancelled before it was answered", wanted).bySite()
		}
	}
	if accepted {
		return nil
	}
	return unsure.with("It sent", others[:min(len(others), listedNearest)])
}

func (f *Failure) bySite() *Failure {
	f.refused = true
	return f
}

package flow

import (
	"maps"
	"net/url"
	"strings"
	"sync"

	"webagent/browser"
)

// watcher follows one run of a flow for mutation testing. Its methods do nothing on nil.
type watcher struct {
	// The first group belongs to the flow's goroutine.
	mutants []mutant
	at      StepResult
	steps   int
	// before is a copy of counts from when the step began.
	before map[string]int
	// failure is what the flow's own steps ended with. A teardown's does not count.
	failure error

	mu sync.Mutex
	// counts says how many requests of each kind have been sent, and answers has the server's to each write.
	counts  map[string]int
	answers map[string][]browser.Answer
	// applied says that the mutant has changed something, and over that the flow's own steps have ended.
	applied, over bool
}

func newWatcher() *watcher {
	return &watcher{counts: map[string]int{}, answers: map[string][]browser.Answer{}}
}

// kindOf is the same for requests that differ only in ids and in their query.
func kindOf(r browser.Request) string {
	u, err := url.Parse(r.URL)
	if err != nil {
		return r.Method
	}
	return r.Method + " " + withoutIDs(u.EscapedPath(), func(string) bool { return false })
}

// tap lets the mutant, if there is one, answer the requests that it is about.
func (w *watcher) tap(m *mutant) *browser.Tap {
	before := func(r browser.Request) *browser.Answer {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.counts[kindOf(r)]++
		if m == nil || w.over {
			return nil
		}
		answer := m.answer(r, w.counts[kindOf(r)])
		w.applied = w.applied || answer != nil
		return answer
	}
	if m != nil {
		return &browser.Tap{Before: before}
	}
	return &browser.Tap{Before: before, After: func(r browser.Request, answer browser.Answer) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.answers[kindOf(r)] = append(w.answers[kindOf(r)], answer)
	}}
}

func (w *watcher) began(shown StepResult) {
	if w != nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.at, w.before, w.steps = shown, maps.Clone(w.counts), w.steps+count(!w.over)
	}
}

// claims reports whether a problem is only the mutant's word that it has changed something.
func (w *watcher) claims(p browser.Problem) bool {
	if w == nil || !strings.HasSuffix(p.Text, mutantSign) {
		return false
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.applied = w.applied || !w.over
	return true
}

func (w *watcher) ended(failure error) {
	if w != nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.failure, w.over = failure, true
	}
}

func (w *watcher) found(s step, m browser.Match) {
	if w != nil {
		w.add(mutantsOfTarget(s, m))
	}
}

func (w *watcher) checked(s step) {
	if w != nil {
		w.add(mutantsOfCheck(*s.Expect))
	}
}

func (w *watcher) acted(outcome browser.Outcome, page *browser.Page, own sites) {
	if w == nil {
		return
	}
	requests := page.Requests()
	w.mu.Lock()
	answers := maps.Clone(w.answers)
	w.mu.Unlock()
	w.add(mutantsOfRequests(requests, outcome.Writes, own, w.before, answers))
}

func (w *watcher) add(mutants []mutant) {
	for _, m := range mutants {
		m.At, m.Step, m.step = w.at.At, w.at.Step, w.steps
		if !w.over {
			w.mutants = append(w.mutants, m)
		}
	}
}

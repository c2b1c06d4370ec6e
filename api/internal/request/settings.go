package request

import (
	"cmp"
	"time"

	"webagent/agent"
	"webagent/browser"
)

// defaultMaxTime keeps a question that nobody answers from holding a worker for good.
const defaultMaxTime = agent.Duration(time.Hour)

// ForServer returns the run's options with the server's defaults and rules. The request must have been checked.
func (r Request) ForServer(allowPrivate bool, contextWindow int) agent.Options {
	o := r.Common().Options
	o.MaxTime, o.ContextWindow = cmp.Or(o.MaxTime, defaultMaxTime), cmp.Or(o.ContextWindow, contextWindow)
	o.RefusePrivate = o.RefusePrivate || !allowPrivate
	return o
}

// Page returns the page's settings, without its files.
func (r Request) Page(allowPrivate bool, contextWindow int) browser.PageOptions {
	page := r.ForServer(allowPrivate, contextWindow).PageOptions()
	page.RefuseAPI = allowPrivate
	// A later run of a session may have checks.
	page.Journal = page.Journal || (r.Task != nil && r.Task.SessionID != "")
	return page
}

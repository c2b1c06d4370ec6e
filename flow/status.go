package flow

import "webagent/browser"

// errorPages follows the pages that came with an error, from one check to the next.
type errorPages struct {
	// expected is the ID of the document whose status a check has named.
	expected string
	// passed is that of one which a loop has seen, and is waiting out.
	passed string
	// left is a page with a 5xx status that an action has left before any check saw it.
	left *browser.Document
}

// leave runs before each action.
func (e *errorPages) leave(d browser.Document) {
	if d.Status >= 500 && d.ID != e.expected && d.ID != e.passed && e.left == nil {
		e.left = &d
	}
}

// judge returns what speaks against any check on the page. status is the one that the check expects, or 0.
func (e *errorPages) judge(d browser.Document, status int, strict bool) *Failure {
	const advice = "if that is meant, expect it with {status: %d}"
	switch {
	case status != 0 && status == d.Status:
		e.expected, e.left = d.ID, nil
	case status != 0 && e.left != nil && status == e.left.Status:
		e.left = nil
	case status != 0 && d.Status == 0:
		return notYet("expected the status %d, and the page has none", status)
	case status != 0:
		return notYet("expected the status %d, and the page has %d", status, d.Status)
	case d.ID == e.expected:
	case d.ErrorPage && d.Status >= 400:
		return notYet("%s answered %d with no page, so this is the browser's own: "+advice, d.URL, d.Status, d.Status).ofStatus(d.Status)
	case d.ErrorPage:
		return notYet("%s did not load, so this is the browser's own error page", d.URL)
	case strict && d.Status >= 500:
		return notYet("%s answered %d: "+advice, d.URL, d.Status, d.Status).ofStatus(d.Status)
	case strict && e.left != nil:
		return fail("%s answered %d since the last check: "+advice, e.left.URL, e.left.Status, e.left.Status).ofStatus(e.left.Status)
	}
	return nil
}

func (f *Failure) ofStatus(status int) *Failure {
	f.status = status
	return f
}

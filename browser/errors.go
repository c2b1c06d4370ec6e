package browser

import (
	"cmp"
	"errors"
	"fmt"

	"webagent/browser/internal/devtools"
	"webagent/internal/safety/untrusted"
)

// ErrClosed means that the browser has closed or crashed. Nothing more can be done with its pages.
var ErrClosed = devtools.ErrClosed

// Cause says why an action failed.
type Cause string

// The causes of an ActionError.
const (
	Stale       Cause = "stale"       // The ref names nothing on the current page.
	Hidden      Cause = "hidden"      // The element cannot be seen.
	Covered     Cause = "covered"     // Something lies over the element, or a dialog is open.
	Disabled    Cause = "disabled"    // The element refuses input.
	Invalid     Cause = "invalid"     // The arguments do not suit the element or the page.
	Unreachable Cause = "unreachable" // The address could not be opened.
	TimedOut    Cause = "timed_out"   // What was waited for did not come.
	Refused     Cause = "refused"     // The user's limits forbid it.
	Frozen      Cause = "frozen"      // The tab froze or crashed, and was revived or replaced.
)

// ActionError is a failure that leaves the page usable. Its message is written for a model:
// it says what happened and what to try. Every other error from a Page is fatal or a context's.
type ActionError struct {
	Cause   Cause
	Message string

	// fact is Message without the advice that only a model can follow, if it has any.
	fact string
	// underlying is set for an address that the user's rules refused.
	underlying error
}

// ForPeople says what happened, without advice about tools and refs, and without the escapes that a prompt needs.
func (e *ActionError) ForPeople() string { return untrusted.Plain(cmp.Or(e.fact, e.Message)) }

// Unwrap returns why an address was refused, or nil.
func (e *ActionError) Unwrap() error { return e.underlying }

// advise adds what a model should do next.
func (e *ActionError) advise(advice string) *ActionError {
	e.fact, e.Message = e.Message, e.Message+" "+advice
	return e
}

func (e *ActionError) Error() string { return e.Message }

// refuse escapes its message, which usually quotes the page.
func refuse(cause Cause, format string, args ...any) *ActionError {
	return &ActionError{Cause: cause, Message: untrusted.Escape(fmt.Sprintf(format, args...))}
}

func hasCause(err error, cause Cause) bool {
	failure, ok := errors.AsType[*ActionError](err)
	return ok && failure.Cause == cause
}

// These end a call early. They are dealt with inside the package.
var (
	errGone     = errors.New("the document went away")
	errDialog   = errors.New("a dialog opened")
	errNoAnswer = errors.New("the page does not answer")
)

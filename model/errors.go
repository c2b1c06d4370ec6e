package model

import (
	"fmt"
	"strings"
	"time"

	"webagent/internal/safety/untrusted"
	"webagent/internal/text/tokens"
)

// Cause says what can be done about an Error.
type Cause string

// The causes of an Error.
const (
	// Transient may pass: a rate limit, a server error, a stall or a broken stream.
	Transient Cause = "transient"
	// TooLong means that the reply ran into the output limit. Asking for a shorter one may help.
	TooLong Cause = "too_long"
	// Overflow means that the request does not fit the model's context.
	Overflow Cause = "overflow"
	// Rejected will not pass until a setting changes: a wrong key, model or address.
	Rejected Cause = "rejected"
	// Refused means that the model has declined, in the way that its API has for that.
	Refused Cause = "refused"
	// Filtered means that the server's content filter has blocked the request or the reply.
	Filtered Cause = "filtered"
)

// Error is a failed request. Its message says how to fix it, where that is known.
type Error struct {
	Cause   Cause
	Message string
	// RetryAfter is the pause that the server asked for, if it did.
	RetryAfter time.Duration

	status int
	// said is the server's own words, and parameter is the setting that it blames.
	said, parameter string
	unreached       bool
}

func (e *Error) Error() string { return e.Message }

// IsOutage reports whether the server is down or overloaded, so that the same request may get through later.
func (e *Error) IsOutage() bool { return e.Cause == Transient || e.unreached }

func transient(format string, args ...any) *Error {
	return &Error{Cause: Transient, Message: fmt.Sprintf(format, args...)}
}

func filtered(what, said string) *Error {
	return &Error{Cause: Filtered, Message: "the model server's content filter blocked " + what + inBrackets(said) + ": the task or a page has set it off, so reword the task, or change the filter"}
}

func oneLine(text string) string { return strings.Join(strings.Fields(untrusted.Printable(text)), " ") }

func (e *Error) brief() string { return strings.TrimSuffix(tokens.Shorten(e.said, 80), ".") }

func inBrackets(said string) string {
	if brief := (&Error{said: oneLine(said)}).brief(); brief != "" {
		return " (" + brief + ")"
	}
	return ""
}

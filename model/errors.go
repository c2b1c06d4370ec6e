package model

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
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
)

// Error is a failed request. Its message says how to fix it, where that is known.
type Error struct {
	Cause   Cause
	Message string
	// RetryAfter is the pause that the server asked for, if it did.
	RetryAfter time.Duration

	status int
	said   string // The server's own words.
}

func (e *Error) Error() string { return e.Message }

func transient(format string, args ...any) *Error {
	return &Error{Cause: Transient, Message: fmt.Sprintf(format, args...)}
}

var (
	saysOverflow = regexp.MustCompile(`(?i)context_length_exceeded|maximum context length|prompt is too long|exceeds the (available )?context (size|window)|input token count.*exceeds|context size has been exceeded`)
	saysNoModel  = regexp.MustCompile(`(?i)model_not_found|\bmodel\b.{0,100}(not found|does not exist|not exist)|(invalid|unknown|not a valid|no such) model`)
	saysBadKey   = regexp.MustCompile(`(?i)invalid_api_key|api.key.{0,20}(not valid|invalid|expired)`)
)

// serverWords digs the message out of an error body, which servers shape in many ways.
func serverWords(body []byte) string {
	var value any
	if json.Unmarshal(body, &value) != nil {
		return string(body)
	}
	for {
		switch v := value.(type) {
		case string:
			return v
		case []any:
			if len(v) > 0 {
				value = v[0]
				continue
			}
		case map[string]any:
			value = nil
			if v["message"] != nil {
				value = v["message"]
			} else if v["error"] != nil {
				value = v["error"]
			} else {
				value = v["detail"]
			}
			continue
		}
		return string(body)
	}
}

func (c *Client) failure(status int, body []byte) *Error {
	said := strings.Join(strings.Fields(untrusted.Printable(serverWords(body))), " ")
	if key := c.config.APIKey; len(key) >= 8 {
		said = strings.ReplaceAll(said, key, "…")
	}
	if strings.HasPrefix(said, "<") || said == "" {
		said = http.StatusText(status) // A proxy's page of HTML says no more.
	}
	e := &Error{Cause: Rejected, status: status, said: said}
	said = strings.TrimSuffix(tokens.Shorten(said, 80), ".")
	switch {
	case status == http.StatusUnauthorized && c.config.APIKey == "":
		e.Message = fmt.Sprintf("the model server at %s wants a key: set OPENAI_API_KEY", c.host)
	case status == http.StatusUnauthorized || saysBadKey.Match(body):
		e.Message = fmt.Sprintf("the model server at %s refused the key (%s): check OPENAI_API_KEY", c.host, said)
	case saysOverflow.Match(body) || status == http.StatusRequestEntityTooLarge:
		e.Cause, e.Message = Overflow, fmt.Sprintf("the request is too long for the model (%s): set --context-window to the model's size", said)
	case status < 500 && saysNoModel.Match(body):
		e.Message = fmt.Sprintf("the model server has no model %q (%s): check --model or WEBAGENT_MODEL", c.config.Model, said)
	case status == http.StatusPaymentRequired || strings.Contains(string(body), "insufficient_quota"):
		e.Message = fmt.Sprintf("the account behind OPENAI_API_KEY is out of credit (%s)", said)
	case status == http.StatusForbidden:
		e.Message = fmt.Sprintf("the model server at %s denied access (%s): check OPENAI_API_KEY and the model's name", c.host, said)
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		e.Message = fmt.Sprintf("%s has no such API (%s): check --base-url or OPENAI_BASE_URL, which usually ends in /v1", c.host, said)
	case status >= 500 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status == http.StatusConflict:
		e.Cause, e.Message = Transient, fmt.Sprintf("the model server answered %d (%s)", status, said)
	default:
		e.Message = fmt.Sprintf("the model server refused the request with %d (%s)", status, said)
	}
	return e
}

func (c *Client) responseFailure(response *http.Response) *Error {
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	e := c.failure(response.StatusCode, body)
	e.RetryAfter = retryAfter(response.Header, time.Now())
	return e
}

func retryAfter(header http.Header, now time.Time) time.Duration {
	const longest = float64(24 * time.Hour)
	for _, field := range []struct {
		name string
		unit time.Duration
	}{{"Retry-After-Ms", time.Millisecond}, {"Retry-After", time.Second}} {
		if amount, err := strconv.ParseFloat(header.Get(field.name), 64); err == nil && amount >= 0 {
			return max(time.Millisecond, time.Duration(min(amount*float64(field.unit), longest)))
		}
	}
	if when, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(time.Millisecond, when.Sub(now))
	}
	return 0
}

package routes

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"regexp"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"

	"webagent/api/internal/request"
	"webagent/api/internal/store"
	"webagent/internal/text/tokens"
)

const (
	maxProblems    = 20
	retryAfter     = "5"
	databaseFailed = "the database failed: try again, with the same Idempotency-Key if this was a submission"
)

// problem gives an error of the store or of a request its status.
func problem(err error) error {
	fault, faulty := errors.AsType[*request.Fault](err)
	conflict, conflicts := errors.AsType[store.Conflict](err)
	over, isOver := errors.AsType[*store.OverLimit](err)
	_, ready := errors.AsType[huma.StatusError](err)
	later := http.Header{"Retry-After": {retryAfter}}
	switch {
	case err == nil || ready:
		return err
	case faulty:
		return invalid("body."+fault.Field, fault.Message)
	case conflicts:
		return huma.Error409Conflict(string(conflict))
	case errors.Is(err, store.ErrKeyReused):
		return invalid("header.Idempotency-Key", err.Error())
	case errors.Is(err, store.ErrNotFound):
		return huma.Error404NotFound("nothing has this id: it may have been deleted")
	case errors.Is(err, store.ErrTooLarge):
		return huma.NewError(http.StatusRequestEntityTooLarge, err.Error())
	case isOver:
		return huma.ErrorWithHeaders(huma.Error429TooManyRequests(over.Why), http.Header{"Retry-After": {fmt.Sprint(math.Ceil(over.RetryAfter.Seconds()))}})
	case errors.Is(err, store.ErrNoSpace):
		return huma.ErrorWithHeaders(huma.Error503ServiceUnavailable(store.ErrNoSpace.Error()), later)
	case errors.Is(err, context.Canceled):
		return huma.NewError(http.StatusRequestTimeout, "the client went away")
	}
	return huma.ErrorWithHeaders(huma.Error503ServiceUnavailable(databaseFailed, err), later)
}

func invalid(location, message string) error {
	return huma.Error422UnprocessableEntity("", &huma.ErrorDetail{Location: location, Message: message})
}

// cleanProblem takes out of a problem what huma would echo, since a request holds secrets, and what is only for the log.
func (s *service) cleanProblem(ctx huma.Context, _ string, body any) (any, error) {
	p, ok := body.(*huma.ErrorModel)
	if !ok {
		return body, nil
	}
	if p.Status >= http.StatusInternalServerError {
		for _, detail := range p.Errors {
			_ = humagin.Unwrap(ctx).Error(detail)
		}
		p.Errors = nil
	}
	if p.Status == http.StatusRequestEntityTooLarge && strings.Contains(p.Detail, "limit=") {
		p.Detail = "the body is over the limit of 2 MiB: send large files to /v1/uploads"
	}
	var faults []string
	p.Errors = p.Errors[:min(len(p.Errors), maxProblems)]
	for _, detail := range p.Errors {
		if field := goField.FindStringSubmatch(detail.Message); field != nil {
			detail.Location = "body." + field[1]
		}
		detail.Value, detail.Location, detail.Message = nil, tokens.Shorten(detail.Location, 50), plainly(detail.Message)
		faults = append(faults, strings.TrimPrefix(strings.TrimPrefix(detail.Location, "body.")+": "+detail.Message, ": "))
	}
	if faults != nil {
		p.Detail = strings.Join(faults, "; ")
	}
	return p, nil
}

var goField = regexp.MustCompile(`^json: .* Go struct field \S*\.(\w+) of type`)

// plainly rewords the validator's messages that say too little, or too much of the input.
func plainly(message string) string {
	switch {
	case message == "unexpected property":
		return "there is no such field: /openapi.json lists them"
	case message == "expected length >= 1":
		return "it is empty: fill it in"
	case strings.HasPrefix(message, "invalid character"), strings.HasPrefix(message, "unexpected end of JSON"):
		return "this is not JSON: check its quotes, commas and brackets"
	case strings.HasPrefix(message, "json: cannot unmarshal number"):
		return "a number is too large, or is a whole one written with a point or an exponent"
	case strings.HasPrefix(message, "invalid date/time"):
		return "write a time as in 2026-01-31T00:00:00Z, and a day as in 2026-01-31"
	case strings.HasPrefix(message, "expected value to match exactly one schema"):
		return "this is not a value of the right kind: a time is seconds or a text such as 30s, and a check is a text or an object"
	}
	return tokens.Shorten(message, 300)
}

// refuse answers with a problem, outside huma's routes.
func refuse(c *gin.Context, status int, detail string) {
	text, _ := json.Marshal(huma.NewError(status, detail))
	c.Data(status, "application/problem+json", append(text, '\n'))
	c.Abort()
}

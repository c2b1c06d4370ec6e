package model

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// This file tells from a server's answer what has gone wrong. Servers have no codes in common, so their words have to do.

const maxErrorBytes = 64 << 10

var (
	saysOverflow = regexp.MustCompile(`(?i)context_length_exceeded|prompt_too_long|maximum context length|prompt is too long|exceeds the (available )?context (size|window)|input token count.*exceeds|context size has been exceeded`)
	saysNoModel  = regexp.MustCompile(`(?i)model_not_found|\bmodels?\b.{0,100}(not found|does not exist|not exist)|(invalid|unknown|not a valid|no such) model|not_found_error.{0,20}model: |no endpoints found for`)
	saysBadKey   = regexp.MustCompile(`(?i)invalid_api_key|api.key.{0,20}(not valid|invalid|expired)|pass a valid API key|no_db_connection|No connected db`) // The last two are LiteLLM's.
	saysNoCredit = regexp.MustCompile(`(?i)insufficient_quota|billing_error|credit balance is too low|reached your (specified )?(\w+ )?API usage limits|spend_limit_reached|` +
		`key limit exceeded|budget_exceeded|budget has been exceeded`)
	// Gemini's limit is 0 for a model that the free plan lacks.
	saysDaySpent     = regexp.MustCompile(`PerDay|-per-day|limit: 0,`)
	saysRegion       = regexp.MustCompile(`(?i)unsupported_country_region|region_not_supported|location is not supported|not available in your (region|country)|incorrect.(regional.)?hostname`)
	saysFiltered     = regexp.MustCompile(`(?i)"content_filter"|ResponsibleAIPolicyViolation|content_policy_violation|ContentPolicyViolationError|flagged_input|"invalid_prompt".*flagged|flagged.*"invalid_prompt"|content filtering policy`)
	saysNoDeployment = regexp.MustCompile(`DeploymentNotFound`)
	saysRetryDelay   = regexp.MustCompile(`retryDelay\\*"\s*:\s*\\*"([\d.]+)s`)
)

// serverWords digs the message out of an error body, which servers shape in many ways. A gateway may quote another server's body.
func serverWords(body string) string {
	if !gjson.Valid(body) {
		return body
	}
	value := gjson.Parse(body)
	if value.Type == gjson.String {
		return serverWords(value.Str)
	}
	for _, path := range []string{"0", "metadata.raw", "message", "error", "detail"} {
		if inner := value.Get(path); inner.String() != "" {
			return serverWords(inner.Raw)
		}
	}
	return body
}

// mask hides the key, and what the user has put in headers and in the address.
func (c *Client) mask(text string) string {
	const shortest = 4 // Less would be found by chance.
	password, _ := c.at.User.Password()
	secrets := []string{password}
	if len(c.config.APIKey) >= 2*shortest { // A local server's key is often a word, such as "none".
		secrets = append(secrets, c.config.APIKey)
	}
	query := c.at.Query()
	query.Del("api-version")
	for _, values := range slices.Concat(slices.Collect(maps.Values(c.config.header())), slices.Collect(maps.Values(query))) {
		for _, value := range values {
			_, credentials, _ := strings.Cut(value, " ") // As after Bearer.
			secrets = append(secrets, value, credentials)
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	for _, secret := range secrets {
		if len(secret) >= shortest {
			text = strings.ReplaceAll(text, secret, "…")
		}
	}
	return text
}

func (c *Client) addressSetting() string {
	if c.config.API == Anthropic {
		return "--base-url or ANTHROPIC_BASE_URL"
	}
	return "--base-url or OPENAI_BASE_URL"
}

func (c *Client) failure(status int, body []byte) *Error {
	e := &Error{Cause: Rejected, status: status, said: oneLine(c.mask(serverWords(string(body)))), parameter: gjson.GetBytes(body, "error.param").Str}
	if strings.HasPrefix(e.said, "<") || e.said == "" {
		e.said = http.StatusText(status) // A proxy's page of HTML says no more.
	}
	said, host, key := e.brief(), c.at.Host, c.config.keyVariable
	if c.config.Header != nil {
		key += " or --model-header"
	}
	switch {
	case status < 500 && saysRegion.Match(body):
		e.Message = fmt.Sprintf("the model server at %s does not serve this region (%s): set %s to a server that does", host, said, c.addressSetting())
	case status == http.StatusUnauthorized && c.config.APIKey == "":
		e.Message = fmt.Sprintf("the model server at %s wants a key: set %s", host, key)
	case status == http.StatusUnauthorized && c.at.speaksAzure():
		e.Message = fmt.Sprintf("the model server at %s refused the key (%s): check %s, and that %s names the key's own resource and region", host, said, key, c.addressSetting())
	case status == http.StatusUnauthorized || saysBadKey.Match(body):
		e.Message = fmt.Sprintf("the model server at %s refused the key (%s): check %s", host, said, key)
	case saysOverflow.Match(body) || status == http.StatusRequestEntityTooLarge:
		e.Cause, e.Message = Overflow, fmt.Sprintf("the request is too long for the model (%s): set --context-window to the model's size", said)
	case saysFiltered.Match(body):
		return filtered("the request", said)
	case saysNoDeployment.Match(body) && c.at.deployment() != "":
		e.Message = fmt.Sprintf("%s has no deployment %q: correct its name in %s", host, c.at.deployment(), c.addressSetting())
	case saysNoDeployment.Match(body):
		e.Message = fmt.Sprintf("%s has no deployment %q: set --model or WEBAGENT_MODEL to the deployment's name, which may differ from the model's", host, c.config.Model)
	case status < 500 && saysNoModel.Match(body):
		e.Message = fmt.Sprintf("the model server has no model %q (%s): check --model or WEBAGENT_MODEL", c.config.Model, said)
	case status == http.StatusPaymentRequired || saysNoCredit.Match(body):
		e.Message = fmt.Sprintf("the account behind %s is out of credit (%s): add some, raise its limit, or use another key", c.config.keyVariable, said)
	case status == http.StatusTooManyRequests && saysDaySpent.Match(body):
		e.Message = fmt.Sprintf("the account behind %s has no quota left today for %s (%s): raise it, or set --model to another", c.config.keyVariable, c.config.Model, said)
	case status < 500 && strings.Contains(e.said, "anthropic-workspace-id"):
		e.Message = fmt.Sprintf("the key needs a workspace (%s): add --model-header 'anthropic-workspace-id: ID'", said)
	case status == http.StatusForbidden:
		e.Message = fmt.Sprintf("the model server at %s denied access (%s): check %s and the model's name", host, said, key)
	case status == http.StatusNotFound && c.at.speaksAzure():
		e.Message = fmt.Sprintf("%s has no such API (%s): end %s in /openai/v1, or in /openai/deployments/NAME?api-version=%s", host, said, c.addressSetting(), azureVersion)
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		e.Message = fmt.Sprintf("%s has no such API (%s): check %s, which usually ends in /v1", host, said, c.addressSetting())
	case status >= 500 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status == http.StatusConflict:
		e.Cause, e.Message = Transient, fmt.Sprintf("the model server answered %d (%s)", status, said)
	default:
		e.Message = fmt.Sprintf("the model server refused the request with %d (%s)", status, said)
	}
	if delay := saysRetryDelay.FindSubmatch(body); delay != nil {
		e.RetryAfter = retryAfter(http.Header{"Retry-After": {string(delay[1])}}, time.Now())
	}
	return e
}

func (c *Client) responseFailure(response *http.Response) *Error {
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes))
	e := c.failure(response.StatusCode, body)
	e.RetryAfter = cmp.Or(retryAfter(response.Header, time.Now()), e.RetryAfter)
	return e
}

// streamFailure is for an error that comes after a status of 200, and so has its own in its body, if anywhere.
func (c *Client) streamFailure(body []byte) *Error {
	body = body[:min(len(body), maxErrorBytes)]
	status := int(gjson.GetBytes(body, "error.code").Int())
	if status < 400 || status > 599 {
		byType := map[string]int{"invalid_request_error": 400, "authentication_error": 401, "permission_error": 403, "not_found_error": 404, "rate_limit_error": 429}
		status = cmp.Or(byType[gjson.GetBytes(body, "error.type").Str], http.StatusInternalServerError)
	}
	return c.failure(status, body)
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

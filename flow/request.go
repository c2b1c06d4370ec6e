package flow

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"webagent/browser"
	"webagent/internal/safety/secrets"
	"webagent/internal/text/tokens"
)

// call carries out a request step. A GET is tried again as a check is. Anything else is sent once.
func (r *run) call(ctx context.Context, s step) (summary string, err error) {
	q := *s.Request
	address, err := resolveAddress(r.base, q.URL)
	if err != nil {
		return "", fail("%v", err)
	}
	call := q.callTo(address)
	name, limit := call.Method+" "+withoutQuery(address), r.limitFor(s)
	if call.Method != http.MethodGet {
		limit = 0
	}
	err = retry(ctx, r.page, limit, func() error {
		answer, err := r.page.Send(ctx, call)
		if err != nil {
			return fromBrowser(err, browser.Unreachable)
		}
		name := name
		if answer.RedirectedTo != "" {
			name += ", redirected to " + withoutQuery(answer.RedirectedTo) + ","
			if call.Method != http.MethodGet && q.Form == nil {
				r.warn(s, name+" may have done nothing: check that the flow is logged in, and that the address is right")
			}
		}
		summary = fmt.Sprintf("%s answered %d.", name, answer.Status)
		said, f := q.judge(name, answer, r.vars)
		if f != nil {
			return f.with("The answer", excerpt(string(answer.Body)))
		}
		summary += said
		return nil
	})
	return summary, err
}

func (q request) callTo(address string) browser.Call {
	call := browser.Call{Method: q.method(), URL: address, Header: http.Header{}}
	switch {
	case q.JSON != nil:
		call.Body = q.JSON.Text()
		call.Header.Set("Content-Type", "application/json")
	case q.Form != nil:
		call.Body = formBody(q.Form)
		call.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	case q.Body != nil:
		call.Body = *q.Body
		call.Header.Set("Content-Type", "text/plain; charset=utf-8")
	}
	for name, value := range q.Headers {
		call.Header.Set(name, value)
	}
	return call
}

// formBody leaves references to secrets as they are, for the browser to fill in.
func formBody(fields map[string]string) string {
	values, references := url.Values{}, []string{}
	for name, value := range fields {
		values.Set(name, value)
		for _, reference := range secrets.Reference.FindAllString(value, -1) {
			references = append(references, url.QueryEscape(reference), reference)
		}
	}
	return strings.NewReplacer(references...).Replace(values.Encode())
}

// judge sets the variables of into, once all is as it should be, and says what they are.
func (q request) judge(name string, answer browser.Answer, vars variables) (said string, _ *Failure) {
	if (q.Status == nil && answer.Status/100 != 2) || (q.Status != nil && !slices.Contains(q.Status, answer.Status)) {
		wanted := cmp.Or(strings.ReplaceAll(strings.Trim(fmt.Sprint(q.Status), "[]"), " ", " or "), "200 to 299")
		return "", notYet("expected %s to answer %s, and it answered %d", name, wanted, answer.Status)
	}
	body := &message{name: "the answer", header: answer.Header, text: new(string(answer.Body))}
	if q.Answer != nil {
		if f := q.Answer.compare(body); f != nil {
			return "", f
		}
	}
	found := variables{}
	for _, variable := range slices.Sorted(maps.Keys(q.Into)) {
		value, there, f := body.at(q.Into[variable])
		switch {
		case f != nil:
			return "", f
		case !there || value == nil:
			return "", notYet("the answer has nothing at %s to put in %s", q.Into[variable], variable)
		case secrets.Reference.MatchString(textOf(value)):
			return "", fail("the answer holds a secret at %s, which a variable cannot keep", q.Into[variable])
		}
		found.set(variable, textOf(value))
		said += fmt.Sprintf(" %s is %q.", variable, tokens.Shorten(textOf(value), 30))
	}
	maps.Copy(vars, found)
	return said, nil
}

func excerpt(body string) []string {
	if start := fold(strings.ToValidUTF8(body[:min(len(body), 2000)], "")); start != "" {
		return []string{tokens.Shorten(start, 100)}
	}
	return nil
}

package flow

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"webagent/browser"
	"webagent/internal/text/yamlfile"
)

// The steps that set a test up, and are no action of a person's.

type request struct {
	URL     string            `key:"url,required,short" doc:"The address, which may be relative to the flow's url."`
	Method  string            `key:"method" doc:"Default: GET, or POST if there is a body."`
	Headers map[string]string `key:"headers" doc:"Headers to send."`
	JSON    *yamlfile.JSON    `key:"json" doc:"A body to send as JSON."`
	Form    map[string]string `key:"form" doc:"A body to send as a form."`
	Body    *string           `key:"body" doc:"A body to send as it is."`
	Status  []int             `key:"status" doc:"The status that must come back, or a list of them. Default: 200 to 299."`
	Answer  *answerCheck      `key:"answer" doc:"What the answer must hold."`
	Into    map[string]string `key:"into" doc:"Variables, each with the JSON Pointer of its value in the answer, as in {order: /id}."`
}

func (r request) Validate() error {
	if count(r.JSON != nil, r.Form != nil, r.Body != nil) > 1 {
		return errors.New("a request has one body: give only one of json, form and body")
	} else if r.Status != nil && len(r.Status) == 0 {
		return errors.New("the list under status is empty: name one, or leave it out")
	}
	faults := []error{checkMethod(r.Method), checkHeaders(r.Headers), checkStatus(r.Status...)}
	for _, name := range slices.Sorted(maps.Keys(r.Into)) {
		faults = append(faults, checkName(name), checkPointer(r.Into[name]))
	}
	return cmp.Or(faults...)
}

func (r request) method() string {
	if r.Method == "" && count(r.JSON != nil, r.Form != nil, r.Body != nil) > 0 {
		return http.MethodPost
	}
	return strings.ToUpper(cmp.Or(r.Method, http.MethodGet))
}

var methods = strings.Fields("GET POST PUT PATCH DELETE HEAD OPTIONS")

func checkMethod(method string) error {
	if method != "" && referenced(method) == nil && !slices.Contains(methods, strings.ToUpper(method)) {
		return fmt.Errorf("%q is not a method: give one of %s", method, strings.Join(methods, ", "))
	}
	return nil
}

func checkHeaders(headers map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(headers[name]) {
			return fmt.Errorf("the header %q holds characters that HTTP does not allow, such as a line break", name)
		}
	}
	return nil
}

func checkStatus(statuses ...int) error {
	if slices.ContainsFunc(statuses, func(status int) bool { return status != 0 && (status < 100 || status > 599) }) {
		return errors.New("status is an HTTP status, such as 404")
	}
	return nil
}

// route picks out requests.
type route struct {
	URL    phrase `key:"url,required,short" doc:"A path or an address. * stands for one segment, :id for an id, and ** at the end for the rest."`
	Method string `key:"method" doc:"Default: any."`
}

var routeShape = regexp.MustCompile(`^(/|https?://|\$\{)`)

func (r route) Validate() error {
	if r.URL.Words != "" && !routeShape.MatchString(r.URL.Words) {
		return fmt.Errorf("%s is no path or address: begin it with / or http, or write {contains: …} or {pattern: …}", r.URL)
	}
	if path := withoutQuery(r.URL.Words); strings.Contains(strings.ReplaceAll(strings.TrimSuffix(path, "/**")+"/", "/*/", "//"), "*") && !strings.Contains(path, "/*/*") {
		return errors.New("* stands for a whole segment, and ** for the rest of a path: for anything else, write {pattern: …}")
	}
	return checkMethod(r.Method)
}

type stub struct {
	route
	Status  int               `key:"status" doc:"Default: 200."`
	Headers map[string]string `key:"headers" doc:"Headers of the answer."`
	JSON    *yamlfile.JSON    `key:"json" doc:"A body to answer with, as JSON."`
	Body    *string           `key:"body" doc:"A body to answer with, as it is."`
	File    string            `key:"file" doc:"A file to answer with, relative to this one."`
	Delay   time.Duration     `key:"delay" doc:"How long the answer takes. With nothing else, the server's own answer is delayed."`
	Abort   bool              `key:"abort" doc:"Fail the request, as if the connection had broken."`
	Times   *int              `key:"times" doc:"Answer only this many requests."`

	content []byte // File's.
}

func (s stub) answers() bool {
	return s.Status != 0 || s.Headers != nil || s.JSON != nil || s.Body != nil || s.File != ""
}

func (s stub) Validate() error {
	switch {
	case count(s.JSON != nil, s.Body != nil, s.File != "") > 1:
		return errors.New("a stub has one body: give only one of json, body and file")
	case s.Times != nil && *s.Times < 1:
		return errors.New("a stub answers at least once: to check that nothing is sent, use expect with request and times: 0")
	case s.Abort && s.answers():
		return errors.New("an aborted request has no answer: remove abort, or the status, headers and body")
	case !s.Abort && !s.answers() && s.Delay == 0:
		return errors.New("this stub changes nothing: give it status, json, body, file, delay or abort")
	case s.Status != 0 && s.Status < 200:
		return errors.New("a stub's status is between 200 and 599")
	}
	return cmp.Or(s.route.Validate(), checkStatus(s.Status), checkHeaders(s.Headers))
}

type cookie struct {
	Name     string  `key:"name,required" doc:"The cookie's name, as in {name: theme, value: dark}."`
	Value    *string `key:"value" doc:"Its value."`
	Remove   bool    `key:"remove" doc:"Remove it, in place of a value."`
	Domain   string  `key:"domain" doc:"A domain that gets it, with its subdomains. Default: the page's host alone."`
	Path     string  `key:"path" doc:"Default: /, in place of the cookies of that name on every path."`
	HTTPOnly bool    `key:"http_only" doc:"Hide it from the page's scripts."`
	Secure   bool    `key:"secure" doc:"Send it over HTTPS only."`
	SameSite string  `key:"same_site" enum:"strict lax none" doc:"Whether requests from other sites carry it."`
}

func (c cookie) Validate() error {
	if c.Remove == (c.Value != nil) {
		return errors.New("a cookie takes either value, or remove: true")
	}
	return nil
}

type storageItem struct {
	Value  *string `key:"value,short" doc:"Its value."`
	Remove bool    `key:"remove" doc:"Remove it, in place of a value."`
}

func (i storageItem) Validate() error {
	if i.Remove == (i.Value != nil) {
		return errors.New("an item takes either a value, or {remove: true}")
	}
	return nil
}

func (storageItem) Advice(string) string { return "to store JSON, put it in quotes" }

type clock struct {
	Time    string        `key:"at,short" doc:"The time to set, such as 2031-06-01T12:00:00Z. Without a zone, it is the browser's."`
	Frozen  bool          `key:"frozen" doc:"With at: the time stands still."`
	Advance time.Duration `key:"advance" doc:"Move the time on by so much, and run the timers that fall due."`
}

func (c clock) Validate() error {
	if (c.Time == "") == (c.Advance == 0) || (c.Frozen && c.Time == "") {
		return errors.New("clock takes either a time, as in {at: 2031-06-01 12:00, frozen: true}, or advance, as in {advance: 10m}")
	}
	if c.Time == "" || referenced(c.Time) != nil {
		return nil
	}
	_, err := c.moment(time.UTC)
	return err
}

func (c clock) moment(zone *time.Location) (time.Time, error) {
	written := strings.ToUpper(strings.Replace(strings.TrimSpace(c.Time), " ", "T", 1))
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if at, err := time.ParseInLocation(layout, written, zone); err == nil {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a time: write one such as 2031-06-01, 2031-06-01 12:00 or 2031-06-01T12:00:00Z", c.Time)
}

var stores = map[string]browser.Store{"cookies": browser.Cookies, "local_storage": browser.LocalStorage, "session_storage": browser.SessionStorage}

// Package testapi is a client of the HTTP service, for tests.
package testapi

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"mime/multipart"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"webagent/flow"
	"webagent/loop"
)

// JSON is a request's body.
type JSON = map[string]any

type (
	// Run is what tests read of a run.
	Run struct {
		loop.Result
		Task, URL, Lock, Webhook string
		SessionID                string    `json:"session_id"`
		StartedAt                time.Time `json:"started_at"`
		EndedAt                  time.Time `json:"ended_at"`
		Pending                  *loop.Pending
		Attempts                 int
		Restored                 bool
		Warnings                 []string
		Flow                     *flow.Result
	}
	// Event is one of its events.
	Event struct {
		loop.Event
		Status loop.Status
	}
	// Stored is a session or a file.
	Stored struct{ ID, Name string }
)

// Client fails its test when a request does not go as expected.
type Client struct {
	T          testing.TB
	URL, Token string
}

var web = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

// Reply is a response that has been read.
type Reply struct {
	Status int
	Header http.Header
	Body   string
}

func (c Client) open(route string, body any, headers []string) (*http.Response, error) {
	text, isText := body.(string)
	if !isText && body != nil {
		encoded, _ := json.Marshal(body)
		text = string(encoded)
	}
	method, path, _ := strings.Cut(route, " ")
	r, err := http.NewRequestWithContext(c.T.Context(), method, c.URL+path, strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	if c.Token != "" {
		r.Header.Set("Authorization", "Bearer "+c.Token)
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Set(name, value)
	}
	r.Host = r.Header.Get("Host")
	return web.Do(r)
}

// Try sends a request to a route such as "GET /v1/runs". body is nil, a text, or a value to send as JSON.
func (c Client) Try(route string, body any, headers ...string) (Reply, error) {
	response, err := c.open(route, body, headers)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return Reply{response.StatusCode, response.Header, string(text)}, err
}

// Expect is Try for a reply that must have the given status.
func (c Client) Expect(status int, route string, body any, headers ...string) Reply {
	c.T.Helper()
	reply, err := c.Try(route, body, headers...)
	if err != nil || reply.Status != status {
		c.T.Fatalf("%s: got %d %.600s (%v), want %d", route, reply.Status, reply.Body, err, status)
	}
	return reply
}

// Decode reads a reply's JSON.
func Decode[T any](t testing.TB, reply Reply) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(reply.Body), &value); err != nil {
		t.Fatalf("%v in %.600s", err, reply.Body)
	}
	return value
}

// Submit sends a task or a flow, and returns its run's id.
func (c Client) Submit(fields JSON) string {
	c.T.Helper()
	route := "POST /v1/runs"
	if fields["flow"] != nil {
		route = "POST /v1/flows"
	}
	return Decode[Run](c.T, c.Expect(http.StatusCreated, route, fields)).ID
}

// Ends waits for a run to end with the given status.
func (c Client) Ends(id string, status loop.Status) Run {
	c.T.Helper()
	run := Decode[Run](c.T, c.Expect(http.StatusOK, "GET /v1/runs/"+id+"?wait=240", nil))
	if run.Status != status {
		c.T.Fatalf("the run is %s (%s), want %s", run.Status, run.Reason, status)
	}
	return run
}

// Session makes one, and returns its id.
func (c Client) Session() string {
	c.T.Helper()
	return Decode[Stored](c.T, c.Expect(http.StatusCreated, "POST /v1/sessions", JSON{})).ID
}

// Upload sends a file.
func (c Client) Upload(status int, name, content string) Stored {
	c.T.Helper()
	reply := c.TryUpload(name, content)
	if reply.Status != status {
		c.T.Fatalf("the upload got %d, want %d: %s", reply.Status, status, reply.Body)
	}
	return Decode[Stored](c.T, Reply{Body: map[bool]string{true: reply.Body, false: "{}"}[status < http.StatusBadRequest]})
}

// TryUpload is Upload for any status. A server that hangs up early counts as 503.
func (c Client) TryUpload(name, content string) Reply {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, _ := form.CreateFormFile("file", name)
	_, _ = io.WriteString(part, content)
	_ = form.Close()
	reply, err := c.Try("POST /v1/uploads", body.String(), "Content-Type: "+form.FormDataContentType())
	if err != nil {
		return Reply{Status: http.StatusServiceUnavailable, Body: err.Error()}
	}
	return reply
}

// Events follows a run's events after an id, with theirs.
func (c Client) Events(id string, after int) iter.Seq2[int, Event] {
	return func(yield func(int, Event) bool) {
		c.T.Helper()
		response, err := c.open("GET /v1/runs/"+id+"/events", nil, []string{fmt.Sprint("Last-Event-ID: ", after)})
		if err != nil {
			c.T.Fatal(err)
		}
		defer response.Body.Close()
		lines := bufio.NewScanner(response.Body)
		for lines.Buffer(nil, 1<<22); lines.Scan(); {
			if number, ok := strings.CutPrefix(lines.Text(), "id: "); ok {
				after, _ = strconv.Atoi(number)
			} else if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok && !yield(after, Decode[Event](c.T, Reply{Body: data})) {
				return
			}
		}
	}
}

// Until waits for a run's first event of a kind.
func (c Client) Until(id string, kind loop.EventKind) (found Event) {
	c.T.Helper()
	for _, found = range c.Events(id, 0) {
		if found.Kind == kind {
			return found
		}
	}
	c.T.Fatalf("no %s event came; the last: %+v", kind, found.Result)
	return found
}

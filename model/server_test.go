package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"webagent/internal/testkit/testsite"
)

// server answers each request with the next of its replies, and keeps the requests' bodies.
type server struct {
	*Client
	mu                sync.Mutex
	requests, notices []string
	headers           []http.Header
}

func serve(t *testing.T, config Config, replies ...http.HandlerFunc) *server {
	s := &server{}
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		s.requests, s.headers = append(s.requests, r.URL.RequestURI()+" "+string(body)), append(s.headers, r.Header)
		n := len(s.requests)
		s.mu.Unlock()
		if n > len(replies) {
			t.Errorf("request %d has no reply", n)
			return
		}
		replies[n-1](w, r)
	}))
	t.Cleanup(mock.Close)
	config.Model, config.BaseURL, config.APIKey = cmp.Or(config.Model, "m"), mock.URL+cmp.Or(config.BaseURL, "/v1"), "sk-test-key-123"
	var err error
	if s.Client, err = New(config); err != nil {
		t.Fatal(err)
	}
	s.OnNotice(func(text string) { s.notices = append(s.notices, text) })
	t.Cleanup(s.Close)
	return s
}

func events(data ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for _, each := range data {
			fmt.Fprintf(w, "data: %s\n\n", each)
		}
		w.(http.Flusher).Flush()
	}
}

func status(code int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "7")
		w.WriteHeader(code)
		fmt.Fprint(w, body)
	}
}

func delta(fields string) string { return `{"choices":[{"index":0,"delta":{` + fields + `}}]}` }
func says(text string) string    { return delta(`"content":` + asJSON(text)) }
func finish(reason string) string {
	return `{"choices":[{"index":0,"delta":{},"finish_reason":"` + reason + `"}]}`
}

// fragment is a piece of a call. head holds its index and id, if it has them.
func fragment(head, name, arguments string) string {
	return delta(fmt.Sprintf(`"tool_calls":[{%s"function":{"name":%q,"arguments":%s}}]`, head, name, asJSON(arguments)))
}

var request = Request{
	Messages: []Message{{Role: System, Text: "Rules"}, {Role: User, Text: "Task"}},
	Tools: []Tool{
		{Name: "click", Description: "Click.", Schema: json.RawMessage(`{"type":"object","properties":{"ref":{"type":"string"},"count":{"type":"number"}},"required":["ref"]}`)},
		{Name: "back", Description: "Go back."},
	},
}

func after(reply Reply) Request {
	next := Request{Messages: append(append([]Message{}, request.Messages...), reply.Message), Tools: request.Tools}
	for _, call := range reply.Message.Calls {
		next.Messages = append(next.Messages, Message{Role: ToolResult, CallID: call.ID, Text: "Clicked"})
	}
	next.Messages = append(next.Messages, Message{Role: User, Text: "Page"})
	return next
}

func written(calls []Call) string {
	var texts []string
	for _, call := range calls {
		texts = append(texts, call.Name+strings.ReplaceAll(call.Arguments, " ", ""))
	}
	return strings.Join(texts, " ")
}

var holds = testsite.Holds

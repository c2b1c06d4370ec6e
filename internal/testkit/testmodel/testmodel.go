// Package testmodel is a Chat Completions server that follows a script, for tests.
package testmodel

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"
)

// Done is the reply that claims success.
const Done = `done {"success":true,"answer":"All done"}`

// And joins the calls of one reply.
const And = " <and> "

// Server is a running model.
type Server struct {
	URL string
	// Asked gets each request's body.
	Asked chan string

	mu      sync.Mutex
	replies []string
}

// Serve runs a model until the test ends, and fails the test if its replies run out.
// A reply is "401", or a call such as `click {"ref":"<Save>"}`, where <Save> stands for the ref of the last element
// with that name, and <Blue mug/Remove> for that of the Remove that follows Blue mug.
func Serve(t testing.TB, replies ...string) *Server {
	s := &Server{Asked: make(chan string, 1000), replies: replies}
	server := httptest.NewServer(posts(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.Asked <- string(body)
		s.mu.Lock()
		defer s.mu.Unlock()
		if len(s.replies) == 0 {
			t.Errorf("the script ran out at\n%s", body[max(0, len(body)-200):])
			s.replies = []string{"401"}
		}
		Answer(w, s.replies[0], string(body))
		s.replies = s.replies[1:]
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Follow runs a model for any number of runs at once. Each gets the reply whose index is the number of its steps so far.
// before is called ahead of each reply, with that number.
func Follow(t testing.TB, before func(r *http.Request, step int), replies ...string) (url string) {
	server := httptest.NewServer(posts(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		task := string(body[bytes.LastIndex(body, []byte("Today is ")):])
		step := strings.Count(task, `"role":"assistant"`)
		before(r, step)
		if step >= len(replies) {
			t.Errorf("the script ran out at\n%s", task)
			return
		}
		Answer(w, replies[step], string(body))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// posts keeps a worker's probes from the script.
func posts(answer http.HandlerFunc) http.Handler {
	routes := http.NewServeMux()
	routes.Handle("POST /", answer)
	return routes
}

// Add extends the script.
func (s *Server) Add(replies ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replies = append(s.replies, replies...)
}

var nameInBrackets = regexp.MustCompile(`<([^<>"]+)>`)

// Answer writes one reply to a request.
func Answer(w http.ResponseWriter, reply, request string) {
	if reply == "401" {
		http.Error(w, `{"error":{"message":"Wrong key"}}`, http.StatusUnauthorized)
		return
	}
	var calls []string
	for index, call := range strings.Split(reply, And) {
		name, arguments, _ := strings.Cut(call, " ")
		encoded, _ := json.Marshal(nameInBrackets.ReplaceAllStringFunc(arguments, func(match string) string { return refOf(match[1:len(match)-1], request) }))
		calls = append(calls, fmt.Sprintf(`{"index":%d,"function":{"name":%q,"arguments":%s}}`, index, name, encoded))
	}
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, `data: {"choices":[{"delta":{"tool_calls":[%s]},"finish_reason":"stop"}],"usage":{"prompt_tokens":1000,"completion_tokens":10}}`+"\n\n", strings.Join(calls, ","))
}

func refOf(name, request string) string {
	before := ""
	if row, own, inRow := strings.Cut(name, "/"); inRow {
		before, name = regexp.QuoteMeta(row)+`[^\[]*`, own
	}
	found := regexp.MustCompile(before+`\[(e\d+)\] \w+ \\"`+regexp.QuoteMeta(name)+`\\"`).FindAllStringSubmatch(request, -1)
	return append([][]string{{"", "missing"}}, found...)[len(found)][1]
}

// Package testprovider is a scripted model behind a hosted provider's rules: what it refuses, caches and bills.
// The rules come from the providers' documents. It shares no code with webagent's clients, so that it can judge them.
package testprovider

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// Provider names a set of rules.
type Provider string

// The providers.
const (
	Anthropic     Provider = "Anthropic"
	OpenRouter    Provider = "Claude through OpenRouter"
	OpenAI        Provider = "OpenAI from GPT-5.6"
	EarlierOpenAI Provider = "Earlier OpenAI"
	Gemini        Provider = "Gemini"
)

// The paths of the protocols.
const (
	ChatPath      = "/v1/chat/completions"
	ResponsesPath = "/v1/responses"
	MessagesPath  = "/v1/messages"
)

// Server is a running provider.
type Server struct {
	URL string // Without /v1.

	provider Provider
	mu       sync.Mutex
	script   script
	cache    cache
	thoughts map[string]binding // By signature.
	ledger   Ledger
	refusals []string
}

// Serve runs a provider until the test ends. asked, unless it is nil, gets each request.
// Replies are calls written as in testmodel. A request that offers no tools gets a sentence, and uses up none.
func Serve(t testing.TB, provider Provider, asked func(path string, body []byte), replies ...string) *Server {
	s := &Server{provider: provider, script: script{t: t, replies: replies}, cache: cache{entries: map[digest]bool{}}, thoughts: map[string]binding{}}
	protocols := map[string]func(http.ResponseWriter, object) error{ChatPath: s.chat}
	switch provider {
	case Anthropic:
		protocols[MessagesPath] = s.messages
	case OpenAI, EarlierOpenAI:
		protocols[ResponsesPath] = s.responses
	}
	mux := http.NewServeMux()
	for path, answer := range protocols {
		mux.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			s.mu.Lock()
			defer s.mu.Unlock()
			if asked != nil {
				asked(path, body)
			}
			var request object
			err := cmp.Or(json.Unmarshal(body, &request), checkHeaders(r))
			if err == nil {
				err = answer(w, request)
			}
			if err != nil {
				s.refuse(w, err)
			}
		})
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Ledger returns what has been billed so far.
func (s *Server) Ledger() Ledger {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ledger
}

// Refusals returns the message of each 400 so far.
func (s *Server) Refusals() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.refusals)
}

func checkHeaders(r *http.Request) error {
	if r.URL.Path == MessagesPath && r.Header.Get("Anthropic-Version") == "" {
		return refusal("anthropic-version: header is required")
	}
	if r.Header.Get("Authorization") == "" && (r.URL.Path != MessagesPath || r.Header.Get("X-Api-Key") == "") {
		return refusal("The request has no key.")
	}
	return nil
}

// refusal is an error in a provider's own words, which a client may go by.
type refusal string

func (r refusal) Error() string { return string(r) }

func refusef(format string, values ...any) error { return refusal(fmt.Sprintf(format, values...)) }

func (s *Server) refuse(w http.ResponseWriter, err error) {
	s.refusals = append(s.refusals, err.Error())
	var body any = object{"type": "error", "error": object{"type": "invalid_request_error", "message": err.Error()}}
	if s.provider == Gemini {
		body = []object{{"error": object{"code": http.StatusBadRequest, "message": err.Error(), "status": "INVALID_ARGUMENT"}}}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusBadRequest)
	fmt.Fprint(w, encode(body))
}

// send writes one event of a stream, under its type if it has one.
func send(w http.ResponseWriter, event object) {
	w.Header().Set("Content-Type", "text/event-stream")
	if event["type"] != nil {
		fmt.Fprintf(w, "event: %s\n", event["type"])
	}
	fmt.Fprintf(w, "data: %s\n\n", encode(event))
}

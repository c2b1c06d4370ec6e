//go:build frontends

package providers

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"webagent/internal/testkit/testprovider"
)

// variedSteps bring a picture, a refused call and enough text for a compaction. The last is the closing call.
var variedSteps = []string{
	`screenshot {}`,
	`type {"ref":"<Name>","text":"Ada"}`,
	`click {"ref":"e9999"}`,
	longNote("The tide is high at noon. "),
	longNote("The tide is low at six. "),
	`click {"ref":"<Next>"}`,
	`read {}`,
	`click {"ref":"<Next>"}`,
	`read {}`,
	`click {"ref":"<Next>"}`,
	`read {}`,
	`done {"success":false,"answer":"I ran out of steps."}`,
}

// longNote fills the conversation with what cannot be trimmed, so that the model has to summarise.
func longNote(sentence string) string { return `note {"text":"` + strings.Repeat(sentence, 70) + `"}` }

func serveTides(t *testing.T) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		fmt.Fprintf(w, `<!doctype html><title>Tides %d</title><label>Name <input></label> <a href="?page=%d">Next</a>`, page, page+1)
		for day := range 100 {
			fmt.Fprintf(w, "<p>On day %d the water at the north quay stands at %d cm.", page*100+day, 300+day*7%90)
		}
	}))
	t.Cleanup(site.Close)
	return site.URL
}

func TestRequestsFitTheSchemas(t *testing.T) {
	ofOpenAI := requestSchemas(t, "OPENAI_OPENAPI", "CreateChatCompletionRequest", "CreateResponse")
	schemas := map[string]*jsonschema.Schema{
		testprovider.ChatPath:      ofOpenAI[0],
		testprovider.ResponsesPath: ofOpenAI[1],
		testprovider.MessagesPath:  requestSchemas(t, "ANTHROPIC_OPENAPI", "CreateMessageParams")[0],
	}
	for _, c := range []struct {
		to route
		// Texts that some request must hold, or the check would prove nothing about them.
		shown []string
		// Fields that the provider adds to OpenAI's protocol.
		additions []string
	}{
		{anthropic, []string{`"media_type"`, `"signature"`, `"cache_control"`, `"effort"`}, nil},
		{openAI, []string{`"input_image"`, `"encrypted_content"`, `"prompt_cache_breakpoint"`, `"prompt_cache_options"`, `"effort"`}, nil},
		{openAI.overChat(), []string{`"image_url"`, `"prompt_cache_breakpoint"`, `"prompt_cache_options"`, `"reasoning_effort"`}, nil},
		{earlierOpenAI, []string{`"input_image"`, `"encrypted_content"`, `"effort"`}, nil},
		{openRouter, []string{`"image_url"`, `"reasoning_details"`, `"cache_control"`}, []string{"cache_control", "reasoning_details"}},
		{gemini, []string{`"image_url"`, `"thought_signature"`}, []string{"extra_content"}},
	} {
		for _, history := range []string{"--keep-pages", "--keep-pages=false"} {
			t.Run(fmt.Sprintf("%s/%s/%s", c.to.provider, c.to.api, history), func(t *testing.T) {
				path, bodies := playVariedSteps(t, c.to, history)
				for _, text := range c.shown {
					// Claude's thinking is bound to the page that it saw, so it must go when that does.
					want := history == "--keep-pages" || (text != `"signature"` && text != `"reasoning_details"`)
					if got := bytes.Contains(slices.Concat(bodies...), []byte(text)); got != want {
						t.Errorf("that some request has %s is %v, want %v", text, got, want)
					}
				}
				for i, body := range bodies {
					request, _ := jsonschema.UnmarshalJSON(bytes.NewReader(body))
					for _, o := range objectsIn(request) {
						for _, field := range c.additions {
							delete(o, field)
						}
					}
					if err := schemas[path].Validate(request); err != nil {
						t.Fatalf("request %d of %d:\n%s", i+1, len(bodies), complaints(err))
					}
					if i == 1 {
						checkStrictness(t, schemas[path], request)
					}
				}
				t.Logf("%d requests fit", len(bodies))
			})
		}
	}
}

func playVariedSteps(t *testing.T, to route, history string) (path string, bodies [][]byte) {
	server := testprovider.Serve(t, to.provider, func(at string, body []byte) { path, bodies = at, append(bodies, body) }, variedSteps...)
	result := run(t, presentBinary, to, server, "Read the tide tables.", "--url", serveTides(t), history,
		"--vision", "--reasoning-effort", "low", "--context-window", "8000", "--max-steps", strconv.Itoa(len(variedSteps)-1))
	if refusals := server.Refusals(); refusals != nil {
		t.Errorf("%d requests were refused, the first with: %s", len(refusals), refusals[0])
	}
	if summaries := server.Ledger().Requests - len(variedSteps); summaries < 1 || result.count("compaction") == 0 || len(result.failedCalls()) != 1 {
		t.Errorf("want a summary, a closing call and one refused call: got %d requests, %s (%s) and %q", len(bodies), result.Status, result.Reason, result.failedCalls())
	}
	return path, bodies
}

// checkStrictness adds an unknown property to each object of a sound request in turn.
func checkStrictness(t *testing.T, schema *jsonschema.Schema, request any) {
	for _, o := range objectsIn(request) {
		o["unheard_of"] = true
		if schema.Validate(request) == nil {
			t.Errorf("the schema lets an unknown property into %.200s", fmt.Sprint(o))
		}
		delete(o, "unheard_of")
	}
}

// objectsIn leaves out the insides of tools' parameters and of calls' arguments, which are free.
func objectsIn(node any) (objects []object) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			objects = append(objects, objectsIn(item)...)
		}
	case object:
		objects = append(objects, node)
		for key, value := range node {
			if key != "parameters" && key != "input_schema" && (key != "input" || node["type"] != "tool_use") {
				objects = append(objects, objectsIn(value)...)
			}
		}
	}
	return objects
}

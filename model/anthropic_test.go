package model

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// named sends events under their types, as Anthropic does.
func named(data ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for _, each := range data {
			fmt.Fprintf(w, "event: %s\ndata: %s\n\n", gjson.Get(each, "type"), each)
		}
	}
}

func begins(index int, block string) string {
	return fmt.Sprintf(`{"type":"content_block_start","index":%d,"content_block":{%s}}`, index, block)
}

func grows(index int, delta string) string {
	return fmt.Sprintf(`{"type":"content_block_delta","index":%d,"delta":{%s}}`, index, delta)
}

func stops(reason string) string {
	return `{"type":"message_delta","delta":{"stop_reason":"` + reason + `"},"usage":{"output_tokens":50,"output_tokens_details":{"thinking_tokens":30}}}`
}

var thoughtfulClick = []string{
	`{"type":"message_start","message":{"usage":{"input_tokens":10,"cache_read_input_tokens":1000,"cache_creation_input_tokens":200,"output_tokens":1}}}`,
	begins(0, `"type":"thinking","thinking":"","signature":""`), grows(0, `"type":"signature_delta","signature":"signed"`),
	begins(1, `"type":"text","text":""`), grows(1, `"type":"text_delta","text":"Clicking"`), `{"type":"ping"}`,
	begins(2, `"type":"tool_use","id":"t1","name":"click","input":{}`), grows(2, `"type":"input_json_delta","partial_json":"{\"ref\":"`), grows(2, `"type":"input_json_delta","partial_json":"\"e1\"}"`),
	begins(3, `"type":"redacted_thinking","data":"hidden"`), begins(4, `"type":"tool_use","id":"t2","name":"back","input":{}`), stops("tool_use"),
}

func (s *server) sent(n int, path string) string {
	_, body, _ := strings.Cut(s.requests[n], " ")
	return gjson.Get(body, path).Raw
}

func TestAnthropic(t *testing.T) {
	s := serve(t, Config{API: Anthropic, ReasoningEffort: "high", Prices: Prices{Input: 1e6, Cached: 1e5, Output: 5e6}}, named(thoughtfulClick...), named(stops("end_turn")))
	first := request
	first.Lasting = true
	reply, err := s.Complete(t.Context(), first, nil)
	want := Usage{InputTokens: 1210, CachedTokens: 1000, CacheWriteTokens: 200, OutputTokens: 50, ReasoningTokens: 30, Cost: 10 + 100 + 250 + 250}
	if err != nil || reply.Message.Text != "Clicking" || written(reply.Message.Calls) != `click{"ref":"e1"} back{}` || reply.Usage != want {
		t.Fatalf("got %+v, %v", reply, err)
	}
	next := after(reply)
	next.Lasting, next.Messages[len(next.Messages)-1].Images = true, [][]byte{{1}}
	_, _ = s.Complete(t.Context(), next, nil)
	holds(t, s.requests[1], "/v1/messages {", `"type":"adaptive"`, `"effort":"high"`, `"media_type":"image/jpeg"`, `"input":{"ref":"e1"}`, `"signature":"signed","thinking":""`)
	holds(t, s.sent(1, "messages.#.content.#.type"), `[["text"],["thinking","text","tool_use","redacted_thinking","tool_use"],["tool_result","tool_result","text","image"]]`)
	for _, block := range []string{"system.0", "messages.0.content.0", "messages.2.content.3"} {
		holds(t, s.sent(1, block), "ephemeral")
	}
	if key := s.headers[0]; key.Get("X-Api-Key") != "sk-test-key-123" || key.Get("Authorization") != "Bearer sk-test-key-123" {
		t.Errorf("the headers were %v", key)
	}
}

func TestThinkingGoesBackOnlyBehindWhatLedToIt(t *testing.T) {
	for name, change := range map[string]func(*Request){
		"a message": func(r *Request) { r.Messages[1].Text = "Shortened" },
		"the tools": func(r *Request) { r.Tools = r.Tools[:1] },
	} {
		s := serve(t, Config{API: Anthropic}, named(thoughtfulClick...), named(thoughtfulClick...), named(stops("end_turn")))
		reply, _ := s.Complete(t.Context(), request, nil)
		changed := after(reply)
		change(&changed)
		reply, _ = s.Complete(t.Context(), changed, nil)
		changed.Messages = append(changed.Messages, reply.Message, Message{Role: User, Text: "Next page"})
		_, _ = s.Complete(t.Context(), changed, nil)
		if strings.Contains(s.requests[1], "thinking") || strings.Contains(s.sent(2, "messages.1"), "signed") || !strings.Contains(s.sent(2, "messages.3"), "signed") {
			t.Errorf("after a change of %s, the requests were\n%s", name, strings.Join(s.requests[1:], "\n"))
		}
	}
}

func TestAnthropicsFailuresInAStream(t *testing.T) {
	failure := func(kind string) string { return `{"type":"error","error":{"type":"` + kind + `","message":"Why"}}` }
	for last, want := range map[string]Cause{
		failure("overloaded_error"): Transient, failure("invalid_request_error"): Rejected, stops("max_tokens"): TooLong, stops("refusal"): Refused, `{"type":"ping"}`: Transient,
	} {
		reply, err := serve(t, Config{API: Anthropic}, named(append(thoughtfulClick[:8:8], last)...)).Complete(t.Context(), request, nil)
		if causeOf(err) != want || len(reply.Message.Calls) > 0 || reply.Usage.InputTokens != 1210 {
			t.Errorf("%s gave %+v, %v", last, reply, err)
		}
	}
}

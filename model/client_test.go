package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestCallsAreAssembledHoweverTheyAreStreamed(t *testing.T) {
	const first, both = `click{"ref":"e1"}`, `click{"ref":"e1"} click{"ref":"e2"}`
	begin := fragment(`"index":0,"id":"a",`, "click", `{"ref":`)
	for name, c := range map[string]struct {
		stream []string
		want   string
		broken bool
	}{
		"in pieces":                   {[]string{begin, fragment(`"index":0,`, "", `"e1"}`), finish("tool_calls"), "[DONE]"}, first, false},
		"interleaved":                 {[]string{begin, fragment(`"index":1,"id":"b",`, "click", `{"ref":"e2"}`), fragment(`"index":0,`, "", `"e1"}`), finish("tool_calls")}, both, false},
		"without indexes":             {[]string{fragment(`"id":"a",`, "click", `{"ref":"e1"}`), fragment(`"id":"b",`, "click", `{"ref":"e2"}`), finish("stop")}, both, false},
		"without indexes or ids":      {[]string{fragment("", "click", `{"ref":"e1"}`), fragment("", "click", `{"ref":`), fragment("", "", `"e2"}`), finish("stop")}, both, false},
		"all at index 0":              {[]string{fragment(`"index":0,"id":"a",`, "click", `{"ref":"e1"}`), fragment(`"index":0,"id":"b",`, "click", `{"ref":"e2"}`), finish("stop")}, both, false},
		"with one id":                 {[]string{fragment(`"index":0,"id":"a",`, "click", `{"ref":"e1"}`), fragment(`"index":1,"id":"a",`, "click", `{"ref":"e2"}`), finish("stop")}, both, false},
		"finished in the same chunk":  {[]string{`{"choices":[{"delta":{"tool_calls":[{"id":"a","function":{"name":"click","arguments":{"ref":"e1"}}}]},"finish_reason":"tool_calls"}]}`}, first, false},
		"after a placeholder":         {[]string{fragment(`"index":0,"id":"a",`, "click", `{}`), fragment(`"index":0,`, "", `{"ref":"e1"}`), finish("tool_calls")}, first, false},
		"with no arguments":           {[]string{fragment(`"index":0,"id":"a",`, "back", ""), finish("tool_calls")}, "back{}", false},
		"sloppy":                      {[]string{fragment(`"index":0,"id":"a",`, "click", "{ref: 'e1',}"), finish("tool_calls")}, first, false},
		"encoded twice":               {[]string{fragment(`"index":0,"id":"a",`, "click", `"{\"ref\":\"e1\"}"`), finish("tool_calls")}, first, false},
		"as text":                     {[]string{says("Action: click\nAction Input: {\"ref\": \"e1\"}"), finish("stop")}, first, false},
		"cut off":                     {[]string{fragment(`"index":0,"id":"a",`, "click", `{"ref":"e1"`)}, "", true},
		"cut off by the limit":        {[]string{fragment(`"index":0,"id":"a",`, "click", `{"ref":"e1`), finish("length")}, "", true},
		"cut off, with a good reason": {[]string{fragment(`"index":0,"id":"a",`, "click", `{"ref":"e1`), finish("tool_calls")}, `click{"ref":"e1`, false},
		"one brace short, with one":   {[]string{fragment(`"index":0,"id":"a",`, "click", `{"ref":"e1"`), finish("tool_calls")}, first, false},
		"cut off as text":             {[]string{says("Action: click\nAction Input: {\"ref\": \"e1"), finish("length")}, "", false},
		"cut off after a whole one":   {[]string{fragment(`"index":0,"id":"a",`, "click", `{"ref":"e1"}`), fragment(`"index":1,"id":"b",`, "click", `{"ref":"e`)}, first, true},
		"with an error in mid-flow":   {[]string{begin, `{"error":{"message":"overloaded"}}`}, "", true},
	} {
		t.Run(name, func(t *testing.T) {
			var streamed []Call
			reply, err := serve(t, Config{}, events(c.stream...)).Complete(t.Context(), request, func(chunk Chunk) {
				if chunk.Call != nil {
					streamed = append(streamed, *chunk.Call)
				}
			})
			if failure, _ := errors.AsType[*Error](err); (failure != nil && failure.Cause != Rejected) != c.broken {
				t.Errorf("got the error %v", err)
			}
			calls := reply.Message.Calls
			if written(calls) != c.want || written(streamed) != c.want || (len(calls) == 2 && calls[0].ID == calls[1].ID) {
				t.Errorf("got %v, and %v in the stream", calls, streamed)
			}
		})
	}
}

func TestACallIsPassedOnBeforeTheStreamEnds(t *testing.T) {
	passed := make(chan struct{})
	s := serve(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
		events(fragment(`"index":0,"id":"a",`, "click", `{"ref":"e1"}`))(w, r)
		<-passed
		events(finish("tool_calls"))(w, r)
	})
	if _, err := s.Complete(t.Context(), request, func(Chunk) { close(passed) }); err != nil {
		t.Fatal(err)
	}
}

func TestAServerThatDoesNotStream(t *testing.T) {
	s := serve(t, Config{}, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"choices": [{"finish_reason": "tool_calls",
			"message": {"tool_calls": [{"id": "a", "function": {"name": "back", "arguments": "{}"}}]}}]}`)
	})
	if reply, err := s.Complete(t.Context(), request, nil); written(reply.Message.Calls) != "back{}" {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestNothingThatSomeServerRejectsIsSentUnasked(t *testing.T) {
	s := serve(t, Config{}, events(finish("stop")))
	_, _ = s.Complete(t.Context(), request, nil)
	holds(t, s.requests[0], "/v1/chat/completions", `"include_usage":true`, `{"ref":{"type":"string"},"count"`,
		"!temperature", "!tool_choice", "!parallel_tool_calls", "!max_tokens", "!strict", "!seed", "!reasoning")
	s = serve(t, Config{Temperature: new(0.0), Seed: new(int64(7)), ReasoningEffort: "none"}, events(finish("stop")))
	_, _ = s.Complete(t.Context(), request, nil)
	holds(t, s.requests[0], `"temperature":0`, `"seed":7`, `"reasoning_effort":"none"`)
}

func TestUsageAndCost(t *testing.T) {
	for _, cached := range []string{`"prompt_tokens_details":{"cached_tokens":600}`, `"prompt_cache_hit_tokens":600`} {
		s := serve(t, Config{Prices: Prices{Input: 1000, Cached: 500, Output: 4000}},
			events(finish("stop"), `{"choices":[],"usage":{"prompt_tokens":1000,"completion_tokens":75,`+cached+`}}`))
		if reply, _ := s.Complete(t.Context(), request, nil); reply.Usage != (Usage{InputTokens: 1000, CachedTokens: 600, OutputTokens: 75, Cost: 1}) {
			t.Errorf("got %+v", reply.Usage)
		}
	}
}

func TestReasoningGoesBackToItsOwnModelOnly(t *testing.T) {
	s := serve(t, Config{}, events(
		delta(`"reasoning_content":"First ","reasoning_details":[{"type":"reasoning.text","index":0,"text":"Hm"}]`),
		delta(`"reasoning_content":"this","reasoning_details":[{"type":"reasoning.text","index":0,"text":"m","signature":"s1"}]`),
		fragment(`"id":"a","extra_content":{"google":{"thought_signature":"s2"}},`, "back", "{}"), finish("stop"),
	), events(finish("stop")), events(finish("stop")))
	reply, _ := s.Complete(t.Context(), request, nil)
	_, _ = s.Complete(t.Context(), after(reply), nil)
	holds(t, s.requests[1], `"reasoning_content":"First this"`, `"signature":"s1","text":"Hmm"`, `"extra_content":{"google":{"thought_signature":"s2"}}`)
	s.config.Model = "fallback"
	_, _ = s.Complete(t.Context(), after(reply), nil)
	holds(t, s.requests[2], "!reasoning", "!signature")
}

func TestErrorsSayWhatToDo(t *testing.T) {
	for _, c := range []struct {
		code  int
		body  string
		cause Cause
		want  string
	}{
		{401, `{"error":{"message":"Incorrect key sk-test-key-123"}}`, Rejected, "(Incorrect key …): check OPENAI_API_KEY"},
		{400, `[{"error":{"code":400,"message":"API key not valid."}}]`, Rejected, "OPENAI_API_KEY"},
		{404, `{"error":"model 'm' not found"}`, Rejected, "WEBAGENT_MODEL"},
		{404, `<html>nginx</html>`, Rejected, "OPENAI_BASE_URL"},
		{200, `<html>Welcome</html>`, Rejected, "OPENAI_BASE_URL"},
		{429, `{"error":{"message":"Quota","code":"insufficient_quota"}}`, Rejected, "out of credit"},
		{429, `{"detail":"slow down"}`, Transient, "429 (slow down)"},
		{502, `upstream gone`, Transient, "upstream gone"},
		{400, `{"error":{"message":"too big","code":"context_length_exceeded"}}`, Overflow, "--context-window"},
		{400, `{"message":"This model's maximum context length is 8192"}`, Overflow, "8192"},
		{400, `{"error":{"message":"prompt is too long: 9 > 8"}}`, Overflow, "9 > 8"},
		{500, `{"error":{"message":"the request exceeds the available context size"}}`, Overflow, "--context-window"},
		{400, `[{"error":{"message":"The input token count (9) exceeds the maximum"}}]`, Overflow, "--context-window"},
	} {
		// With one reply on offer, a retry by the SDK would fail the test.
		_, err := serve(t, Config{}, status(c.code, c.body)).Complete(t.Context(), request, nil)
		failure, ok := errors.AsType[*Error](err)
		if !ok || failure.Cause != c.cause || (c.code >= 400 && failure.RetryAfter != 7*time.Second) {
			t.Fatalf("%s: got %#v", c.body, err)
		}
		holds(t, err.Error(), c.want)
	}
}

func TestRetryAfter(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for value, want := range map[string]time.Duration{"1.5": 1500 * time.Millisecond, "Tue, 01 Jan 2030 00:00:09 GMT": 9 * time.Second, "soon": 0, "-1": 0, "1e99": 24 * time.Hour} {
		if got := retryAfter(http.Header{"Retry-After": {value}}, now); got != want {
			t.Errorf("%s gives %s", value, got)
		}
	}
}

func TestAStallIsTransientAndACancelIsNot(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	hang := func(w http.ResponseWriter, r *http.Request) {
		events(says("Hm"))(w, r)
		<-r.Context().Done()
	}
	_, err := serve(t, Config{Stall: 200 * time.Millisecond}, hang).Complete(ctx, request, nil)
	if failure, ok := errors.AsType[*Error](err); !ok || failure.Cause != Transient {
		t.Errorf("got %v", err)
	}
	if _, err = serve(t, Config{}, hang).Complete(ctx, request, func(Chunk) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAServerThatWasNeverThereIsAWrongAddress(t *testing.T) {
	gone := httptest.NewServer(nil)
	gone.Close()
	client, _ := New(Config{Model: "m", BaseURL: gone.URL})
	for _, want := range []Cause{Rejected, Transient} {
		_, err := client.Complete(t.Context(), request, nil)
		if failure, ok := errors.AsType[*Error](err); !ok || failure.Cause != want {
			t.Errorf("got %v, want %s", err, want)
		}
		client.answered.Store(true)
	}
}

func TestNew(t *testing.T) {
	if client, err := New(Config{Model: "gpt", APIKey: "k"}); err != nil || client.config.API != Responses {
		t.Errorf("OpenAI's own server does not get the Responses API: %v", err)
	}
	for _, bad := range []Config{{APIKey: "k"}, {Model: "gpt"}, {Model: "m", BaseURL: "localhost:1"}, {Model: "m", APIKey: "k", API: "grpc"}} {
		if _, err := New(bad); err == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
}

func TestRequestsAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, _ := New(Config{Model: "m", APIKey: "k", RPM: 20})
		began := time.Now()
		for range 21 {
			_ = client.waitForTurn(t.Context())
		}
		if got := time.Since(began).Round(time.Second); got != time.Minute {
			t.Errorf("21 requests took %s of the test's clock", got)
		}
	})
}

func TestTheClientAdaptsToWhatAServerRefuses(t *testing.T) {
	history := after(Reply{Message: Message{Role: Assistant, Calls: []Call{{"a", "click", `{"ref":"e1"}`}}}})
	for refusal, want := range map[string][]string{
		"m does not support tools":                               {`!"tools"`, `!"role":"tool"`, `Action: click\nAction Input: {\"ref\":\"e1\"}`, `Observation: Clicked\n\nPage`, "back: Go back."},
		`"auto" tool choice requires --enable-auto-tool-choice`:  {`!"tools"`},
		"Conversation roles must alternate user/assistant":       {`"content":"Noted.","role":"assistant"`},
		"System role not supported":                              {`!"system"`, `Rules\n\nTask`},
		"Unrecognized request argument supplied: stream_options": {"!stream_options"},
	} {
		s := serve(t, Config{}, status(400, `{"error":{"message":`+asJSON(refusal)+`}}`), events(finish("stop")), events(finish("stop")))
		for range 2 {
			if _, err := s.Complete(t.Context(), history, nil); err != nil {
				t.Fatal(err)
			}
		}
		holds(t, s.requests[2], want...)
	}
}

func TestGuidedReplies(t *testing.T) {
	s := serve(t, Config{Guided: true}, events(says(`{"see": "A link", "next": "Open it", "call": {"tool": "click", "ref": "e1"}}`), finish("stop")), events(finish("stop")))
	reply, err := s.Complete(t.Context(), request, nil)
	if err != nil || reply.Message.Text != "A link\nNext: Open it" || written(reply.Message.Calls) != `click{"ref":"e1"}` {
		t.Fatalf("got %+v, %v", reply, err)
	}
	next := after(reply)
	next.Tools = []Tool{request.Tools[0], request.Tools[0], {Name: "read", Pointless: true}}
	next.Tools[0].Choices = map[string][]string{"ref": {"e7"}}
	next.Tools[1].Name, next.Tools[1].Choices = "type", map[string][]string{"ref": {}}
	_, _ = s.Complete(t.Context(), next, nil)
	holds(t, s.requests[1], `!"tools"`, "click(ref, count?): Click.", `{\"call\": {\"tool\": \"click\", \"ref\": \"e1\"}}`,
		`"ref":{"enum":["e7"]}`, `!{"const":"type"}`, `!{"const":"read"}`)
}

func TestAGuidedThoughtIsStreamedAsItIsWritten(t *testing.T) {
	s := serve(t, Config{Guided: true}, events(says(`{"see": "A li`), says(`nk", "next": "Open`), says(` it", "call": {"tool": "click", "ref": "e1"}}`), finish("stop")))
	offered := Request{Messages: request.Messages, Tools: []Tool{request.Tools[0]}}
	offered.Tools[0].Alternatives = []json.RawMessage{json.RawMessage(`{"properties":{"with":{"type":"object"}},"required":["with"]}`)}
	var pieces []string
	if _, err := s.Complete(t.Context(), offered, func(c Chunk) { pieces = append(pieces, c.Text) }); err != nil {
		t.Fatal(err)
	}
	holds(t, strings.Join(pieces, "|"), "A li|nk\nNext: Open| it|")
	holds(t, s.requests[0], `"with":{"type":"object"}},"required":["tool","with"]`)
}

func TestPrefillAsksForOneTokenAndOnlyWhenItIsOn(t *testing.T) {
	for _, on := range []bool{false, true} {
		s := serve(t, Config{Prefill: on}, events(finish("length")))
		s.Prefill(t.Context(), request)
		if on {
			holds(t, s.requests[0], `"max_tokens":1`, `"tools"`)
		} else if len(s.requests) > 0 {
			t.Error("a server that may charge for it got a request")
		}
	}
}

func TestResponses(t *testing.T) {
	call := []string{
		`{"type":"response.output_item.done","output_index":0,"item":{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":"sealed"}}`,
		`{"type":"response.output_text.delta","output_index":1,"delta":"Clicking"}`,
		`{"type":"response.output_item.added","output_index":2,"item":{"type":"function_call","call_id":"c1","name":"click","arguments":""}}`,
		`{"type":"response.function_call_arguments.delta","output_index":2,"delta":"{\"ref\":"}`,
		`{"type":"response.function_call_arguments.delta","output_index":2,"delta":"\"e1\"}"}`,
		`{"type":"response.output_item.done","output_index":2,"item":{"type":"function_call","call_id":"c1","name":"click","arguments":"{\"ref\":\"e1\"}"}}`,
		`{"type":"response.output_item.done","output_index":3,"item":{"type":"function_call","call_id":"c2","name":"back","arguments":"{}"}}`,
		`{"type":"response.completed","response":{"usage":{"input_tokens":9,"input_tokens_details":{"cached_tokens":4},"output_tokens":2}}}`,
	}
	s := serve(t, Config{API: Responses}, events(call...), events(append(call[2:4:4], `{"type":"response.incomplete","response":{}}`)...),
		events(`{"type":"response.failed","response":{"error":{"code":"context_length_exceeded","message":"too long"}}}`))
	reply, err := s.Complete(t.Context(), request, nil)
	if err != nil || reply.Message.Text != "Clicking" || written(reply.Message.Calls) != `click{"ref":"e1"} back{}` || reply.Usage != (Usage{InputTokens: 9, CachedTokens: 4, OutputTokens: 2}) {
		t.Fatalf("got %+v, %v", reply, err)
	}
	next := after(reply)
	next.Messages[len(next.Messages)-1].Images = [][]byte{{1}}
	if reply, err = s.Complete(t.Context(), next, nil); err == nil || len(reply.Message.Calls) > 0 {
		t.Errorf("a cut-off call gave %+v, %v", reply, err)
	}
	holds(t, s.requests[1], "/v1/responses", `"store":false`, `"encrypted_content":"sealed"`, `"call_id":"c1","output":"Clicked"`, `"type":"input_image"`, `"strict":false`)
	_, err = s.Complete(t.Context(), request, nil)
	if failure, ok := errors.AsType[*Error](err); !ok || failure.Cause != Overflow {
		t.Errorf("got %v", err)
	}
}

package model

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func causeOf(err error) Cause {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Cause
	}
	return ""
}

func refusal(message string) http.HandlerFunc {
	return status(http.StatusBadRequest, `{"error":{"message":`+asJSON(message)+`}}`)
}

func TestAddressesAsPeoplePasteThem(t *testing.T) {
	for given, want := range map[string]string{
		"https://API.openai.com":                                    "responses https://api.openai.com/v1",
		"https://api.anthropic.com/v1/messages":                     "anthropic https://api.anthropic.com/v1",
		"https://a.openai.azure.com/":                               "chat https://a.openai.azure.com/openai/v1",
		"https://a.openai.azure.com/openai/deployments/d":           "chat https://a.openai.azure.com/openai/deployments/d?api-version=2024-10-21",
		"https://a.openai.azure.com/openai/responses?api-version=7": "responses https://a.openai.azure.com/openai?api-version=7",
		"https://a.test/d/chat/completions/?api-version=7&x=a%2Fb":  "chat https://a.test/d?api-version=7&x=a%2Fb",
		"https://a.test/x/chat/completions":                         "chat https://a.test/x",
	} {
		client, err := New(Config{Model: "m", APIKey: "k", BaseURL: given})
		if err == nil {
			client, err = client.Vary(func(c *Config) { c.Model = "other" })
		}
		if err != nil || fmt.Sprint(client.config.API, " ", client.config.BaseURL) != want {
			t.Errorf("%s gives %+v, %v", given, client, err)
		}
	}
}

func TestEachKeyGoesToItsOwnServer(t *testing.T) {
	for _, c := range []struct {
		config          Config
		variables, want string
	}{
		{Config{Model: "gpt-5"}, "OPENAI_API_KEY=o ANTHROPIC_API_KEY=a", "responses api.openai.com o"},
		{Config{Model: "claude-x"}, "OPENAI_API_KEY=o ANTHROPIC_API_KEY=a", "anthropic api.anthropic.com a"},
		{Config{Model: "claude-x"}, "OPENAI_API_KEY=o", "set ANTHROPIC_API_KEY"},
		{Config{Model: "claude-x"}, "OPENAI_BASE_URL=https://g.test OPENAI_API_KEY=o ANTHROPIC_API_KEY=a", "chat g.test o"},
		{Config{Model: "m"}, "OPENAI_BASE_URL=https://api.anthropic.com/v1 OPENAI_API_KEY=o", "anthropic api.anthropic.com o"},
		{Config{Model: "m", API: Anthropic}, "OPENAI_BASE_URL=https://api.openai.com/v1 OPENAI_API_KEY=o ANTHROPIC_API_KEY=a", "anthropic api.anthropic.com a"},
		{Config{Model: "m", API: Anthropic}, "OPENAI_BASE_URL=https://g.test ANTHROPIC_API_KEY=a", "anthropic g.test a"},
		{Config{Model: "m", API: Anthropic}, "OPENAI_BASE_URL=https://g.test ANTHROPIC_BASE_URL=https://h.test OPENAI_API_KEY=o", "anthropic h.test ."},
		{Config{Model: "m", BaseURL: "https://a.openai.azure.com"}, "OPENAI_API_KEY=o AZURE_OPENAI_API_KEY=z", "chat a.openai.azure.com z"},
	} {
		for _, name := range []string{openAIKey, anthropicKey, azureKey, "OPENAI_BASE_URL", "ANTHROPIC_BASE_URL"} {
			t.Setenv(name, "")
		}
		for pair := range strings.FieldsSeq(c.variables) {
			name, value, _ := strings.Cut(pair, "=")
			t.Setenv(name, value)
		}
		client, err := New(c.config.FromEnvironment())
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(client.config.API, " ", client.at.Host, " ", client.config.APIKey, ".")
		}
		holds(t, got, c.want)
	}
}

func TestAnAzureDeploymentThatNeedsResponses(t *testing.T) {
	s := serve(t, Config{BaseURL: "/openai/deployments/d?api-version=7", ReasoningEffort: "low"},
		refusal("Function tools with reasoning_effort are not supported for this model in /v1/chat/completions. Please use /v1/responses instead."), events(`{"type":"response.completed"}`))
	if _, err := s.Complete(t.Context(), request, nil); err != nil {
		t.Fatal(err)
	}
	holds(t, s.requests[0]+s.headers[0].Get("Api-Key"), "/openai/deployments/d/chat/completions?api-version=7 ", "sk-test")
	holds(t, s.requests[1], "/openai/v1/responses {", `"model":"d"`, `"effort":"low"`, `"tools"`)
	holds(t, fmt.Sprint(s.notices), "needs the Responses API", "!effort (")
}

func TestARefusedSettingIsDroppedAndToldOfOnce(t *testing.T) {
	for setting, answer := range map[string]http.HandlerFunc{
		`"seed"`:             status(400, `[{"error":{"code":400,"message":"Invalid JSON payload received. Unknown name \"seed\": Cannot find field."}}]`),
		`"temperature"`:      status(400, `{"error":{"message":"Only 1 is supported in adaptive mode.","param":"temperature"}}`),
		`"reasoning_effort"`: status(422, `{"detail":[{"loc":["body","reasoning_effort"],"msg":"Extra inputs are not permitted"}]}`),
	} {
		s := serve(t, Config{Seed: new(int64(1)), Temperature: new(0.5), ReasoningEffort: "low"}, answer, events(finish("stop")), events(finish("stop")))
		varied, _ := s.Vary(func(c *Config) { c.Seed = new(int64(2)) })
		for _, client := range []*Client{s.Client, varied} {
			if _, err := client.Complete(t.Context(), request, nil); err != nil {
				t.Fatal(err)
			}
		}
		for _, each := range []string{`"seed"`, `"temperature"`, `"reasoning_effort"`} {
			holds(t, s.requests[2], map[bool]string{true: "!"}[each == setting]+each)
		}
		if len(s.notices) != 1 {
			t.Errorf("for %s the user was told %q", setting, s.notices)
		}
	}
	if _, err := serve(t, Config{}, refusal("The seed of this is temperature.")).Complete(t.Context(), request, nil); causeOf(err) != Rejected {
		t.Errorf("a setting that was not sent gave %v", err)
	}
}

func TestProvidersErrors(t *testing.T) {
	for _, c := range []struct {
		code  int
		body  string
		cause Cause
		want  string
	}{
		{404, `{"type":"error","error":{"type":"not_found_error","message":"model: m"}}`, Rejected, "--model"},
		{404, `[{"error":{"message":"models/m is not found for API version v1main"}}]`, Rejected, "--model"},
		{404, `{"error":{"code":"DeploymentNotFound","message":"The API deployment for this resource does not exist."}}`, Rejected, `no deployment "m"`},
		{403, `{"error":{"code":"unsupported_country_region_territory","message":"No"}}`, Rejected, "this region"},
		{400, `[{"error":{"message":"User location is not supported for the API use."}}]`, Rejected, "this region"},
		{400, `{"error":{"message":"Your credit balance is too low to access the API."}}`, Rejected, "out of credit"},
		{403, `{"error":{"message":"Key limit exceeded"}}`, Rejected, "out of credit"},
		{429, `[{"error":{"message":"Quota","details":[{"violations":[{"quotaId":"GenerateRequestsPerDayPerProjectPerModel"}]}]}}]`, Rejected, "no quota left today"},
		{429, `[{"error":{"message":"Quota","details":[{"violations":[{"quotaId":"GenerateRequestsPerMinute"}]}]}}]`, Transient, "429"},
		{400, `{"error":{"message":"No connected db.","type":"no_db_connection"}}`, Rejected, "check OPENAI_API_KEY"},
		{529, `{"error":{"type":"overloaded_error","message":"Overloaded"}}`, Transient, "Overloaded"},
		{400, `{"error":{"message":"Provider returned error","metadata":{"raw":"{\"error\":{\"message\":\"image too small\"}}"}}}`, Rejected, "(image too small)"},
		{400, `{"error":{"message":"The response was filtered","code":"content_filter"}}`, Filtered, "content filter"},
		{400, `{"error":{"message":"anthropic-workspace-id is required"}}`, Rejected, "--model-header"},
	} {
		_, err := serve(t, Config{}, status(c.code, c.body)).Complete(t.Context(), request, nil)
		holds(t, fmt.Sprint(causeOf(err), err), string(c.cause), c.want)
	}
	client, _ := New(Config{Model: "m", APIKey: "k"})
	if got := client.failure(429, []byte(`[{"error":{"details":[{"retryDelay": "12.5s"}]}}]`)).RetryAfter; got != 12500*time.Millisecond {
		t.Errorf("the delay is %s", got)
	}
	if _, err := serve(t, Config{}, events(`{"error":{"code":402,"message":"Pay"}}`)).Complete(t.Context(), request, nil); causeOf(err) != Rejected {
		t.Errorf("a status in a stream gave %v", err)
	}
}

func TestRefusalsAndFiltersAreWhatTheyAre(t *testing.T) {
	for _, c := range []struct {
		api    API
		events []string
		want   string
	}{
		{ChatCompletions, []string{delta(`"refusal":"I cannot"`), finish("stop")}, "refused the model refused the task (I cannot)"},
		{ChatCompletions, []string{says("Well"), finish("content_filter")}, "filtered"},
		{ChatCompletions, []string{finish("content_filter: PROHIBITED_CONTENT")}, "filtered"},
		{Responses, []string{`{"type":"response.refusal.delta","delta":"No"}`, `{"type":"response.completed"}`}, "refused the"},
		{Responses, []string{`{"type":"response.incomplete","response":{"incomplete_details":{"reason":"content_filter"}}}`}, "filtered"},
	} {
		_, err := serve(t, Config{API: c.api}, events(c.events...)).Complete(t.Context(), request, nil)
		holds(t, fmt.Sprint(causeOf(err), " ", err), c.want)
	}
}

func TestUsageInEachServersWords(t *testing.T) {
	for report, want := range map[string]Usage{
		`"completion_tokens":10,"total_tokens":150`:                                                     {InputTokens: 100, OutputTokens: 50, ReasoningTokens: 40},
		`"completion_tokens":50,"total_tokens":150,"completion_tokens_details":{"reasoning_tokens":40}`: {InputTokens: 100, OutputTokens: 50, ReasoningTokens: 40},
		`"prompt_tokens_details":{"cached_tokens":60,"cache_write_tokens":30},"cost":0.5`:               {InputTokens: 100, CachedTokens: 60, CacheWriteTokens: 30, Cost: 0.5},
	} {
		reply, _ := serve(t, Config{}, events(finish("stop"), `{"choices":[],"usage":{"prompt_tokens":100,`+report+`}}`)).Complete(t.Context(), request, nil)
		if reply.Usage != want {
			t.Errorf("%s gives %+v", report, reply.Usage)
		}
	}
}

func TestReasoningAndPhaseGoBack(t *testing.T) {
	for want, c := range map[string]struct {
		api    API
		events []string
	}{
		`"reasoning":"Hm, so"`: {ChatCompletions, []string{delta(`"reasoning":"Hm,"`), delta(`"reasoning":" so"`), says("Yes"), finish("stop")}},
		`{"content":"Looking","phase":"commentary","role":"assistant","type":"message"},{"content":"Page"`: {Responses, []string{
			`{"type":"response.output_text.delta","delta":"Looking"}`,
			`{"type":"response.output_item.done","item":{"type":"message","phase":"commentary","content":[{"type":"output_text","text":"Looking"}]}}`, `{"type":"response.completed"}`,
		}},
	} {
		s := serve(t, Config{API: c.api}, events(c.events...), events(c.events...))
		reply, _ := s.Complete(t.Context(), request, nil)
		_, _ = s.Complete(t.Context(), after(reply), nil)
		holds(t, s.requests[1], want)
	}
}

func TestBreakpointsGoWhereTheyAreTaken(t *testing.T) {
	history := after(Reply{Message: Message{Role: Assistant, Calls: []Call{{"a", "back", "{}"}}}})
	for name, mark := range map[string]string{"anthropic/claude-x": "cache_control", "gpt-5.6-sol": "prompt_cache_breakpoint", "openai/gpt-6": "prompt_cache_breakpoint", "gpt-5.5": "", "gpt-35-turbo": ""} {
		s := serve(t, Config{Model: name}, events(finish("stop")), events(finish("stop")))
		_, _ = s.Complete(t.Context(), Request{Messages: history.Messages, Final: true}, nil)
		holds(t, s.sent(0, "messages"), "!cache")
		s.requests = nil
		_, _ = s.Complete(t.Context(), history, nil)
		if mark == "" {
			holds(t, s.requests[0], "!cache")
			continue
		}
		holds(t, s.sent(0, "messages.3"), mark, "Clicked")
		holds(t, s.sent(0, "messages.4"), "!"+mark, "Page")
	}
	s := serve(t, Config{Model: "claude-x"}, refusal("Unknown field cache_control"), events(finish("stop")))
	kept := s.KeepsPages()
	if _, err := s.Complete(t.Context(), history, nil); err != nil || !kept || s.KeepsPages() || strings.Contains(s.requests[1], "cache") {
		t.Errorf("got %v and %s", err, s.requests[1])
	}
}

func TestWhetherToKeepPagesIsLearntFromUsage(t *testing.T) {
	for _, c := range []struct{ model, details string }{{"deployment", `"cache_write_tokens":9000`}, {"claude-x", ""}} {
		s := serve(t, Config{Model: c.model}, events(finish("stop"), `{"choices":[],"usage":{"prompt_tokens":9000,"prompt_tokens_details":{`+c.details+`}}}`))
		history := after(Reply{Message: Message{Role: Assistant, Text: "Hm"}})
		history.Lasting = s.KeepsPages()
		_, _ = s.Complete(t.Context(), history, nil)
		if s.KeepsPages() == history.Lasting {
			t.Errorf("%s has not changed its mind", c.model)
		}
	}
}

func TestHeadersAreSecrets(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`Q[!-~]{6,20}`).Draw(t, "secret")
		client, _ := New(Config{Model: "m", Header: &http.Header{"Authorization": {"Bearer " + secret}}})
		if said := client.failure(rapid.IntRange(400, 599).Draw(t, "status"), []byte(`{"message":`+asJSON("No to "+secret)+`}`)).Message; strings.Contains(said, secret) {
			t.Fatal(said)
		}
	})
	var forwarded http.Header
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { forwarded = r.Header; named(stops("end_turn"))(w, r) }))
	defer elsewhere.Close()
	s := serve(t, Config{API: Anthropic, Header: &http.Header{"X-Team": {"blue"}}}, http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP)
	_, _ = s.Complete(t.Context(), request, nil)
	holds(t, fmt.Sprint(s.headers[0]), "blue", "sk-test")
	holds(t, fmt.Sprint(forwarded), "!blue", "!sk-test")
}

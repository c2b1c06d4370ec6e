package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"webagent/internal/testkit/testchrome"
	"webagent/internal/testkit/testmodel"
	"webagent/internal/testkit/testsite"
	"webagent/internal/text/optiontags"
	"webagent/loop"
)

var holds = testsite.Holds

func fromJSON(t *testing.T, text string) (o Options) {
	if err := json.Unmarshal([]byte(text), &o); err != nil {
		t.Fatal(err)
	}
	return o
}

func TestEachOptionHasWhatTheFrontEndsNeed(t *testing.T) {
	defaults := Options{}.withDefaults()
	for _, option := range optiontags.Of(&defaults) {
		if option.Group == "" || !strings.HasSuffix(option.Doc, ".") || (option.Arg != "file" && !strings.Contains(option.Doc, option.Arg)) {
			t.Errorf("%s needs a group, and a sentence of help that holds its arg", option.Name)
		}
		if !slices.Contains(strings.Fields("task checks assist limits behaviour detection model browser"), option.Group) || (option.Group == "limits" && !option.Value.CanInt() && !option.Value.CanFloat()) {
			t.Errorf("%s cannot be in the group %q", option.Name, option.Group)
		}
		if option.Value.IsZero() != (option.Default == "") {
			t.Errorf("the default of %s, %q, gives %v", option.Name, option.Default, option.Value)
		}
	}
	if s := (Options{MaxSteps: 7}).Settings(); s.MaxSteps != 7 || s.Detection.Patience != 30*time.Second || s.ApprovalTimeout != 5*time.Minute {
		t.Errorf("got %+v", s)
	}
}

func TestAFaultIsPutDownToItsOption(t *testing.T) {
	for given, want := range map[string]string{
		`{"max_steps": -1}`: "max_steps", `{"viewport": "big"}`: "viewport", `{"viewport": "9000x100"}`: "viewport", `{"locale": "no such"}`: "locale",
		`{"observer": "high", "flash": true}`: "observer", `{"schema": {"type": 3}}`: "schema", `{"load_state": [1]}`: "load_state",
		`{"expect": ["Saved", {"txet": "a"}]}`: "expect", `{"allow": ["other.test"]}`: "url", `{"headers": [{"name": "a b", "value": ""}]}`: "headers",
		// Taken alone, loop_idle would be too large for the default window.
		`{"loop_idle": 200, "loop_window": 300, "time_zone": "Mars/Base"}`: "time_zone",
	} {
		_, _, err := fromJSON(t, given).Resolve("shop.test")
		if bad, ok := errors.AsType[*OptionError](err); !ok || bad.Option != want {
			t.Errorf("%s gives %v", given, err)
		}
	}
}

func TestHostsComeFromTheStartURLAndErrorsHoldNoSecret(t *testing.T) {
	given := fromJSON(t, `{"headers": [{"name": "A", "value": "1"}], "basic_auth": [{"user": "u", "password": "p"}], "secrets": {"PIN": {"value": "open-sesame"}}}`)
	resolved, start, err := given.Resolve("www.shop.test:8080/a")
	if err != nil || start != "http://www.shop.test:8080/a" || given.Headers[0].Host != "" || given.Secrets["PIN"].Hosts != nil {
		t.Fatalf("got %q, %v, and the caller's options are now %+v", start, err, given)
	}
	holds(t, fmt.Sprint(resolved.Headers, resolved.BasicAuth, resolved.Secrets), "{www.shop.test:8080 A 1}", "{www.shop.test:8080 u p}", "open-sesame [shop.test")

	_, _, err = given.Resolve("")
	holds(t, err, "PIN has no host")
	given.Locale = "open-sesame"
	_, _, err = given.Resolve("shop.test")
	holds(t, err, "not a locale", "!open-sesame")
}

func TestRunNeedsOnlyOptions(t *testing.T) {
	testchrome.Need(t)
	site := testsite.Serve(t, `<button onclick="this.after('Saved')">Save</button>`)
	server := testmodel.Serve(t, testmodel.Done, `click {"ref":"<Save>"}`, testmodel.Done)
	t.Setenv("OPENAI_BASE_URL", server.URL)
	result, err := Run(t.Context(), "Save it.", site.URL, Options{Model: "scripted", Instructions: "Be brief.", Expect: Expect("Saved"), Temperature: new(0.5)})
	if err != nil || result.Status != loop.Succeeded || result.Steps != 3 {
		t.Fatalf("got %+v, %v", result, err)
	}
	holds(t, <-server.Asked, "Be brief.", `"temperature":0.5`)

	_, err = Run(t.Context(), "Save it.", site.URL, Options{Model: "scripted", Memory: true})
	holds(t, err, "Environment.Memory")
	_, err = Run(t.Context(), "Save it.", site.URL, Options{Model: "local"})
	holds(t, err, "run llama-server yourself")
}

func TestASubmittedTaskIsCheckedToo(t *testing.T) {
	testchrome.Need(t)
	t.Setenv("OPENAI_BASE_URL", testmodel.Serve(t, testmodel.Done, testmodel.Done).URL)
	a, err := Start(t.Context(), Options{Model: "scripted", Expect: Expect("{text: Saved, timeout: 0s}")}, Environment{})
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	listener := a.Listen()
	if err := a.Submit(loop.Task{Text: "Save it."}); err != nil {
		t.Fatal(err)
	}
	for e := range listener.Events() {
		if e.Kind == loop.RunEnded {
			holds(t, e.Result.Reason, "claimed success, but")
			return
		}
	}
}

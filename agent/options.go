package agent

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"webagent/agent/internal/assist"

	"webagent/browser"
	"webagent/fingerprint"
	"webagent/loop"
	"webagent/model"
)

// Options are all that a user can choose for a run. A zero field takes its default.
//
// The flag, the HTTP field, the MCP argument and the eval variant of an option all follow from its field's tags:
//
//	json       its name. The flag has dashes in place of underscores, unless the tag flag names another.
//	group      where it is offered. docs/architecture.md has the table.
//	doc        its help. arg picks the word of the help that stands for a flag's value.
//	byDefault  its value when it is not given.
//
// The other tags are limits that the HTTP API sets on its clients. Do not reorder the fields: the service
// recognises a repeated submission by a hash of this JSON.
type Options struct {
	Instructions   string          `json:"instructions,omitempty" group:"task" arg:"file" maxLength:"16000" doc:"Text to add to the system prompt."`
	Schema         json.RawMessage `json:"schema,omitempty" group:"task" arg:"file" doc:"A JSON Schema that the output must match."`
	Expect         Checks          `json:"expect,omitempty" group:"checks" arg:"check" doc:"A text, or a flow's check such as 'url: /done', that a claim of success must meet."`
	Approve        []string        `json:"approve,omitempty" group:"task" arg:"words" maxItems:"100" doc:"An action on an element whose name has these words waits for a person's yes."`
	ApproveTimeout Duration        `json:"approve_timeout,omitempty" group:"task" byDefault:"5m" doc:"How long to wait for a yes."`
	Ask            bool            `json:"ask,omitempty" group:"task" doc:"Let the model ask questions."`

	Observer string `json:"observer,omitempty" group:"assist" arg:"level" byDefault:"low" enum:"low,medium,high" doc:"At the level medium, the model checks each step and replans on failure. At high it also refines the plan."`
	Delegate bool   `json:"delegate,omitempty" group:"assist" doc:"Let the model hand subtasks to agents that work side by side."`
	Memory   bool   `json:"memory,omitempty" group:"assist" doc:"Offer lessons from earlier runs on the site, and keep this run's. All who use one database share them, or on a service all of one team."`

	MaxSteps      int      `json:"max_steps,omitempty" group:"limits" arg:"replies" byDefault:"50" minimum:"1" maximum:"10000" doc:"Limit on the model's replies."`
	MaxTime       Duration `json:"max_time,omitempty" group:"limits" doc:"Limit on a run's time, such as 5m. Over HTTP the default is 1h."`
	MaxTokens     int      `json:"max_tokens,omitempty" group:"limits" arg:"tokens" minimum:"0" doc:"Limit on a run's input and output tokens together."`
	ContextWindow int      `json:"context_window,omitempty" group:"model" arg:"tokens" minimum:"3000" maximum:"10000000" doc:"The model's size in tokens. The default is 64000, or 16384 for a local model. Over HTTP it is the server's setting."`

	Flash  bool `json:"flash,omitempty" group:"behaviour" doc:"Turn planning off."`
	Vision bool `json:"vision,omitempty" group:"behaviour" doc:"Offer the model screenshots and clicks by position."`

	NoLoopDetection bool     `json:"no_loop_detection,omitempty" group:"detection" doc:"Never nudge or stop a run that goes in circles."`
	Patience        Duration `json:"patience,omitempty" group:"detection" byDefault:"30s" doc:"How long waiting may bring nothing new."`
	LoopRepeats     int      `json:"loop_repeats,omitempty" group:"detection" arg:"uses" byDefault:"3" minimum:"1" doc:"How many uses of one fruitless action earn a nudge."`
	LoopIdle        int      `json:"loop_idle,omitempty" group:"detection" arg:"actions" byDefault:"6" minimum:"1" doc:"How many actions in a row with nothing new earn a nudge."`
	LoopWindow      int      `json:"loop_window,omitempty" group:"detection" arg:"steps" byDefault:"100" minimum:"1" doc:"How many steps the loop detector remembers."`

	Model           string   `json:"model,omitempty" group:"model" arg:"name" maxLength:"200" doc:"The model's name on the model server. The default is WEBAGENT_MODEL."`
	FallbackModel   string   `json:"fallback_model,omitempty" group:"model" arg:"name" maxLength:"200" doc:"The name of the model that takes over when the retries run out."`
	Guided          *bool    `json:"guided,omitempty" group:"model" doc:"Hold each reply to one thought and one call, which suits small models. It is on for a local model."`
	Temperature     *float64 `json:"temperature,omitempty" group:"model" minimum:"0" maximum:"2" doc:"The sampling temperature. The default is the model server's."`
	Seed            *int64   `json:"seed,omitempty" group:"model" doc:"The sampling seed. The default is the model server's."`
	ReasoningEffort string   `json:"reasoning_effort,omitempty" group:"model" arg:"effort" maxLength:"20" doc:"The effort of a reasoning model, such as none, low or high."`

	Allow                   []string          `json:"allow,omitempty" group:"browser" arg:"host" maxItems:"1000" doc:"Let requests go only to each such host and its subdomains."`
	RefusePrivate           bool              `json:"refuse_private,omitempty" group:"browser" doc:"Refuse private, loopback and link-local addresses."`
	Viewport                string            `json:"viewport,omitempty" group:"browser" arg:"size" maxLength:"20" doc:"The page's size in pixels. The default is 1280x800, or 390x844 for a phone."`
	Mobile                  bool              `json:"mobile,omitempty" group:"browser" doc:"Emulate a phone."`
	Locale                  string            `json:"locale,omitempty" group:"browser" arg:"tag" maxLength:"40" doc:"A language tag, such as de-DE."`
	TimeZone                string            `json:"time_zone,omitempty" group:"browser" arg:"name" maxLength:"60" pattern:"^[A-Za-z0-9_+/-]*$" patternDescription:"a name such as Europe/Oslo" doc:"A time zone's name, such as Europe/Oslo."`
	Headers                 []Header          `json:"headers,omitempty" group:"browser" flag:"header" arg:"header" maxItems:"100" doc:"An extra header for one host, by default that of the start URL."`
	BasicAuth               []BasicAuth       `json:"basic_auth,omitempty" group:"browser" arg:"login" maxItems:"100" doc:"A login for one host, by default that of the start URL."`
	IgnoreCertificateErrors bool              `json:"ignore_certificate_errors,omitempty" group:"browser" doc:"Accept self-signed certificates."`
	ViewTokens              int               `json:"view_tokens,omitempty" group:"browser" arg:"tokens" minimum:"200" maximum:"100000" doc:"Cap on the tokens of a view of the page. The default is 3000, or a quarter of a small context window."`
	Secrets                 map[string]Secret `json:"secrets,omitempty" group:"browser" flag:"secret" arg:"variable" maxProperties:"100" doc:"A variable whose value the model types as ${secret.NAME} and never sees, by default on the start URL's site only."`
	LoadState               json.RawMessage   `json:"load_state,omitempty" group:"browser" arg:"file" doc:"Cookies and local storage to start with, in Playwright's storageState format."`

	AllowScript bool `json:"allow_script,omitempty" group:"task" doc:"Let the model run JavaScript in the page. It cannot go with secrets, approvals or once, which a script could get around."`

	Once        []string `json:"once,omitempty" group:"task" arg:"words" maxItems:"100" doc:"An element whose name has these words works only once in a run."`
	RescueModel string   `json:"rescue_model,omitempty" group:"assist" arg:"name" maxLength:"200" doc:"The name of a stronger model, which answers from change_strategy until there is progress."`
	Verify      string   `json:"verify,omitempty" group:"assist" arg:"way" byDefault:"rules" enum:"rules,judge,off" doc:"The way to question a claim of success: by rules, also by a model as judge, or off."`
	FailOnDoubt bool     `json:"fail_on_doubt,omitempty" group:"assist" doc:"End a run as failed if there is a doubt about its claim of success."`

	MaxCost   float64 `json:"max_cost,omitempty" group:"limits" arg:"cost" minimum:"0" doc:"Limit on a run's cost, in the currency of the model's prices."`
	KeepPages *bool   `json:"keep_pages,omitempty" group:"model" doc:"Keep earlier pages in the conversation, so that each request extends the last. It is on where the model's server needs that, as for Claude."`

	ApproveWrites bool `json:"approve_writes,omitempty" group:"task" doc:"Every request other than GET, HEAD and OPTIONS waits for a person's yes. WebSockets are refused."`
}

// Settings returns what the options mean for the loop.
func (o Options) Settings() loop.Settings {
	o = o.withDefaults()
	return loop.Settings{
		MaxSteps: o.MaxSteps, MaxTime: time.Duration(o.MaxTime), MaxTokens: o.MaxTokens, MaxCost: o.MaxCost, ContextWindow: o.ContextWindow,
		Flash: o.Flash, Vision: o.Vision, Ask: o.Ask, ApprovalTimeout: time.Duration(o.ApproveTimeout), Schema: o.Schema,
		NoLoopDetection: o.NoLoopDetection, Once: o.Once, Verify: loop.Verification(strings.ToLower(o.Verify)), FailOnDoubt: o.FailOnDoubt,
		Detection: fingerprint.Config{Patience: time.Duration(o.Patience), Repeats: o.LoopRepeats, Idle: o.LoopIdle, Window: o.LoopWindow},
	}
}

// PageOptions returns what the options mean for a page. The caller adds what names its own files: Files and Downloads.
func (o Options) PageOptions() browser.PageOptions {
	page := browser.PageOptions{
		Allow: o.Allow, RefusePrivate: o.RefusePrivate, Approve: o.Approve, Mobile: o.Mobile, Locale: o.Locale, TimeZone: o.TimeZone,
		IgnoreCertificateErrors: o.IgnoreCertificateErrors, ViewTokens: o.ViewTokens, Journal: len(o.Expect) > 0, AllowScript: o.AllowScript,
		ApproveWrites: o.ApproveWrites,
	}
	page.Width, page.Height, _ = browser.ParseViewport(o.Viewport)
	page.FitView(o.ContextWindow)
	for _, h := range o.Headers {
		page.Headers = append(page.Headers, browser.Header(h))
	}
	for _, login := range o.BasicAuth {
		page.Headers = append(page.Headers, browser.BasicAuth(login.Host, login.User, login.Password))
	}
	for _, name := range slices.Sorted(maps.Keys(o.Secrets)) {
		page.Secrets = append(page.Secrets, browser.Secret{Name: name, Value: o.Secrets[name].Value, Hosts: o.Secrets[name].Hosts})
	}
	return page
}

// ModelConfig returns base with what the options mean for a model. The caller sets its name, from Model or FallbackModel.
func (o Options) ModelConfig(base model.Config) model.Config {
	base.Guided = *cmp.Or(o.Guided, &base.Guided)
	base.Temperature, base.Seed = cmp.Or(o.Temperature, base.Temperature), cmp.Or(o.Seed, base.Seed)
	base.ReasoningEffort, base.KeepPages = cmp.Or(o.ReasoningEffort, base.ReasoningEffort), cmp.Or(o.KeepPages, base.KeepPages)
	return base
}

// assists returns what the options mean for the observer, subtasks and site memory.
func (o Options) assists() assist.Options {
	return assist.Options{Observer: o.Observer, Delegate: o.Delegate, Memory: o.Memory}
}

package request

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"webagent/agent/internal/assist"
	"webagent/browser"
	"webagent/fingerprint"
	"webagent/loop"
	"webagent/model"
)

// Agent holds the agent's limits and options.
type Agent struct {
	MaxSteps        int      `json:"max_steps,omitempty" minimum:"1" maximum:"10000" doc:"Limit on the model's replies. Default: 50."`
	MaxTime         Duration `json:"max_time,omitempty" doc:"Limit on the time from the start. Default, also for 0s: 1h."`
	MaxTokens       int      `json:"max_tokens,omitempty" minimum:"0" doc:"Limit on input and output tokens together."`
	ContextWindow   int      `json:"context_window,omitempty" minimum:"3000" maximum:"10000000" doc:"The model's size in tokens. Default: the server's setting."`
	Flash           bool     `json:"flash,omitempty" doc:"Turn planning off."`
	Vision          bool     `json:"vision,omitempty" doc:"Offer the model screenshots and clicks by position."`
	NoLoopDetection bool     `json:"no_loop_detection,omitempty" doc:"Never nudge or stop a run that goes in circles."`
	Patience        Duration `json:"patience,omitempty" doc:"How long waiting may bring nothing new. Default: 30s."`
	LoopRepeats     int      `json:"loop_repeats,omitempty" minimum:"1" doc:"Uses of one fruitless action that earn a nudge. Default: 3."`
	LoopIdle        int      `json:"loop_idle,omitempty" minimum:"1" doc:"Actions in a row with nothing new that earn a nudge. Default: 6."`
	LoopWindow      int      `json:"loop_window,omitempty" minimum:"1" doc:"Steps that the detector remembers. Default: 100."`
}

// defaultMaxTime keeps a question that nobody answers from holding a worker for good.
const defaultMaxTime = time.Hour

// Settings returns the loop's settings. contextWindow is the server's.
func (r Request) Settings(contextWindow int) loop.Settings {
	a := r.Options().Agent
	s := loop.Settings{
		MaxSteps: a.MaxSteps, MaxTime: cmp.Or(time.Duration(a.MaxTime), defaultMaxTime), MaxTokens: a.MaxTokens, ContextWindow: cmp.Or(a.ContextWindow, contextWindow),
		Flash: a.Flash, Vision: a.Vision, NoLoopDetection: a.NoLoopDetection,
		Detection: fingerprint.Config{Patience: time.Duration(a.Patience), Repeats: a.LoopRepeats, Idle: a.LoopIdle, Window: a.LoopWindow},
	}
	if t := r.Task; t != nil {
		s.Ask, s.ApprovalTimeout, s.Schema = t.Ask, time.Duration(t.ApproveTimeout), t.Schema
	}
	return s
}

// Aids returns the options for harder tasks.
func (t *Task) Aids() assist.Options {
	return assist.Options{Observer: t.Observer, Delegate: t.Delegate, Memory: t.Memory}
}

// Model chooses among the models of the server's own model server.
type Model struct {
	Model           string   `json:"model,omitempty" maxLength:"200" doc:"A model on the server's model server. Default: the server's model."`
	FallbackModel   string   `json:"fallback_model,omitempty" maxLength:"200" doc:"The model that takes over when the retries run out."`
	Guided          *bool    `json:"guided,omitempty" doc:"Hold each reply to one thought and one call, which suits small models."`
	Temperature     *float64 `json:"temperature,omitempty" minimum:"0" maximum:"2"`
	Seed            *int64   `json:"seed,omitempty"`
	ReasoningEffort string   `json:"reasoning_effort,omitempty" maxLength:"20" doc:"Such as none, low or high."`
}

// Change returns the function for model.Client.Vary that gives the named model these settings.
func (m Model) Change(name string) func(*model.Config) {
	return func(c *model.Config) {
		if name != "" && name != c.Model {
			c.Model, c.Prices = name, model.Prices{}
		}
		if c.Guided = *cmp.Or(m.Guided, &c.Guided); c.Guided {
			c.API = model.ChatCompletions
		}
		c.Temperature, c.Seed, c.ReasoningEffort = cmp.Or(m.Temperature, c.Temperature), cmp.Or(m.Seed, c.Seed), cmp.Or(m.ReasoningEffort, c.ReasoningEffort)
	}
}

// Browser holds the settings that a page is opened with.
type Browser struct {
	Allow                   []string    `json:"allow,omitempty" maxItems:"1000" doc:"The only hosts that requests may go to, with their subdomains."`
	RefusePrivate           bool        `json:"refuse_private,omitempty" doc:"Refuse private addresses even if the server allows them."`
	Viewport                string      `json:"viewport,omitempty" maxLength:"20" doc:"Width and height. Default: 1280x800."`
	Mobile                  bool        `json:"mobile,omitempty" doc:"Emulate a phone."`
	Locale                  string      `json:"locale,omitempty" maxLength:"40" doc:"A language tag, such as de-DE."`
	TimeZone                string      `json:"time_zone,omitempty" maxLength:"60" pattern:"^[A-Za-z0-9_+/-]*$" patternDescription:"a name such as Europe/Oslo"`
	Headers                 []Header    `json:"headers,omitempty" maxItems:"100"`
	BasicAuth               []BasicAuth `json:"basic_auth,omitempty" maxItems:"100"`
	IgnoreCertificateErrors bool        `json:"ignore_certificate_errors,omitempty" doc:"Accept self-signed certificates."`
	ViewTokens              int         `json:"view_tokens,omitempty" minimum:"200" maximum:"100000" doc:"Cap on the tokens of a view of the page. Default: 3000."`
}

// Header is an extra request header for one host.
type Header struct {
	Host  string `json:"host,omitempty" maxLength:"300" doc:"Default: that of the task's url."`
	Name  string `json:"name" maxLength:"200"`
	Value string `json:"value" maxLength:"16000"`
}

// BasicAuth signs in to one host.
type BasicAuth struct {
	Host     string `json:"host,omitempty" maxLength:"300" doc:"Default: that of the task's url."`
	User     string `json:"user" maxLength:"1000"`
	Password string `json:"password" maxLength:"4096"`
}

// Page returns the page's settings, without its files. The request must have been checked.
func (r Request) Page(allowPrivate bool, contextWindow int) browser.PageOptions {
	o := r.Options()
	page := browser.PageOptions{
		Allow: o.Allow, RefusePrivate: o.RefusePrivate || !allowPrivate, RefuseAPI: allowPrivate, Mobile: o.Mobile, Locale: o.Locale, TimeZone: o.TimeZone,
		IgnoreCertificateErrors: o.IgnoreCertificateErrors, ViewTokens: o.ViewTokens, Headers: o.headers(),
	}
	page.Width, page.Height, _ = browser.ParseViewport(o.Viewport)
	page.FitView(cmp.Or(o.ContextWindow, contextWindow))
	for _, name := range slices.Sorted(maps.Keys(o.Secrets)) {
		page.Secrets = append(page.Secrets, browser.Secret{Name: name, Value: o.Secrets[name].Value, Hosts: o.Secrets[name].Hosts})
	}
	if t := r.Task; t != nil {
		// A later run of a session may have checks.
		page.Approve, page.Journal = t.Approve, len(t.Expect) > 0 || t.SessionID != ""
	}
	return page
}

func (b Browser) headers() (all []browser.Header) {
	for _, h := range b.Headers {
		all = append(all, browser.Header(h))
	}
	for _, a := range b.BasicAuth {
		all = append(all, browser.BasicAuth(a.Host, a.User, a.Password))
	}
	return all
}

// State reads LoadState. It is nil without one.
func (o *Options) State() (state *browser.State, err error) {
	if len(o.LoadState) > 0 {
		err = json.Unmarshal(o.LoadState, &state)
	}
	return state, err
}

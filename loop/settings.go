package loop

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"webagent/browser"
	"webagent/fingerprint"
	"webagent/internal/text/schemas"
	"webagent/model"
)

const (
	defaultMaxSteps        = 50
	maxMaxSteps            = 10000
	defaultContextWindow   = 64000
	minContextWindow       = 3000
	defaultApprovalTimeout = 5 * time.Minute
)

// Config is what a Session is made of.
type Config struct {
	// Model decides what to do. Required.
	Model model.Model
	// Fallback takes over for the rest of a turn when Model's retries run out.
	Fallback model.Model
	// Rescue answers from change_strategy until there is progress. It is also the judge of VerifyJudge.
	Rescue model.Model
	// Page is where the session acts. Required. The caller closes it after the session.
	Page *browser.Page
	// Instructions are added to the system prompt.
	Instructions string
	// Tools are offered beside the built-in ones.
	Tools []Tool
	Hooks Hooks
	// Earlier is the conversation of a session that this one carries on.
	Earlier *Conversation
	// Settings apply to each turn until a submission replaces them.
	Settings Settings
}

// Hooks let the caller take part in a turn. An error from one ends the turn as Errored.
type Hooks struct {
	// BeforeModel runs before each step's request. What it returns is added to the last message.
	BeforeModel func(context.Context, Moment) (string, error)
	// BeforeCompaction runs before the conversation is shortened. What it returns is added to the last message.
	BeforeCompaction func(context.Context, Moment) (string, error)
	// BeforeAction runs before each tool that acts or waits, while its refs still hold. The function that
	// it returns, if any, gets what the action came to.
	BeforeAction func(ctx context.Context, tool string, arguments map[string]string) func(browser.Outcome, error)
	// OnEvent gets each event before the turn goes on, one at a time. It must not block or call the session.
	OnEvent func(Event)
	// Save gets each result before it is published.
	Save func(context.Context, Result) error
}

// Moment is what a hook is told.
type Moment struct {
	Run  string `json:"run"`
	Task string `json:"task"`
	// Step is the number of the step that is about to be taken, from 1.
	Step int    `json:"step"`
	URL  string `json:"url"`
	// Page is the view that the model is about to get.
	Page string `json:"page"`
	// Messages is the conversation so far.
	Messages []model.Message `json:"messages"`
}

// Settings are a turn's limits and options. A zero field takes its default.
type Settings struct {
	// MaxSteps limits the model's replies. Default: 50.
	MaxSteps int
	// MaxTime limits the turn. The closing call gets a quarter as much again, or 20 seconds. Default: no limit.
	MaxTime time.Duration
	// MaxTokens limits input and output tokens together. It is checked before each step. Default: no limit.
	MaxTokens int
	// ContextWindow is the model's size in tokens, which no request exceeds. Default: 64,000.
	ContextWindow int
	// Flash turns planning off.
	Flash bool
	// NoLoopDetection turns the ladder off.
	NoLoopDetection bool
	Detection       fingerprint.Config
	// Vision offers screenshots and clicks by position.
	Vision bool
	// LookOnly offers only the tools that leave the page as it is.
	LookOnly bool
	// Ask offers the ask tool. Someone has to answer its questions.
	Ask bool
	// AskToRetry puts a question when the model's retries run out, instead of ending the turn.
	AskToRetry bool
	// ApprovalTimeout is how long an action waits for a yes before the turn ends as Denied. Default: 5 minutes.
	ApprovalTimeout time.Duration
	// Schema is a JSON Schema that a successful run's output must match.
	Schema json.RawMessage
	// Once names the elements that work only once in a turn, as browser.WithOnce has it.
	Once []string
	// Verify says how a claim of success is questioned. Default: VerifyRules.
	Verify Verification
	// FailOnDoubt ends a turn as Failed if its claim of success has a doubt.
	FailOnDoubt bool
	// MaxCost limits Usage.Cost. It is checked before each step, and a reply of unknown cost ends the turn. Default: no limit.
	MaxCost float64
}

// Validate reports the first setting that cannot work.
func (s Settings) Validate() error {
	switch {
	case s.MaxSteps < 0 || s.MaxSteps > maxMaxSteps:
		return fmt.Errorf("the step limit must be between 1 and %d", maxMaxSteps)
	case s.MaxTime < 0 || s.ApprovalTimeout < 0 || s.MaxTokens < 0 || !(s.MaxCost >= 0):
		return errors.New("the limits on time, tokens and cost cannot be negative")
	case !slices.Contains([]Verification{"", VerifyRules, VerifyJudge, VerifyOff}, s.Verify):
		return errors.New("a claim is verified by rules, by a judge, or not at all: give rules, judge or off")
	case s.FailOnDoubt && s.Verify == VerifyOff:
		return errors.New("there are no doubts to fail on while verify is off: leave out one of the two")
	case s.ContextWindow != 0 && s.ContextWindow < minContextWindow:
		return fmt.Errorf("the context window must be at least %d tokens", minContextWindow)
	}
	if _, err := schemas.Compile(s.Schema); err != nil {
		return err
	}
	return s.Detection.Validate()
}

// frozen returns a copy with its defaults filled in, which shares nothing with s.
func (s Settings) frozen() Settings {
	s.MaxSteps, s.ContextWindow = cmp.Or(s.MaxSteps, defaultMaxSteps), cmp.Or(s.ContextWindow, defaultContextWindow)
	s.ApprovalTimeout, s.Schema = cmp.Or(s.ApprovalTimeout, defaultApprovalTimeout), slices.Clone(s.Schema)
	s.Once = slices.Clone(s.Once)
	return s
}

// Package agent puts a run together from its options. The command line, the HTTP service, the MCP server and
// evals all start their tasks here, each with the page and the models that it keeps. It is also the short way in for a Go program:
//
//	result, err := agent.Run(ctx, "Find the opening hours", "example.com", agent.Options{MaxSteps: 20})
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"webagent/internal/process/localmodel"

	"webagent/agent/internal/assist"
	"webagent/browser"
	"webagent/flow"
	"webagent/loop"
	"webagent/model"
)

// The site memory, which Options.Memory turns on.
type (
	// Memory reads and writes the lessons of any number of runs.
	Memory = assist.Memory
	// Lesson is something that a run found out about a site.
	Lesson = assist.Lesson
	// LessonStore is where a Memory keeps its lessons. api.OpenLessons returns one.
	LessonStore = assist.LessonStore
)

// Environment is what a program gives an agent, as opposed to what a user chooses. All of it is optional.
type Environment struct {
	// Model and Fallback are used as they are, and the options of the group model then have no effect on them.
	// Without a Model, those options say which to use on the server that model.Config.FromEnvironment finds.
	Model, Fallback model.Model
	// Rescue is needed for Options.RescueModel, unless Model is a *model.Client whose server has that model too.
	Rescue model.Model
	// Page is where the agent acts, and should come from Options.OpenPage. Default: a page in a Chrome of the agent's own.
	Page *browser.Page
	// Memory is needed for Options.Memory.
	Memory *Memory
	// Tools are offered beside the built-in ones.
	Tools []loop.Tool
	Hooks loop.Hooks
	// BeforeSubtaskAction runs before each action of a subtask, which Hooks do not hear of. It may end the context.
	BeforeSubtaskAction func(context.Context)
	// Earlier is a conversation to carry on.
	Earlier *loop.Conversation
	// AskToRetry puts a question when the model's retries run out, in place of ending the run.
	AskToRetry bool
}

// Agent is a session with all that its options ask for.
type Agent struct {
	*loop.Session
	verify func(context.Context) error
	// own closes what Start opened.
	own []func()
}

// Run carries out one task in a Chrome of its own. startURL may be empty. An error means that the task could not begin.
func Run(ctx context.Context, task, startURL string, options Options) (loop.Result, error) {
	options, start, err := options.Resolve(startURL)
	if err != nil {
		return loop.Result{}, err
	}
	a, err := Start(ctx, options, Environment{})
	if err != nil {
		return loop.Result{}, err
	}
	defer a.Close()
	return a.Run(ctx, loop.Task{Text: task, URL: start})
}

// Start returns an agent that is ready for tasks. ctx bounds the start only.
func Start(ctx context.Context, options Options, env Environment) (_ *Agent, err error) {
	options, _, err = options.Resolve("")
	if err != nil {
		return nil, err
	}
	if options.Memory && env.Memory == nil {
		return nil, &OptionError{Option: "memory", Err: errors.New("there is nowhere to keep lessons: set Environment.Memory")}
	}
	a := &Agent{}
	defer func() {
		if err != nil {
			a.Close()
		}
	}()
	if env.Model == nil {
		if err := a.openModels(options, &env); err != nil {
			return nil, err
		}
	}
	if env.Rescue == nil && options.RescueModel != "" {
		if env.Rescue, err = rescuerOf(env.Model, options.RescueModel); err != nil {
			return nil, &OptionError{Option: "rescue_model", Err: err}
		}
	}
	if env.Page == nil {
		if env.Page, err = a.openBrowser(ctx, options); err != nil {
			return nil, err
		}
	}
	config := loop.Config{
		Model: env.Model, Fallback: env.Fallback, Rescue: env.Rescue, Page: env.Page, Tools: slices.Clone(env.Tools), Hooks: env.Hooks, Earlier: env.Earlier,
		Instructions: options.Instructions, Settings: options.Settings(),
	}
	config.Settings.AskToRetry = env.AskToRetry
	options.assists().Attach(&config, assist.Host{Memory: env.Memory, BeforeSubtaskAction: env.BeforeSubtaskAction})
	if checks, _ := options.Expect.Parse(); checks != nil {
		a.verify = flow.Verify(env.Page, env.Model, checks...)
	}
	if a.Session, err = loop.NewSession(config); err != nil {
		return nil, err
	}
	a.own = append(a.own, a.Session.Close)
	return a, nil
}

// Run carries out a task and waits for its result. A claim of success has to meet Options.Expect, and then the task's own Verify.
func (a *Agent) Run(ctx context.Context, task loop.Task) (loop.Result, error) {
	return a.Session.Run(ctx, a.withChecks(task))
}

// Submit hands something to the session and returns at once. A task is checked as in Run.
func (a *Agent) Submit(submission loop.Submission) error {
	if task, ok := submission.(loop.Task); ok {
		submission = a.withChecks(task)
	}
	return a.Session.Submit(submission)
}

func (a *Agent) withChecks(task loop.Task) loop.Task {
	if own := task.Verify; own == nil {
		task.Verify = a.verify
	} else if a.verify != nil {
		task.Verify = func(ctx context.Context) error { return cmp.Or(a.verify(ctx), own(ctx)) }
	}
	return task
}

// Close ends the session, and the Chrome that Start opened, if it did.
func (a *Agent) Close() {
	for _, undo := range slices.Backward(a.own) {
		undo()
	}
}

func (a *Agent) openModels(options Options, env *Environment) (err error) {
	open := func(name string) (model.Model, error) {
		if localmodel.Is(name, os.Getenv("OPENAI_BASE_URL") != "") {
			return nil, fmt.Errorf("only the webagent command can start the local model %s: run llama-server yourself, and set OPENAI_BASE_URL", name)
		}
		client, err := model.New(options.ModelConfig(model.Config{Model: name}.FromEnvironment()))
		if err != nil {
			return nil, err
		}
		a.own = append(a.own, client.Close)
		return client, nil
	}
	env.Model, err = open(cmp.Or(options.Model, os.Getenv("WEBAGENT_MODEL")))
	if err == nil && env.Fallback == nil && options.FallbackModel != "" {
		env.Fallback, err = open(options.FallbackModel)
	}
	return err
}

// rescuerOf returns the named model of the main one's server. That model's prices are not known, and it needs no guiding.
func rescuerOf(main model.Model, name string) (model.Model, error) {
	client, ok := main.(*model.Client)
	if !ok {
		return nil, errors.New("there is no server to ask for that model: set Environment.Rescue")
	}
	return client.Vary(func(c *model.Config) { c.Model, c.Prices, c.Guided, c.Prefill = name, model.Prices{}, false, false })
}

func (a *Agent) openBrowser(ctx context.Context, options Options) (*browser.Page, error) {
	chrome, err := browser.Launch(ctx, browser.Options{Path: os.Getenv("WEBAGENT_CHROME")})
	if err != nil {
		return nil, err
	}
	a.own = append(a.own, chrome.Close)
	return options.OpenPage(ctx, chrome, nil)
}

// OpenPage opens a page with these options and their login state, in the browser's profile if it has one.
// adjust, if it is given, adds to the page's settings first.
func (o Options) OpenPage(ctx context.Context, chrome *browser.Browser, adjust func(*browser.PageOptions)) (*browser.Page, error) {
	settings := o.PageOptions()
	settings.InProfile = true
	if adjust != nil {
		adjust(&settings)
	}
	state, err := o.State()
	if err != nil {
		return nil, err
	}
	page, err := chrome.NewPage(ctx, settings)
	if err != nil || state == nil {
		return page, err
	}
	if err := page.LoadState(ctx, *state); err != nil {
		page.Close()
		return nil, fmt.Errorf("the login state did not load: %w", err)
	}
	return page, nil
}

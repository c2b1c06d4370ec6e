package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"webagent/agent/internal/assist"
	"webagent/browser"
	"webagent/fingerprint"
	"webagent/internal/text/textfile"
	"webagent/loop"
)

// closers undoes what was set up, last first.
type closers []func()

func (c *closers) add(undo func()) { *c = append(*c, undo) }

func (c *closers) close() {
	for _, undo := range slices.Backward(*c) {
		undo()
	}
	*c = nil
}

// agentFlags are those of every command that runs tasks.
type agentFlags struct {
	model     modelFlags
	browser   browserFlags
	checks    checkFlags
	report    runReport
	settings  loop.Settings
	aids      assist.Options
	db        databaseFlag
	url       string
	schema    string
	events    string
	hook      string
	saveState string
	quiet     bool
	// instructions is a path, and then the text of that file.
	instructions string
}

func (f *agentFlags) register(set *pflag.FlagSet) {
	s := &f.settings
	set.SortFlags = false
	registerBudget(set, s)
	set.StringVar(&f.instructions, "instructions", "", "text `file` to add to the system prompt")
	set.BoolVar(&s.Ask, "ask", s.Ask, "let the model ask you questions")
	set.StringVar(&f.schema, "schema", "", "JSON Schema `file` that the output must match")
	registerFiles(set, &f.browser.page)
	set.StringArrayVar(&f.browser.page.Approve, "approve", nil, "ask you before acting on an element whose name has these `words` (repeatable, or with commas)")
	set.DurationVar(&s.ApprovalTimeout, "approve-timeout", 5*time.Minute, "how long to wait for a yes")
	set.StringVar(&f.saveState, "save-state", "", "save the cookies and local storage to this `file` after a task succeeds")
	set.StringVar(&f.events, "events", "", "write every event to this `file`, as JSON Lines")
	set.StringVar(&f.hook, "hook", "", "shell `command` run before each model call and compaction; it gets JSON, and what it prints goes to the model")
	set.BoolVarP(&f.quiet, "quiet", "q", false, "show no progress")
	registerBehaviour(set, s, &f.aids)
	f.db.register(set)
	f.model.register(set)
	f.browser.register(set)
}

func registerBudget(set *pflag.FlagSet, s *loop.Settings) {
	set.IntVar(&s.MaxSteps, "max-steps", 50, "limit on the model's `replies`")
	set.DurationVar(&s.MaxTime, "max-time", 0, "limit on a run's time, such as 5m")
	set.IntVar(&s.MaxTokens, "max-tokens", 0, "limit on a run's input and output `tokens` together")
}

func registerFiles(set *pflag.FlagSet, page *browser.PageOptions) {
	set.StringArrayVar(&page.Files, "file", nil, "`path` of a file that the model may upload (repeatable)")
	set.StringVar(&page.Downloads, "downloads", "", "`folder` for downloads (default: downloads in $WEBAGENT_HOME)")
}

func registerBehaviour(set *pflag.FlagSet, s *loop.Settings, chosen *assist.Options) {
	set.BoolVar(&s.Flash, "flash", false, "turn planning off")
	set.BoolVar(&s.Vision, "vision", false, "offer the model screenshots and clicks by position")
	set.StringVar(&chosen.Observer, "observer", assist.Low, "at the `level` medium, the model checks each step and replans on failure; high also refines the plan")
	set.BoolVar(&chosen.Delegate, "delegate", false, "let the model hand subtasks to agents that work side by side")
	set.BoolVar(&chosen.Memory, "memory", false, "offer lessons from earlier runs on the site, and keep this run's")
	set.BoolVar(&s.NoLoopDetection, "no-loop-detection", false, "never nudge or stop a run that goes in circles")
	registerDetection(set, &s.Detection)
}

func readInstructions(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	text, err := textfile.Read(path, 64<<10)
	return strings.TrimSpace(strings.ReplaceAll(string(text), "\r\n", "\n")), cmp.Or(err, textfile.CheckUTF8(path, text))
}

func registerDetection(set *pflag.FlagSet, c *fingerprint.Config) {
	set.DurationVar(&c.Patience, "patience", 30*time.Second, "how long waiting may bring nothing new")
	set.IntVar(&c.Repeats, "loop-repeats", 3, "`uses` of one fruitless action that earn a nudge")
	set.IntVar(&c.Idle, "loop-idle", 6, "`actions` in a row with nothing new that earn a nudge")
	set.IntVar(&c.Window, "loop-window", 100, "`steps` that the detector remembers")
}

// resolve checks everything that can be checked before anything starts.
func (f *agentFlags) resolve() (err error) {
	s, page := &f.settings, &f.browser.page
	if s.ApprovalTimeout == 0 {
		return errors.New("--approve-timeout must be above 0")
	}
	if f.aids.Delegate && f.checks.saveFlow != "" {
		return errors.New("a flow cannot hold what subtasks do side by side: leave out --delegate or --save-flow")
	}
	if err := cmp.Or(prepareOutput("--report", f.report.path), checkWritable("--save-state", f.saveState), f.checks.resolve()); err != nil {
		return err
	}
	page.Journal = len(f.checks.checks) > 0
	if f.url, err = f.browser.resolve(f.url); err != nil {
		return err
	}
	if f.instructions, err = readInstructions(f.instructions); err != nil {
		return err
	}
	if f.schema != "" {
		if s.Schema, err = textfile.ReadJSON(f.schema, 64<<10); err != nil {
			return err
		}
	}
	if err := f.model.resolve(); err != nil {
		return err
	}
	s.AskToRetry = isTerminal(os.Stdin) && isTerminal(os.Stderr)
	return resolveAgent(s, f.aids, page, f.model.contextWindow)
}

// resolveAgent checks the flags of registerBudget, registerFiles and registerBehaviour, and fits them to the model.
func resolveAgent(s *loop.Settings, chosen assist.Options, page *browser.PageOptions, contextWindow int) error {
	if s.MaxSteps == 0 || s.Detection.Patience == 0 {
		return errors.New("--max-steps and --patience must be above 0")
	}
	if err := os.MkdirAll(cmp.Or(page.Downloads, "."), 0o750); err != nil {
		return fmt.Errorf("cannot keep downloads there (%w): give --downloads a folder of yours", err)
	}
	page.Downloads = cmp.Or(page.Downloads, filepath.Join(home(), "downloads"))
	s.ContextWindow = contextWindow
	page.FitView(contextWindow)
	return cmp.Or(s.Validate(), chosen.Validate(*s))
}

// open starts the browser and the model, and returns a session on them. task is its first, which gets the checks.
func (f *agentFlags) open(ctx context.Context, closing *closers, task *loop.Task) (*loop.Session, error) {
	config := loop.Config{Settings: f.settings, Instructions: f.instructions, Hooks: commandHooks(f.hook)}
	// A failed run may have been logged out, and must not replace a state that works.
	config.Hooks.Save = func(ctx context.Context, result loop.Result) error {
		if result.Status != loop.Succeeded {
			return nil
		}
		return saveState(ctx, config.Page, f.saveState)
	}
	var host assist.Host
	var err error
	if f.aids.Memory {
		if host.Memory, err = f.db.openMemory(ctx, closing); err != nil {
			return nil, err
		}
	}
	if config.Page, err = f.browser.open(ctx, closing); err != nil {
		return nil, err
	}
	if config.Model, config.Fallback, err = f.model.openBoth(ctx, closing); err != nil {
		return nil, err
	}
	f.checks.attach(task, &config, &f.browser)
	f.report.attach(&config)
	f.aids.Attach(&config, host)
	session, err := loop.NewSession(config)
	if err == nil {
		closing.add(session.Close)
	}
	return session, err
}

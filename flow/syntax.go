package flow

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"webagent/browser"
	"webagent/internal/text/yamlfile"
)

// fileVersion is the latest version of flow files. One that gives none has version 1.
const fileVersion = 2

// Schema returns the JSON Schema of flow files, for editors.
func Schema() []byte { return yamlfile.Schema[file]("webagent flow") }

type file struct {
	At          yamlfile.Place
	Spot        yamlfile.Spot
	Version     int                 `key:"version" doc:"The format's version: 2. Without it, the looser rules of version 1 apply."`
	Name        string              `key:"name" doc:"The flow's name in reports. Default: the file's."`
	Description string              `key:"description" doc:"A note for readers."`
	Tags        []string            `key:"tags" doc:"Words for --tag and --skip-tag."`
	URL         *address            `key:"url" doc:"The page to start on."`
	Vars        map[string]variable `key:"vars" doc:"Variables, for ${name}. --var wins."`
	Secrets     map[string][]string `key:"secrets" doc:"The hosts where each secret may be typed. Default: the start URL's site."`
	Files       []string            `key:"files" doc:"The files that ai steps may upload."`
	Needs       *needs              `key:"needs" doc:"Flows that must pass first. Their variables and login state are passed on."`
	Browser     *browserSettings    `key:"browser" doc:"The browser's settings."`
	Timeout     *time.Duration      `key:"timeout" doc:"How long steps and checks retry. Default: 5s."`
	Problems    *problemRules       `key:"problems" doc:"What to do about script errors, failed requests and unexpected alerts."`
	Setup       []step              `key:"setup" doc:"Steps that run before the url is opened, such as request, stub, cookie and clock."`
	Steps       []step              `key:"steps,required" doc:"A list of what to do and check."`
	Teardown    []step              `key:"teardown" doc:"Steps that run last, each of them, whatever happened."`
}

func (f file) Validate() error {
	switch {
	case f.Version > fileVersion:
		return fmt.Errorf("this flow has version %d, and this webagent reads version %d: upgrade webagent", f.Version, fileVersion)
	case len(f.Steps) == 0:
		return errors.New("there are no steps, so the flow would pass without testing anything: add some")
	}
	for name, v := range f.Vars {
		if err := checkName(name); err != nil {
			return v.At.Errorf("%v", err)
		}
	}
	return nil
}

type problemRules struct {
	Then   string   `key:"then,short" enum:"warn fail" doc:"Whether they fail the flow. Default: warn."`
	Except []phrase `key:"except" doc:"Words in the messages or addresses of those that are known. Such requests are not waited for either."`
}

type address struct {
	At   yamlfile.Place
	Text string `key:",short"`
}

type variable struct {
	At    yamlfile.Place
	Value string `key:",short"`
}

type needs struct {
	At  yamlfile.Place
	All []string `key:"all,short" doc:"Each of these flow files must pass."`
	Any []string `key:"any" doc:"At least one of these flow files must pass."`
}

type step struct {
	At         yamlfile.Place
	Spot       yamlfile.Spot
	Goto       string                 `key:"goto" doc:"Open an address, which may be relative to the flow's url."`
	Back       bool                   `key:"back" doc:"Go to the previous page."`
	Forward    bool                   `key:"forward" doc:"Go to the next page, after back."`
	Reload     bool                   `key:"reload" doc:"Load the page again."`
	Click      *click                 `key:"click" doc:"Click an element."`
	Fill       *fill                  `key:"fill" doc:"Replace what a field holds."`
	Select     *choice                `key:"select" doc:"Choose an option in a list."`
	Check      *target                `key:"check" doc:"Tick a checkbox, radio button or switch, unless it is ticked."`
	Uncheck    *target                `key:"uncheck" doc:"Clear a checkbox or switch, unless it is clear."`
	Press      *press                 `key:"press" doc:"Press a key."`
	Hover      *target                `key:"hover" doc:"Rest the pointer on an element."`
	Scroll     *scroll                `key:"scroll" doc:"Scroll the page or a pane."`
	ScrollTo   *target                `key:"scroll_to" doc:"Scroll until an element is in view."`
	Focus      *target                `key:"focus" doc:"Give an element the focus, without a click."`
	Drag       *drag                  `key:"drag" doc:"Drag one element to another."`
	Upload     *upload                `key:"upload" doc:"Give files to a file field or its button."`
	Dialog     *dialog                `key:"dialog" doc:"Answer an alert, confirm or prompt."`
	Tab        *tab                   `key:"tab" doc:"Switch to a tab, or close it."`
	Resize     string                 `key:"resize" doc:"Give the window a size, such as 390x844."`
	Offline    *bool                  `key:"offline,bare" doc:"Cut the page off from the network. false connects it again."`
	Clock      *clock                 `key:"clock" doc:"Set the time that the page reads, or move it on."`
	Request    *request               `key:"request" doc:"Call an API, with the browser's cookies."`
	Stub       *stub                  `key:"stub" doc:"From now on, answer some of the page's requests in the server's place."`
	Cookie     *cookie                `key:"cookie" doc:"Set or remove a cookie."`
	Local      map[string]storageItem `key:"local_storage" doc:"Items to put in the site's local storage, or to remove."`
	Session    map[string]storageItem `key:"session_storage" doc:"Items to put in the page's session storage, or to remove."`
	Clear      []string               `key:"clear" enum:"cookies local_storage session_storage stubs" doc:"What to empty."`
	Extract    *extract               `key:"extract" doc:"Put text from the page in a variable."`
	Screenshot string                 `key:"screenshot" doc:"Save a picture with this name in the report's folder."`
	AI         string                 `key:"ai" doc:"What to do, in plain words. It is recorded, and replayed with no model."`
	Expect     *check                 `key:"expect" doc:"Fail unless this comes to hold."`
	If         *check                 `key:"if" doc:"Look once, and go on with then or else."`
	Repeat     *repeat                `key:"repeat" doc:"Run steps until a check holds."`
	ForEach    *forEach               `key:"for_each" doc:"Run steps for each item of a list, or each row of a CSV file."`
	Run        string                 `key:"run" doc:"Run the steps of another flow file."`
	Record     *bool                  `key:"record" doc:"With ai: false always asks the model."`
	MaxSteps   int                    `key:"max_steps" doc:"With ai: a limit on the model's replies."`
	Then       []step                 `key:"then" doc:"With if: the steps for when it holds."`
	Else       []step                 `key:"else" doc:"With if: the steps for when it does not."`
	With       map[string]variable    `key:"with" doc:"With run: variables for the subflow."`
	Timeout    *time.Duration         `key:"timeout" doc:"How long this step retries."`
	Effect     *effect                `key:"effect" doc:"With an action: what it must bring about."`

	// strict says that it goes by the rules of version 2.
	strict bool
	// nth counts the ai steps before this one in its file that have the same text.
	nth     int
	subflow *file
}

// Advice is for the steps of other tools.
func (step) Advice(key string) string {
	switch key {
	case "wait", "sleep", "pause", "wait_for":
		return "steps wait by themselves; for something slow, use expect with a timeout"
	case "refresh":
		return "use reload"
	case "open", "visit", "navigate":
		return "use goto with the address"
	case "type", "input":
		return "use fill"
	case "assert", "verify":
		return "use expect"
	case "intercept", "route", "mock":
		return "use stub"
	case "viewport":
		return "use resize"
	case "online":
		return "use offline: false"
	case "snapshot", "accessible":
		return "it is a check, so put it under expect"
	}
	return ""
}

// companions are the keys that belong to another one.
var companions = map[string]string{"record": "ai", "max_steps": "ai", "then": "if", "else": "if", "with": "run", "timeout": "", "effect": ""}

func (s step) verbs() []string {
	return slices.DeleteFunc(yamlfile.Given(s), func(key string) bool { _, ok := companions[key]; return ok })
}

func (s step) Validate() error {
	verbs := s.verbs()
	if len(verbs) > 1 {
		return fmt.Errorf("a step does one thing, and this has %s: begin each with its own dash", strings.Join(verbs, " and "))
	}
	for _, key := range yamlfile.Given(s) {
		if owner := companions[key]; owner != "" && !slices.Contains(verbs, owner) {
			return fmt.Errorf("%s belongs to an %s step: put it in line with %[2]s, with no dash of its own", key, owner)
		}
	}
	switch {
	case len(verbs) == 0:
		return errors.New("this step does nothing: give it an action, as in click: Save")
	case s.If != nil && len(s.Then)+len(s.Else) == 0:
		return errors.New("if needs then or else, with the steps to run")
	case s.Timeout != nil && (s.AI != "" || s.Run != "" || s.Repeat != nil || s.ForEach != nil):
		return fmt.Errorf("%s takes no timeout: give one to a single action or check, or to the whole flow", verbs[0])
	case s.Effect != nil && !s.isAction():
		return fmt.Errorf("%s takes no effect: that goes with an action, such as click", verbs[0])
	case s.isSetUp() && yamlfile.HasEmptyList(s):
		return fmt.Errorf("this %s is empty, and would do nothing: to empty a storage, write clear: local_storage", verbs[0])
	case s.condition() != nil && s.condition().Snapshot != nil:
		return errors.New("a snapshot cannot be a condition: put it under expect")
	case s.Resize != "" && referenced(s.Resize) == nil:
		_, _, err := browser.ParseViewport(s.Resize)
		return err
	case s.MaxSteps > maxRounds:
		return fmt.Errorf("max_steps is at most %d", maxRounds)
	}
	return nil
}

// condition returns the check of an if or a repeat, or nil.
func (s step) condition() *check {
	if s.Repeat != nil {
		return &s.Repeat.Until
	}
	return s.If
}

// isSetUp holds for a step that does nothing to the page that is open, so what the last action showed and sent stays on record.
func (s step) isSetUp() bool {
	return s.Request != nil || s.Stub != nil || s.Cookie != nil || s.Local != nil || s.Session != nil || s.Clear != nil || (s.Clock != nil && s.Clock.Advance == 0)
}

func (s step) isAction() bool {
	return s.AI+s.Run+s.Screenshot == "" && s.Expect == nil && s.If == nil && s.Extract == nil && s.Repeat == nil && s.ForEach == nil && !s.isSetUp()
}

// nested returns the lists of steps inside a step.
func (s step) nested() [][]step {
	switch {
	case s.Repeat != nil:
		return [][]step{s.Repeat.Steps}
	case s.ForEach != nil:
		return [][]step{s.ForEach.Steps}
	}
	return [][]step{s.Then, s.Else}
}

// head is the step without those inside it.
func (s step) head() step {
	s.Then, s.Else = nil, nil
	if s.Repeat != nil {
		s.Repeat = &repeat{Until: s.Repeat.Until, Max: s.Repeat.Max}
	}
	if s.ForEach != nil {
		s.ForEach = new(*s.ForEach)
		s.ForEach.Steps = nil
	}
	return s
}

func (s step) String() string {
	return strings.Replace(yamlfile.Inline(s.head()), ", steps: []", "", 1)
}

// eachStep visits steps and all those inside them, in the order of the file.
func eachStep(steps []step, visit func(*step)) {
	for i := range steps {
		visit(&steps[i])
		for _, inner := range steps[i].nested() {
			eachStep(inner, visit)
		}
	}
}

func (f *file) eachStep(visit func(*step)) {
	eachStep(f.Setup, visit)
	eachStep(f.Steps, visit)
	eachStep(f.Teardown, visit)
}

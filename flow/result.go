package flow

import (
	"strings"

	"webagent/internal/safety/urlpassword"
	"webagent/model"
)

// Status is how a flow or a step ended.
type Status string

// The statuses. A step is Passed, Failed or Errored.
const (
	Passed  Status = "passed"
	Healed  Status = "healed"  // It passed after the model repaired a recording.
	Flaky   Status = "flaky"   // It passed on a retry.
	Failed  Status = "failed"  // A step or a check failed.
	Skipped Status = "skipped" // A flow that it needs did not pass, or the run was cancelled.
	Errored Status = "error"   // The browser, the model server or the disk failed.
)

// OK reports whether the status counts as a pass.
func (s Status) OK() bool { return s == Passed || s == Healed || s == Flaky }

// Mode says what part the model had in a step.
type Mode string

// The modes. A step that has nothing to do with the model has none.
const (
	ModeReplayed Mode = "replayed"
	ModeRecorded Mode = "recorded"
	ModeHealed   Mode = "healed"
	ModeModel    Mode = "done by the model"
	ModeJudged   Mode = "judged by the model"
)

// Stage says that a step is not one of a flow's main steps.
type Stage string

// The stages.
const (
	StageSetup    Stage = "setup"
	StageTeardown Stage = "teardown"
)

const resultVersion = 1

// Result is how a flow ended.
type Result struct {
	Version int    `json:"version"`
	Name    string `json:"name"`
	File    string `json:"file"`
	Status  Status `json:"status"`
	// Failures say why it did not pass: the first of the steps, and any in the teardown.
	Failures []*Failure   `json:"failures,omitempty"`
	Warnings []string     `json:"warnings,omitempty"`
	Steps    []StepResult `json:"steps"`
	Seconds  float64      `json:"seconds"`
	Usage    model.Usage  `json:"usage"`
	// Earlier are the tries that failed before this one.
	Earlier []Result `json:"earlier,omitempty"`

	differences []difference
}

// StepResult is one step as it ran.
type StepResult struct {
	At   string `json:"at"`
	Step string `json:"step"`
	// Depth counts the branches, loops and subflows around it.
	Depth  int    `json:"depth,omitempty"`
	Status Status `json:"status"`
	Mode   Mode   `json:"mode,omitempty"`
	// Details say what it did.
	Details []string `json:"details,omitempty"`
	// Old are the recorded actions that no longer fitted, and New those that were recorded now.
	Old []string `json:"old,omitempty"`
	New []string `json:"new,omitempty"`
	// Problems are the console errors, script errors, failed requests and unexpected alerts during it.
	Problems []string `json:"problems,omitempty"`
	Seconds  float64  `json:"seconds"`
	// Screenshot is a JPEG of the page after it, if Options.Report is set.
	Screenshot []byte `json:"-"`
	Stage      Stage  `json:"stage,omitempty"`
	// Evidence is set if it failed.
	Evidence *Evidence `json:"evidence,omitempty"`
}

// Label says what sets a step apart, such as "teardown" or "replayed", in a flow that ended with the given status.
func (s StepResult) Label(flow Status) string {
	mode := string(s.Mode)
	if !flow.OK() && (s.Mode == ModeRecorded || s.Mode == ModeHealed) {
		mode = "done by the model, and not saved"
	} else if s.Status != Passed && s.Mode == ModeModel {
		mode = "tried by the model"
	}
	return strings.Trim(string(s.Stage)+", "+mode, ", ")
}

// hidePasswords takes them out of every address in a result. They are no secrets to the page, so it has not masked them.
func (r *Result) hidePasswords() {
	hide := func(lists ...[]string) {
		for _, lines := range lists {
			for i := range lines {
				lines[i] = urlpassword.Mask(lines[i])
			}
		}
	}
	hide(r.Warnings)
	for _, f := range r.Failures {
		f.hidePasswords()
	}
	for i := range r.Steps {
		s := &r.Steps[i]
		s.Step = urlpassword.Mask(s.Step)
		hide(s.Details, s.Old, s.New, s.Problems)
		if e := s.Evidence; e != nil {
			e.BeforeStep = urlpassword.Mask(e.BeforeStep)
			hide(e.Console, e.Requests)
		}
	}
}

func (f *Failure) hidePasswords() {
	f.Step, f.Message = urlpassword.Mask(f.Step), urlpassword.Mask(f.Message)
	for i, line := range f.Details {
		f.Details[i] = urlpassword.Mask(line)
	}
}

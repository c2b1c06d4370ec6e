package main

import (
	"fmt"
	"os"
	"strings"
	"sync"

	"webagent/flow"
	"webagent/internal/safety/untrusted"
)

// flowProgress prints each flow as it ends, under a status line for those that run.
type flowProgress struct {
	*progress
	mu           sync.Mutex
	ended, total int
	verbose      bool
	stop         func()
}

func newFlowProgress(out *os.File, total int, verbose bool) *flowProgress {
	p := &flowProgress{progress: newProgress(out, false), total: total, verbose: verbose}
	p.stop = func() {}
	if canRedraw(out) { // A log of flows has their results only.
		p.stop = p.status.During("")
	}
	return p
}

func (p *flowProgress) say(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.print(faint, "%s", text)
}

func (p *flowProgress) step(name, step string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	// A status line that wraps could not be erased.
	p.status.Begin(fmt.Sprintf("%.62s", untrusted.Printable(fmt.Sprintf("%d/%d %.20s: %s", p.ended+1, p.total, name, step))))
}

var flowStyles = map[flow.Status]style{flow.Passed: good, flow.Healed: warning, flow.Flaky: warning, flow.Skipped: faint, flow.Failed: bad, flow.Errored: bad}

func (p *flowProgress) result(r flow.Result) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ended++
	p.status.Begin("")
	p.print(flowStyles[r.Status], "%-7s  %s  (%s, %.1f s)", r.Status, r.Name, r.File, r.Seconds)
	for _, s := range r.Steps {
		p.showStep(s, r.Status.OK())
	}
	for _, text := range r.Warnings {
		p.print(warning, "  %s", text)
	}
	for i, earlier := range r.Earlier {
		p.print(faint, "  Try %d: %s %s", i+1, earlier.Failures[0].At, earlier.Failures[0].Message)
	}
	for _, f := range r.Failures {
		p.showFailure(f)
	}
	if !r.Status.OK() {
		p.showProblems(r.Steps)
	}
}

// showStep is silent about a step that the model had no part in, unless all are asked for.
func (p *flowProgress) showStep(s flow.StepResult, passed bool) {
	if !p.verbose && (s.Mode == "" || s.Mode == flow.ModeReplayed || s.Status != flow.Passed) {
		return
	}
	indent, mode := strings.Repeat("  ", s.Depth+1), string(s.Mode)
	if !passed && (s.Mode == flow.ModeRecorded || s.Mode == flow.ModeHealed) {
		mode = "done by the model, and not saved"
	}
	p.print(normal, "%s%s  %s", indent, s.At, strings.TrimSuffix(fmt.Sprintf("%s  [%s]", s.Step, mode), "  []"))
	for _, line := range s.Old {
		p.print(bad, "%s  - %s", indent, line)
	}
	for _, line := range s.New {
		p.print(good, "%s  + %s", indent, line)
	}
	if p.verbose {
		for _, line := range s.Details {
			p.print(faint, "%s  %s", indent, line)
		}
	}
}

func (p *flowProgress) showFailure(f *flow.Failure) {
	if f.At != "" {
		p.print(normal, "  %s  %s", f.At, f.Step)
	}
	p.print(bad, "    %s", f.Message)
	for _, line := range f.Details {
		p.print(normal, "    %s", line)
	}
}

// showProblems gives the last few, which are the likeliest causes.
func (p *flowProgress) showProblems(steps []flow.StepResult) {
	var problems []string
	for _, s := range steps {
		for _, problem := range s.Problems {
			problems = append(problems, fmt.Sprintf("At %s: %s", s.At, problem))
		}
	}
	for _, line := range problems[max(0, len(problems)-3):] {
		p.print(warning, "    %s", line)
	}
}

func (p *flowProgress) finish(report flow.Report) {
	p.stop()
	used := 0
	for _, r := range report.Results {
		used += r.Usage.InputTokens + r.Usage.OutputTokens
	}
	p.print(normal, "")
	summary := fmt.Sprintf("%s in %.1f s", report.Summary(), report.Took.Seconds())
	if used > 0 {
		summary += fmt.Sprintf(", %d tokens", used)
	}
	p.print(normal, "%s", summary)
}

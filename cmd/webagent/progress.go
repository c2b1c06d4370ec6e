package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"

	"webagent/internal/process/status"
	"webagent/internal/safety/untrusted"
	"webagent/internal/text/render"
	"webagent/internal/text/tokens"
	"webagent/loop"
	"webagent/planner"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// style is a terminal's code for a colour.
type style string

const (
	normal  style = ""
	faint   style = "2"
	good    style = "32"
	warning style = "33"
	bad     style = "31"
)

// progress shows a turn's events: with colours and a status line on a terminal, as plain lines elsewhere.
type progress struct {
	status   *status.Line
	colours  bool
	quiet    bool
	numbered int // The last step whose number was printed.
	written  int // The characters of the reply so far.
}

func canRedraw(out *os.File) bool { return isTerminal(out) && os.Getenv("TERM") != "dumb" }

func newProgress(out *os.File, quiet bool) *progress {
	return &progress{status: status.New(out, canRedraw(out)), colours: canRedraw(out) && os.Getenv("NO_COLOR") == "", quiet: quiet}
}

// print writes a line. Its arguments may come from a page or a model, so they cannot steer the terminal.
func (p *progress) print(s style, format string, args ...any) {
	text := strings.ReplaceAll(untrusted.Printable(fmt.Sprintf(format, args...)), "\n", " ")
	if p.colours && s != normal {
		text = "\x1b[" + string(s) + "m" + text + "\x1b[0m"
	}
	p.status.Println(text)
}

func (p *progress) show(e loop.Event) {
	switch e.Kind {
	case loop.RunEnded:
		p.conclude(*e.Result)
	case loop.QuestionPut:
		p.status.Begin("")
		question := untrusted.Plain(e.Pending.Question)
		if e.Pending.YesOrNo {
			question += " [y/N]"
		}
		p.print(warning, "?    %s", question)
	default:
		if !p.quiet {
			p.narrate(e)
		}
	}
}

func (p *progress) narrate(e loop.Event) {
	switch e.Kind {
	case loop.RunStarted:
		p.numbered = 0
		p.status.Begin("Opening the page")
	case loop.PageOpened:
		p.print(faint, "     On %s", tokens.Shorten(e.URL, 60))
	case loop.StepStarted, loop.Resumed:
		p.written = 0
		p.status.Begin(fmt.Sprintf("Step %d: waiting for the model", e.Step))
	case loop.TextDelta:
		p.written += utf8.RuneCountInString(e.Text)
		p.status.Update(fmt.Sprintf("Step %d: the model has written %d characters", e.Step, p.written))
	case loop.ModelReplied:
		if e.Text != "" {
			p.print(faint, "%s“%s”", p.margin(e.Step), tokens.Shorten(e.Text, 60))
		}
	case loop.ToolChanged:
		p.narrateCall(e.Step, e.Tool)
	case loop.PlanChanged:
		marks := map[planner.Status]string{planner.Todo: "[ ]", planner.Doing: "[>]", planner.Done: "[x]", planner.Skipped: "[-]"}
		for _, item := range e.Plan {
			p.print(normal, "%s%s %s", p.margin(e.Step), marks[item.Status], item.Text)
		}
	case loop.GuidanceGiven:
		if g := e.Guidance; g.Evidence != "" {
			p.print(warning, "     ▶ %s: %s", g.Kind, g.Evidence)
		} else {
			p.print(faint, "     ▶ %s", g.Kind)
		}
	case loop.Retrying:
		p.print(warning, "     %s", e.Text)
	case loop.Remarked:
		p.print(faint, "%s%s", p.margin(e.Step), tokens.Shorten(untrusted.Plain(e.Text), 80))
	case loop.Compacted:
		p.print(faint, "     Shortened the conversation from about %d to %d tokens", e.Compaction.Before, e.Compaction.After)
	case loop.InputJoined:
		p.print(faint, "     Passed on: %s", tokens.Shorten(e.Text, 40))
	}
}

var toldByOtherEvents = []string{"plan_update", "done", "ask", "delegate"}

func (p *progress) narrateCall(step int, call *loop.ToolCall) {
	var args struct{ Text, Ref string }
	_ = json.Unmarshal(call.Arguments, &args)
	summary, _, _ := strings.Cut(call.Result, "\n")
	switch {
	case call.State == loop.ToolRunning && call.Name != "ask":
		p.status.Begin(fmt.Sprintf("Step %d: working", step))
	case call.State == loop.ToolFailed:
		p.print(bad, "%s%s: %s", p.margin(step), strings.TrimSpace(call.Name+" "+args.Ref), tokens.Shorten(strings.TrimPrefix(summary, "Error: "), 80))
	case call.State != loop.ToolCompleted || slices.Contains(toldByOtherEvents, call.Name):
	case call.Name == "note":
		p.print(normal, "%sNoted: %s", p.margin(step), tokens.Shorten(args.Text, 60))
	case call.Name == "find":
		p.print(normal, "%sLooked for %q: %s", p.margin(step), args.Text, strings.TrimSuffix(summary, ":"))
	case call.Name == "read" || call.Name == "screenshot":
		p.print(normal, "%s%s", p.margin(step), map[string]string{"read": "Read the page.", "screenshot": "Took a screenshot."}[call.Name])
	default:
		p.print(normal, "%s%s", p.margin(step), tokens.Shorten(summary, 100))
	}
}

// margin gives a step's first line its number.
func (p *progress) margin(step int) string {
	if step == p.numbered {
		return "     "
	}
	p.numbered = step
	return fmt.Sprintf("%3d  ", step)
}

func (p *progress) conclude(r loop.Result) {
	p.status.Begin("")
	if r.Status == loop.Errored {
		p.print(bad, "webagent: %s", r.Reason)
		return
	}
	if p.quiet && r.Status == loop.Succeeded {
		return
	}
	for _, path := range r.Downloads {
		p.print(normal, "Saved %s", path)
	}
	usage := fmt.Sprintf("%d tokens in (%d cached), %d out", r.Usage.InputTokens, r.Usage.CachedTokens, r.Usage.OutputTokens)
	if r.Usage.Cost > 0 {
		usage += fmt.Sprintf(", cost %.4f", r.Usage.Cost)
	}
	verdict := strings.ToUpper(string(r.Status[:1])) + strings.ReplaceAll(string(r.Status[1:]), "_", " ")
	if r.Reason != "" {
		verdict += ": " + r.Reason
	}
	p.print(cmp.Or(map[loop.Status]style{loop.Succeeded: good}[r.Status], bad), "%s", verdict)
	p.print(faint, "%d %s, %.1f s, %s", r.Steps, render.Plural(r.Steps, "step"), r.Seconds, usage)
}

// Package terminal shows the events of runs, flows and evals to a person, and passes on what they type.
package terminal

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

// IsTerminal reports whether a person is at the other end of the file.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// Style is a terminal's code for a colour.
type Style string

// The styles.
const (
	Normal  Style = ""
	Faint   Style = "2"
	Good    Style = "32"
	Warning Style = "33"
	Bad     Style = "31"
)

// Screen shows a turn's events: with colours and a status line on a terminal, as plain lines elsewhere.
type Screen struct {
	status   *status.Line
	colours  bool
	quiet    bool
	numbered int // The last step whose number was printed.
	written  int // The characters of the reply so far.
}

// CanRedraw reports whether a line can be rewritten in place.
func CanRedraw(out *os.File) bool { return IsTerminal(out) && os.Getenv("TERM") != "dumb" }

// NewScreen returns a screen on out. With quiet it shows only questions and failures.
func NewScreen(out *os.File, quiet bool) *Screen {
	return &Screen{status: status.New(out, CanRedraw(out)), colours: CanRedraw(out) && os.Getenv("NO_COLOR") == "", quiet: quiet}
}

// Print writes a line. Its arguments may come from a page or a model, so they cannot steer the terminal.
func (screen *Screen) Print(s Style, format string, args ...any) {
	text := strings.ReplaceAll(untrusted.Printable(fmt.Sprintf(format, args...)), "\n", " ")
	if screen.colours && s != Normal {
		text = "\x1b[" + string(s) + "m" + text + "\x1b[0m"
	}
	screen.status.Println(text)
}

func (screen *Screen) show(e loop.Event) {
	switch e.Kind {
	case loop.RunEnded:
		screen.Conclude(*e.Result)
	case loop.QuestionPut:
		screen.status.Begin("")
		question := untrusted.Plain(e.Pending.Question)
		if e.Pending.YesOrNo {
			question += " [y/N]"
		}
		screen.Print(Warning, "?    %s", question)
	default:
		if !screen.quiet {
			screen.narrate(e)
		}
	}
}

func (screen *Screen) narrate(e loop.Event) {
	switch e.Kind {
	case loop.RunStarted:
		screen.numbered = 0
		screen.status.Begin("Opening the page")
	case loop.PageOpened:
		screen.Print(Faint, "     On %s", tokens.Shorten(e.URL, 60))
	case loop.StepStarted, loop.Resumed:
		screen.written = 0
		screen.status.Begin(fmt.Sprintf("Step %d: waiting for the model", e.Step))
	case loop.TextDelta:
		screen.written += utf8.RuneCountInString(e.Text)
		screen.status.Update(fmt.Sprintf("Step %d: the model has written %d characters", e.Step, screen.written))
	case loop.ModelReplied:
		if e.Text != "" {
			screen.Print(Faint, "%s“%s”", screen.margin(e.Step), tokens.Shorten(e.Text, 60))
		}
	case loop.ToolChanged:
		screen.narrateCall(e.Step, e.Tool)
	case loop.PlanChanged:
		marks := map[planner.Status]string{planner.Todo: "[ ]", planner.Doing: "[>]", planner.Done: "[x]", planner.Skipped: "[-]"}
		for _, item := range e.Plan {
			screen.Print(Normal, "%s%s %s", screen.margin(e.Step), marks[item.Status], item.Text)
		}
	case loop.GuidanceGiven:
		if g := e.Guidance; g.Evidence != "" {
			screen.Print(Warning, "     ▶ %s: %s", g.Kind, g.Evidence)
		} else {
			screen.Print(Faint, "     ▶ %s", g.Kind)
		}
	case loop.Retrying:
		screen.Print(Warning, "     %s", e.Text)
	case loop.Remarked:
		screen.Print(Faint, "%s%s", screen.margin(e.Step), tokens.Shorten(untrusted.Plain(e.Text), 80))
	case loop.Compacted:
		screen.Print(Faint, "     Shortened the conversation from about %d to %d tokens", e.Compaction.Before, e.Compaction.After)
	case loop.InputJoined:
		screen.Print(Faint, "     Passed on: %s", tokens.Shorten(e.Text, 40))
	}
}

var toldByOtherEvents = []string{"plan_update", "done", "ask", "delegate"}

func (screen *Screen) narrateCall(step int, call *loop.ToolCall) {
	var args struct{ Text, Ref string }
	_ = json.Unmarshal(call.Arguments, &args)
	summary, _, _ := strings.Cut(call.Result, "\n")
	if call.Failure != nil {
		summary, _, _ = strings.Cut(call.Failure.Message, "\n")
	}
	switch {
	case call.State == loop.ToolRunning && call.Name != "ask":
		screen.status.Begin(fmt.Sprintf("Step %d: working", step))
	case call.State == loop.ToolFailed:
		screen.Print(Bad, "%s%s: %s", screen.margin(step), strings.TrimSpace(call.Name+" "+args.Ref), tokens.Shorten(summary, 80))
	case call.State != loop.ToolCompleted || slices.Contains(toldByOtherEvents, call.Name):
	case call.Name == "note":
		screen.Print(Normal, "%sNoted: %s", screen.margin(step), tokens.Shorten(args.Text, 60))
	case call.Name == "find":
		screen.Print(Normal, "%sLooked for %q: %s", screen.margin(step), args.Text, tokens.Shorten(call.Result, 40))
	case call.Name == "read" || call.Name == "screenshot":
		screen.Print(Normal, "%s%s", screen.margin(step), map[string]string{"read": "Read the page.", "screenshot": "Took a screenshot."}[call.Name])
	default:
		screen.Print(Normal, "%s%s", screen.margin(step), tokens.Shorten(summary, 100))
	}
}

// margin gives a step's first line its number.
func (screen *Screen) margin(step int) string {
	if step == screen.numbered {
		return "     "
	}
	screen.numbered = step
	return fmt.Sprintf("%3d  ", step)
}

// Conclude shows how a run ended.
func (screen *Screen) Conclude(r loop.Result) {
	screen.status.Begin("")
	if r.Status == loop.Errored {
		screen.Print(Bad, "webagent: %s", r.Reason)
		return
	}
	for _, doubt := range r.Doubts {
		screen.Print(Bad, "Doubt: %s", doubt.Text)
	}
	if screen.quiet && r.Status == loop.Succeeded {
		return
	}
	for _, path := range r.Downloads {
		screen.Print(Normal, "Saved %s", path)
	}
	written := map[bool]string{true: fmt.Sprintf(", %d written to the cache", r.Usage.CacheWriteTokens)}[r.Usage.CacheWriteTokens > 0]
	usage := fmt.Sprintf("%d tokens in (%d cached%s), %d out", r.Usage.InputTokens, r.Usage.CachedTokens, written, r.Usage.OutputTokens)
	if r.Usage.ReasoningTokens > 0 {
		usage += fmt.Sprintf(" (%d thinking)", r.Usage.ReasoningTokens)
	}
	if r.Usage.Cost > 0 {
		usage += fmt.Sprintf(", cost %.4f", r.Usage.Cost)
	}
	if rescue := r.RescueUsage; rescue != nil {
		usage += fmt.Sprintf("; of those the rescue model: %d in, %d out", rescue.InputTokens, rescue.OutputTokens)
		if rescue.Cost > 0 {
			usage += fmt.Sprintf(", cost %.4f", rescue.Cost)
		} else if r.Usage.Cost > 0 {
			usage += ", not in the cost"
		}
	}
	verdict := strings.ToUpper(string(r.Status[:1])) + strings.ReplaceAll(string(r.Status[1:]), "_", " ")
	if r.Reason != "" {
		verdict += ": " + r.Reason
	}
	screen.Print(cmp.Or(map[loop.Status]Style{loop.Succeeded: Good}[r.Status], Bad), "%s", verdict)
	screen.Print(Faint, "%d %s, %.1f s, %s", r.Steps, render.Plural(r.Steps, "step"), r.Seconds, usage)
}

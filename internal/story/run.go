package story

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"webagent/internal/report"
	"webagent/internal/untrusted"
	"webagent/loop"
	"webagent/planner"
)

// Outcome says what a status counts as.
func Outcome(status loop.Status) report.Outcome {
	switch status {
	case loop.Succeeded:
		return report.Good
	case loop.Stuck, loop.OutOfBudget, loop.Waiting:
		return report.Doubtful
	case loop.Failed, loop.Denied:
		return report.Bad
	case loop.Errored, loop.Interrupted:
		return report.Broken
	case loop.Running:
		return report.Live
	}
	return report.NotRun
}

// Run returns a run for a report, without its screenshots. link goes before a step's number to make its address.
func Run(task string, result loop.Result, steps []Step, link string) report.Run {
	used := result.Usage
	run := report.Run{
		Task: task, Status: strings.ReplaceAll(string(result.Status), "_", " "), Outcome: Outcome(result.Status), Graph: report.NewGraph(movesOf(steps), link),
		Facts: []report.Fact{
			{Name: report.Plural(result.Steps, "step"), Value: fmt.Sprint(result.Steps)},
			{Name: fmt.Sprintf("tokens in (%d cached)", used.CachedTokens), Value: fmt.Sprint(used.InputTokens)},
			{Name: "out", Value: fmt.Sprint(used.OutputTokens)},
			{Value: report.Time(result.Seconds)},
		},
		Texts: []report.Fact{
			{Name: "Reason", Value: result.Reason}, {Name: "Answer", Value: result.Answer}, {Name: "Output", Value: string(result.Output)}, {Name: "Page", Value: result.FinalURL},
		},
	}
	if used.Cost > 0 {
		run.Facts = append(run.Facts, report.Fact{Name: "cost", Value: fmt.Sprintf("%.4f", used.Cost)})
	}
	for _, item := range result.Plan {
		run.Plan = append(run.Plan, report.PlanItem{Status: string(item.Status), Text: item.Text})
	}
	for _, s := range steps {
		shown := s.Shown()
		shown.ID = fmt.Sprint("step-", s.Number)
		run.Steps = append(run.Steps, shown)
	}
	return run
}

// movesOf leaves out the steps that tried nothing on the page, unless the ladder had something to say to them.
func movesOf(steps []Step) (moves []report.Move) {
	for i, s := range steps {
		m := report.Move{Step: s.Number, What: s.Gist(), From: report.State{ID: uint64(s.From), Label: s.place()}, To: report.State{ID: uint64(s.To), Label: pathOf(s.NextURL)}}
		if i+1 < len(steps) {
			m.To.Label = steps[i+1].place()
		}
		for _, g := range s.Guidance {
			if g.Kind == planner.Nudge || g.Kind == planner.ChangeStrategy || g.Kind == planner.Terminate {
				m.Rungs = append(m.Rungs, string(g.Kind))
			}
		}
		if s.Did != nil || m.Rungs != nil || s.From != s.To {
			moves = append(moves, m)
		}
	}
	return moves
}

var pageTitle = regexp.MustCompile(`^<page url=".*?" title="(.+)">`)

func (s Step) place() string {
	if title := pageTitle.FindStringSubmatch(s.Seen); title != nil {
		return untrusted.Plain(title[1]) + " · " + pathOf(s.URL)
	}
	return pathOf(s.URL)
}

func pathOf(address string) string {
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		return cmp.Or(strings.TrimPrefix(address, u.Scheme+"://"+u.Host), "/")
	}
	return address
}

package report

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"webagent/internal/text/render"
	"webagent/loop"
	"webagent/planner"
)

// Outcome says what a status counts as.
func Outcome(status loop.Status) render.Outcome {
	switch status {
	case loop.Succeeded:
		return render.Good
	case loop.Stuck, loop.OutOfBudget, loop.Waiting:
		return render.Doubtful
	case loop.Failed, loop.Denied:
		return render.Bad
	case loop.Errored, loop.Interrupted:
		return render.Broken
	case loop.Running:
		return render.Live
	}
	return render.NotRun
}

// Run returns a run for a report, without its screenshots. link goes before a step's number to make its address.
func Run(task string, result loop.Result, steps []Step, link string) render.Run {
	used := result.Usage
	run := render.Run{
		Task: task, Status: strings.ReplaceAll(string(result.Status), "_", " "), Outcome: Outcome(result.Status), Graph: render.NewGraph(movesOf(steps), link),
		Facts: []render.Fact{
			{Name: render.Plural(result.Steps, "step"), Value: fmt.Sprint(result.Steps)},
			{Name: fmt.Sprintf("tokens in (%d cached)", used.CachedTokens), Value: fmt.Sprint(used.InputTokens)},
			{Name: "out", Value: fmt.Sprint(used.OutputTokens)},
			{Value: render.Time(result.Seconds)},
		},
		Texts: []render.Fact{
			{Name: "Reason", Value: result.Reason}, {Name: "Answer", Value: result.Answer}, {Name: "Output", Value: string(result.Output)}, {Name: "Page", Value: result.FinalURL},
		},
	}
	for _, doubt := range result.Doubts {
		run.Texts = append(run.Texts, render.Fact{Name: "Doubt", Value: doubt.Text})
	}
	if result.Status == loop.Succeeded && result.Doubts != nil {
		run.Outcome = render.Doubtful
	}
	if rescue := result.RescueUsage; rescue != nil {
		run.Facts = append(run.Facts, render.Fact{Name: "of the tokens by the rescue model", Value: fmt.Sprint(rescue.InputTokens + rescue.OutputTokens)})
	}
	if used.Cost > 0 {
		run.Facts = append(run.Facts, render.Fact{Name: "cost", Value: fmt.Sprintf("%.4f", used.Cost)})
	}
	for _, item := range result.Plan {
		run.Plan = append(run.Plan, render.PlanItem{Status: string(item.Status), Text: item.Text})
	}
	for _, s := range steps {
		shown := s.Shown()
		shown.ID = fmt.Sprint("step-", s.Number)
		if s.claimsSuccess() && slices.Contains([]loop.Status{loop.Failed, loop.Stuck, loop.OutOfBudget}, result.Status) {
			shown.Failed, shown.Label = true, strings.TrimPrefix(shown.Label+", claim not accepted", ", ")
		}
		run.Steps = append(run.Steps, shown)
	}
	return run
}

func (s Step) claimsSuccess() bool {
	return slices.ContainsFunc(s.Calls, func(c loop.ToolCall) bool {
		success, _ := strconv.ParseBool(strings.Trim(string(argumentsOf(c)["success"]), `"`))
		return c.Name == "done" && c.State == loop.ToolCompleted && success
	})
}

// movesOf leaves out the steps that tried nothing on the page, unless the ladder had something to say to them.
func movesOf(steps []Step) (moves []render.Move) {
	for i, s := range steps {
		m := render.Move{Step: s.Number, What: s.Gist(), From: render.State{ID: uint64(s.From), Label: s.place()}, To: render.State{ID: uint64(s.To), Label: pathOf(s.NextURL)}}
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

func (s Step) place() string {
	if s.PageTitle != "" {
		return s.PageTitle + " · " + pathOf(s.URL)
	}
	return pathOf(s.URL)
}

func pathOf(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return address
	}
	if u.User != nil {
		u.User = nil
		address = u.String()
	}
	return cmp.Or(strings.TrimPrefix(address, u.Scheme+"://"+u.Host), "/")
}

package request

import (
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"

	"webagent/agent"
	"webagent/internal/safety/hosts"
)

// Rules bind all the runs of a team. A zero field sets no limit.
type Rules struct {
	Allow         []string `json:"allow,omitempty" doc:"The hosts that its runs may reach. A request's allow can only narrow them."`
	Approve       []string `json:"approve,omitempty" doc:"Words that need a person's yes in every run, besides a request's own."`
	ApproveWrites bool     `json:"approve_writes,omitempty" doc:"Every write needs a person's yes."`
	MaxRunning    int      `json:"max_running,omitempty" doc:"How many runs may be under way at once."`
	MaxQueued     int      `json:"max_queued,omitempty" doc:"How many runs may be queued."`
	MaxDailyCost  float64  `json:"max_daily_cost,omitempty" doc:"What its runs may cost in a day, by UTC."`
}

// Validate reports the first rule that cannot work.
func (t Rules) Validate() error {
	if t.MaxRunning < 0 || t.MaxQueued < 0 || !(t.MaxDailyCost >= 0) || math.IsInf(t.MaxDailyCost, 0) {
		return errors.New("a limit is a number above 0, or 0 for none")
	}
	_, _, err := agent.Options{Allow: t.Allow, Approve: t.Approve}.Resolve("")
	return err
}

// Fits reports what Bind would, and leaves the request as it is, since the rules may change before it starts.
func (r Request) Fits(t Rules) error {
	if r.Task != nil {
		r.Task = new(*r.Task)
	} else {
		r.Flow = new(*r.Flow)
	}
	return r.Bind(t)
}

// Bind tightens a request that has been checked to its team's rules.
func (r Request) Bind(t Rules) error {
	o := r.Common()
	if t.Approve != nil || t.ApproveWrites {
		if r.Flow != nil {
			return &Fault{"flow", "your team's runs need approvals, which a flow cannot wait for: send a task, or use the token of a team that needs none"}
		} else if o.AllowScript {
			return &Fault{"allow_script", "a script could get around your team's approvals: leave it out"}
		}
	}
	for _, words := range t.Approve {
		if !slices.Contains(o.Approve, words) {
			o.Approve = append(slices.Clip(o.Approve), words)
		}
	}
	o.ApproveWrites = o.ApproveWrites || t.ApproveWrites
	if t.Allow == nil {
		return nil
	}
	teams, _ := hosts.Parse(t.Allow...)
	own, _ := hosts.Parse(o.Allow...)
	if own == nil {
		own = teams
	}
	both, outside := own.Within(teams)
	if outside != "" {
		return &Fault{"allow", fmt.Sprintf("%s is outside your team's allow-list, which a request can only narrow: it is %s", outside, strings.Join(t.Allow, ", "))}
	}
	o.Allow = both
	if r.Task != nil && r.Task.URL != "" {
		if start, err := url.Parse(r.Task.URL); err == nil && start.Host != "" && !teams.Match(start) {
			return &Fault{"url", "it is not on your team's allow-list, which is " + strings.Join(t.Allow, ", ")}
		}
	}
	return nil
}

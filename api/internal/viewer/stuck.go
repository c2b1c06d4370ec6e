package viewer

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"webagent/api/internal/store"
	"webagent/fingerprint"
	"webagent/internal/safety/untrusted"
	"webagent/internal/text/tokens"
	"webagent/planner"
)

const (
	groupedRuns = 200
	runsOfGroup = 5
)

// snag is the page and the action at which a run got stuck.
type snag struct{ Page, Action string }

type stuckGroup struct {
	snag
	Count    int
	Patterns []string
	// Runs are the newest of them.
	Runs []store.Run
}

// Stuck returns the newest stuck runs in groups, the largest first.
func Stuck(ctx context.Context, db *store.Store) ([]byte, error) {
	runs, more, err := db.StuckRuns(ctx, groupedRuns)
	if err != nil {
		return nil, err
	}
	return renderPage("stuck.html", map[string]any{"Groups": groupStuck(runs), "Count": len(runs), "More": more})
}

func groupStuck(runs []store.StuckRun) (groups []*stuckGroup) {
	known := map[snag]*stuckGroup{}
	for _, run := range runs {
		at := snagOf(run)
		if known[at] == nil {
			known[at] = &stuckGroup{snag: at}
			groups = append(groups, known[at])
		}
		g := known[at]
		g.Count++
		if pattern := strings.ReplaceAll(string(patternOf(run.Run)), "_", " "); pattern != "" && !slices.Contains(g.Patterns, pattern) {
			g.Patterns = append(g.Patterns, pattern)
		}
		if len(g.Runs) < runsOfGroup {
			run.Task = tokens.Shorten(run.Task, taskTokens/2)
			g.Runs = append(g.Runs, run.Run)
		}
	}
	slices.SortStableFunc(groups, func(a, b *stuckGroup) int { return b.Count - a.Count })
	return groups
}

func patternOf(run store.Run) fingerprint.Pattern {
	for _, g := range slices.Backward(run.Guidance) {
		if g.Kind == planner.Terminate {
			return g.Pattern
		}
	}
	return ""
}

func snagOf(run store.StuckRun) snag {
	var tried []snag
	for i := 1; i < len(run.Judged); i++ {
		for _, step := range run.Judged[i].Trace {
			if step.Kind != fingerprint.Think {
				// A step begins on the page where the one before it ended.
				tried = append(tried, snag{pageKind(run.Judged[i-1].URL), strings.TrimSpace(step.Action + " " + untrusted.Plain(step.Target))})
			}
		}
	}
	switch pattern := patternOf(run.Run); {
	case pattern == "" || len(tried) == 0:
		return snag{Page: pageKind(run.FinalURL)}
	case pattern == fingerprint.Cycle || pattern == fingerprint.Wander:
		return firstOfCircle(tried)
	}
	return tried[len(tried)-1]
}

// firstOfCircle picks the same step of a circle wherever in it a run was stopped.
func firstOfCircle(tried []snag) snag {
	last := len(tried) - 1
	for before, step := range slices.Backward(tried[:last]) {
		if step == tried[last] {
			tried = tried[before+1:]
			break
		}
	}
	return slices.MinFunc(tried, func(a, b snag) int { return cmp.Or(cmp.Compare(a.Page, b.Page), cmp.Compare(a.Action, b.Action)) })
}

// recordID matches a part of a path that names one record of many.
var recordID = regexp.MustCompile(`^\d+$|\d{3}|^[[:xdigit:]-]{12,}$`)

// pageKind makes one page of /orders/17 and /orders/18?tab=items. A fragment counts only if it is a route.
func pageKind(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	} else if u.Host == "" {
		return tokens.Shorten(address, taskTokens)
	}
	path := cmp.Or(u.Path, "/")
	if route, _, _ := strings.Cut(u.Fragment, "?"); strings.HasPrefix(route, "/") {
		path += "#" + route
	}
	parts := strings.Split(path, "/")
	for i, part := range parts {
		if recordID.MatchString(part) {
			parts[i] = "*"
		}
	}
	return tokens.Shorten(u.Host+strings.Join(parts, "/"), taskTokens)
}

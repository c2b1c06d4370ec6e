package viewer

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"webagent/api/internal/store"
	"webagent/internal/text/tokens"
	"webagent/loop"
)

const (
	listedRuns = 50
	taskTokens = 60
	// countedRuns and rankedRuns bound the work on a large database. No index has what runs are ranked by.
	countedRuns = 10000
	rankedRuns  = 1000
)

var statuses = []loop.Status{
	loop.Queued, loop.Running, loop.Waiting, loop.Succeeded, loop.Failed, loop.Stuck, loop.OutOfBudget, loop.Denied, loop.Cancelled, loop.Interrupted, loop.Errored,
}

// order is a way to sort the list. One without a measure goes by age.
type order struct {
	Name, Words string
	measure     func(store.Run) float64
}

var orders = []order{
	{"", "Newest first", nil},
	{"oldest", "Oldest first", nil},
	{"steps", "Most steps", func(r store.Run) float64 { return float64(r.Steps) }},
	{"tokens", "Most tokens", func(r store.Run) float64 { return float64(r.Usage.InputTokens + r.Usage.OutputTokens) }},
	{"time", "Longest time", func(r store.Run) float64 { return r.Seconds }},
}

type listView struct {
	Query    url.Values
	Statuses []loop.Status
	Orders   []order
	Runs     []store.Run
	// Count stops at countedRuns, and then More is set. Ranked is how many were sorted, if that is not all.
	Count, Ranked          int
	More, Filtered, Ranks  bool
	ShowsTeams             bool
	FirstPage, AnotherPage string
}

// List returns a page of runs. query may have q, status, session, from and to (also as since and until), sort and cursor.
func List(ctx context.Context, db *store.Store, query url.Values) ([]byte, error) {
	filter := filterOf(query)
	chosen := orders[max(0, slices.IndexFunc(orders, func(o order) bool { return o.Name == query.Get("sort") }))]
	cursor, _ := strconv.ParseInt(query.Get("cursor"), 10, 64)
	v := listView{Query: query, Statuses: statuses, Orders: orders, Ranks: chosen.measure != nil}
	var next int64
	var err error
	if v.Ranks {
		v.Runs, next, err = ranked(ctx, db, filter, chosen, cursor)
	} else {
		v.Runs, next, err = db.Runs(ctx, filter, store.Page{Cursor: cursor, Limit: listedRuns, OldestFirst: chosen.Name == "oldest"})
	}
	if err == nil {
		v.Count, err = db.CountRuns(ctx, filter, countedRuns+1)
	}
	if err != nil {
		return nil, err
	}
	v.More, v.Count = v.Count > countedRuns, min(v.Count, countedRuns)
	if v.Ranks && v.Count > rankedRuns {
		v.Ranked = rankedRuns
	}
	for i, run := range v.Runs {
		v.Runs[i].Task = tokens.Shorten(run.Task, taskTokens)
		v.ShowsTeams = v.ShowsTeams || (run.Team != "" && store.CallerOf(ctx).Team == "")
	}
	v.link(cursor, next)
	return renderPage("list.html", v)
}

func filterOf(query url.Values) store.Filter {
	filter := store.Filter{Text: tokens.Shorten(strings.TrimSpace(query.Get("q")), 200), SessionID: query.Get("session")}
	if status := query.Get("status"); slices.Contains(statuses, loop.Status(status)) {
		filter.Statuses = []string{status}
	}
	// The script turns the form's days into moments, since only the browser knows the reader's time zone.
	filter.After, _ = time.Parse(time.RFC3339, query.Get("since"))
	filter.Before, _ = time.Parse(time.RFC3339, query.Get("until"))
	return filter
}

// ranked takes its cursor as the number of runs to skip.
func ranked(ctx context.Context, db *store.Store, filter store.Filter, by order, cursor int64) (runs []store.Run, next int64, err error) {
	runs, _, err = db.Runs(ctx, filter, store.Page{Limit: rankedRuns})
	slices.SortStableFunc(runs, func(a, b store.Run) int { return cmp.Compare(by.measure(b), by.measure(a)) })
	runs = runs[min(max(cursor, 0), int64(len(runs))):]
	if len(runs) > listedRuns {
		return runs[:listedRuns], max(cursor, 0) + listedRuns, err
	}
	return runs, 0, err
}

func (v *listView) link(cursor, next int64) {
	kept := url.Values{}
	for _, name := range []string{"q", "status", "session", "from", "to", "sort"} {
		if value := v.Query.Get(name); value != "" {
			kept.Set(name, value)
			v.Filtered = v.Filtered || name != "sort"
		}
	}
	if cursor != 0 {
		v.FirstPage = "#/runs?" + kept.Encode()
	}
	if next != 0 {
		kept.Set("cursor", strconv.FormatInt(next, 10))
		v.AnotherPage = "#/runs?" + kept.Encode()
	}
}

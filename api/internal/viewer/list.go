package viewer

import (
	"context"
	"net/url"
	"strconv"
	"strings"

	"webagent/api/internal/store"
	"webagent/internal/text/tokens"
	"webagent/loop"
)

const (
	listedRuns = 50
	taskTokens = 60
)

var statuses = []loop.Status{
	loop.Queued, loop.Running, loop.Waiting, loop.Succeeded, loop.Failed, loop.Stuck, loop.OutOfBudget, loop.Denied, loop.Cancelled, loop.Interrupted, loop.Errored,
}

// List returns a page of runs. query may have q, status, session and cursor.
func List(ctx context.Context, db *store.Store, query url.Values) ([]byte, error) {
	filter := store.Filter{Text: tokens.Shorten(strings.TrimSpace(query.Get("q")), 200), SessionID: query.Get("session")}
	var chosen loop.Status
	for _, status := range statuses {
		if string(status) == query.Get("status") {
			chosen, filter.Statuses = status, []string{string(status)}
		}
	}
	cursor, _ := strconv.ParseInt(query.Get("cursor"), 10, 64)
	runs, next, err := db.Runs(ctx, filter, store.Page{Cursor: cursor, Limit: listedRuns})
	if err != nil {
		return nil, err
	}
	for i := range runs {
		runs[i].Task = tokens.Shorten(runs[i].Task, taskTokens)
	}
	return renderPage("list.html", map[string]any{"Runs": runs, "Filter": filter, "Status": chosen, "Statuses": statuses, "Cursor": cursor, "Next": next})
}

package routes

import (
	"cmp"
	"context"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"webagent/api/internal/store"
)

const usualDays = 31

// TeamList has a team's own rules, or for WEBAGENT_TOKEN those of all teams.
type TeamList struct {
	Teams []store.Team `json:"teams"`
}

// UsageList has an entry for each team and day with any usage, oldest first.
type UsageList struct {
	Days []store.DailyUsage `json:"days"`
}

// ActionList is a page of what people have done, newest first.
type ActionList struct {
	Actions    []store.Action `json:"actions"`
	NextCursor int64          `json:"next_cursor,omitempty" doc:"Absent on the last page."`
}

func (s *service) addTeams() {
	huma.Register(s.api, operation("listTeams", "GET /v1/teams", "Read your team's rules and limits"), func(ctx context.Context, _ *struct{}) (*reply[TeamList], error) {
		teams, err := s.Store.Teams(ctx)
		return answer(TeamList{teams}, err)
	})
	huma.Register(s.api, operation("listUsage", "GET /v1/usage", "List tokens and cost by team and day"), func(ctx context.Context, in *struct {
		From time.Time `query:"from" timeFormat:"2006-01-02" doc:"The first day. Default: 30 days before the last."`
		To   time.Time `query:"to" timeFormat:"2006-01-02" doc:"The last day. Default: today, by UTC."`
	}) (*reply[UsageList], error) {
		to := cmp.Or(in.To, time.Now())
		days, err := s.Store.Usage(ctx, cmp.Or(in.From, to.AddDate(0, 0, 1-usualDays)), to)
		return answer(UsageList{days}, err)
	})
	huma.Register(s.api, operation("listActions", "GET /v1/actions", "List who has approved, cancelled or changed what, newest first"), func(ctx context.Context, in *struct {
		Paging
		Subject string `query:"subject" maxLength:"100" doc:"The id of a run, a session or a token."`
	}) (*reply[ActionList], error) {
		actions, next, err := s.Store.Actions(ctx, in.Subject, in.page())
		return answer(ActionList{actions, next}, err)
	})
}

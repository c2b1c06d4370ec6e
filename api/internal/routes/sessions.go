package routes

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"webagent/api/internal/store"
)

// SessionList is a page of sessions, newest first.
type SessionList struct {
	Sessions   []store.Session `json:"sessions"`
	NextCursor int64           `json:"next_cursor,omitempty" doc:"Absent on the last page."`
}

// SessionRequest has no fields: settings go with each run.
type SessionRequest struct{}

func (s *service) addSessions() {
	create := operation("createSession", "POST /v1/sessions", "Make a session, whose runs share a browser state and a conversation")
	create.DefaultStatus = http.StatusCreated
	huma.Register(s.api, create, func(ctx context.Context, _ *struct{ Body *SessionRequest }) (*reply[store.Session], error) {
		return answer(s.Store.NewSession(ctx))
	})
	huma.Register(s.api, operation("listSessions", "GET /v1/sessions", "List sessions, newest first"), func(ctx context.Context, in *struct {
		Paging
		Status string `query:"status" enum:"open,closed"`
	}) (*reply[SessionList], error) {
		sessions, next, err := s.Store.Sessions(ctx, in.Status, in.page())
		return answer(SessionList{sessions, next}, err)
	})
	huma.Register(s.api, operation("getSession", "GET /v1/sessions/{id}", "Read a session"),
		func(ctx context.Context, in *ByID) (*reply[store.Session], error) {
			return answer(s.Store.Session(ctx, in.ID))
		})
	huma.Register(s.api, operation("closeSession", "DELETE /v1/sessions/{id}", "Close a session: cancel its runs, and forget its login state, secrets and conversation"),
		func(ctx context.Context, in *ByID) (*reply[store.Session], error) {
			return answer(s.Store.CloseSession(ctx, in.ID))
		})
}

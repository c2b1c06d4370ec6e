package routes

import (
	"cmp"
	"context"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"webagent/agent"
	"webagent/api/internal/store"
	"webagent/internal/safety/hosts"
)

// LessonList is the site memory, newest first.
type LessonList struct {
	Lessons []agent.Lesson `json:"lessons"`
}

// Forgotten counts the lessons that were deleted.
type Forgotten struct {
	Deleted int64 `json:"deleted"`
}

// OfSite is the part of an input that names a site.
type OfSite struct {
	Site string `query:"site" maxLength:"300" doc:"A host, or an address on it."`
	Team string `query:"team" maxLength:"63" pattern:"^[^\\x00]*$" doc:"For WEBAGENT_TOKEN: whose lessons are meant. Default: its own."`
}

// Resolve puts the site in the form that lessons have.
func (o *OfSite) Resolve(huma.Context) []error {
	given := o.Site
	o.Site = hosts.Exact(given)
	if o.Site == "" && given != "" {
		return []error{&huma.ErrorDetail{Location: "query.site", Message: "give a host, such as example.com"}}
	}
	return nil
}

func (o OfSite) asTeam(ctx context.Context) context.Context {
	caller := store.CallerOf(ctx)
	caller.Team = cmp.Or(caller.Team, strings.ToLower(strings.ToValidUTF8(o.Team, "?")))
	return store.As(ctx, caller)
}

func (s *service) addMemory() {
	huma.Register(s.api, operation("listLessons", "GET /v1/memory", "List the lessons about one site, or all"), func(ctx context.Context, in *OfSite) (*reply[LessonList], error) {
		lessons, err := s.Store.Lessons(in.asTeam(ctx), in.Site)
		return answer(LessonList{lessons}, err)
	})
	huma.Register(s.api, operation("clearLessons", "DELETE /v1/memory", "Delete the lessons about one site, or all"), func(ctx context.Context, in *struct {
		OfSite
		All bool `query:"all" doc:"In place of a site."`
	}) (*reply[Forgotten], error) {
		if (in.Site == "") != in.All {
			return nil, invalid("query.site", "give either a site, or all=true")
		}
		deleted, err := s.Store.Forget(in.asTeam(ctx), in.Site)
		return answer(Forgotten{deleted}, err)
	})
}

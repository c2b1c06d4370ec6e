package routes

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"

	"webagent/api/internal/viewer"
)

const (
	referencePath = "/viewer/api"
	docsPath      = "/docs"
	// lookLimit is how long a look at a run waits for news, well within a proxy's patience.
	lookLimit = 15 * time.Second
)

// addViewer adds routes that are no part of the API, and may change with the viewer.
func (s *service) addViewer(engine *gin.Engine) {
	for path, asset := range viewer.Assets() {
		s.open[path] = true
		engine.GET(path, func(c *gin.Context) {
			c.Header("Content-Security-Policy", viewer.Policy)
			c.Data(http.StatusOK, asset.Type, asset.Content)
		})
	}
	s.open[docsPath], s.open[referencePath] = true, true
	engine.GET(docsPath, func(c *gin.Context) { c.Redirect(http.StatusFound, "/#/api") })
	engine.GET(referencePath, view(func(*gin.Context) ([]byte, error) { return viewer.Reference(s.api.OpenAPI()) }))
	engine.GET("/viewer/start", view(func(*gin.Context) ([]byte, error) { return viewer.Start() }))
	engine.GET("/viewer/stuck", view(func(c *gin.Context) ([]byte, error) { return viewer.Stuck(c.Request.Context(), s.Store) }))
	engine.GET("/viewer/runs", view(func(c *gin.Context) ([]byte, error) {
		return viewer.List(c.Request.Context(), s.Store, c.Request.URL.Query())
	}))
	engine.GET("/viewer/runs/:id", view(func(c *gin.Context) ([]byte, error) {
		if after, err := strconv.ParseInt(c.Query("after"), 10, 64); err == nil {
			s.awaitEvent(c.Request.Context(), c.Param("id"), after)
		}
		step, _ := strconv.Atoi(c.Query("step"))
		return viewer.Run(c.Request.Context(), s.Store, c.Param("id"), step)
	}))
	s.addRemote(engine)
}

func view(render func(*gin.Context) ([]byte, error)) gin.HandlerFunc {
	return func(c *gin.Context) {
		html, err := render(c)
		if !refused(c, err) {
			c.Data(http.StatusOK, "text/html; charset=utf-8", html)
		}
	}
}

// refused answers with err as a problem, if there is one.
func refused(c *gin.Context, err error) bool {
	failure, failed := errors.AsType[huma.StatusError](problem(err))
	if !failed {
		return false
	}
	refuse(c, failure.GetStatus(), failure.Error())
	if failure.GetStatus() >= http.StatusInternalServerError {
		_ = c.Error(err)
	}
	return true
}

func (s *service) awaitEvent(ctx context.Context, run string, after int64) {
	ctx, cancel := context.WithTimeout(ctx, lookLimit)
	defer cancel()
	defer context.AfterFunc(s.Closing, cancel)()
	watch := s.Store.WatchRun(run)
	defer watch.Close()
	for more := true; more; more = watch.Wait(ctx) {
		if events, last, err := s.Store.Events(ctx, run, after); len(events) > 0 || last || err != nil {
			return
		}
	}
}

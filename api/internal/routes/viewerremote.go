package routes

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"

	"webagent/api/internal/store"
)

const (
	maxRemoteBytes  = 32 << 10
	maxRemoteInputs = 100
)

// remoteRequest names the question that a person has seen the run wait on.
type remoteRequest struct {
	ID     string              `json:"id"`
	Inputs []store.RemoteInput `json:"inputs"`
}

// addRemote adds the live picture and the take-over.
func (s *service) addRemote(engine *gin.Engine) {
	engine.GET("/viewer/runs/:id/picture", func(c *gin.Context) {
		reply, err := s.Store.Look(c.Request.Context(), c.Param("id"), c.Query("seen"))
		if !refused(c, err) {
			c.JSON(http.StatusOK, reply)
		}
	})
	engine.POST("/viewer/runs/:id/take-over", s.remotely(func(ctx context.Context, run string, in remoteRequest) error {
		return s.Store.TakeOver(ctx, run, in.ID)
	}))
	engine.POST("/viewer/runs/:id/work", s.remotely(func(ctx context.Context, run string, in remoteRequest) error {
		return s.Store.Work(ctx, run, in.ID, in.Inputs)
	}))
	engine.POST("/viewer/runs/:id/hand-back", s.remotely(func(ctx context.Context, run string, in remoteRequest) error {
		return s.Store.HandBack(ctx, run, in.ID)
	}))
}

func (s *service) remotely(do func(ctx context.Context, run string, in remoteRequest) error) gin.HandlerFunc {
	return func(c *gin.Context) {
		ctx, run := c.Request.Context(), c.Param("id")
		if _, err := s.Store.Run(ctx, run); refused(c, err) {
			return
		}
		var in remoteRequest
		// The decoder's own message could quote what was typed.
		if json.NewDecoder(http.MaxBytesReader(c.Writer, c.Request.Body, maxRemoteBytes)).Decode(&in) != nil || len(in.Inputs) > maxRemoteInputs {
			refused(c, huma.Error400BadRequest("that input is malformed, or too much at once"))
		} else if !refused(c, do(ctx, run, in)) {
			c.Status(http.StatusNoContent)
		}
	}
}

package routes

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"webagent/api/internal/store"
	"webagent/internal/safety/hosts"
	"webagent/internal/safety/netguard"
)

func (s *service) isOpen(path string) bool {
	return s.open[path] || strings.HasPrefix(path, "/openapi")
}

func (s *service) guard(c *gin.Context) {
	r := c.Request
	c.Header("X-Content-Type-Options", "nosniff")
	c.Header("Cache-Control", "no-store")
	c.Header("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
	// huma would read only the first, and a list would leave runs out in silence.
	if query := r.URL.Query(); len(query["status"]) > 1 {
		query.Set("status", strings.Join(query["status"], ","))
		r.URL.RawQuery = query.Encode()
	}
	switch origin := r.Header.Get("Origin"); {
	case r.Header.Get(netguard.AgentHeader) != "":
		c.Header(netguard.AgentHeader, "refused")
		refuse(c, http.StatusForbidden, "an agent's browser may not use this API")
	// A page in the user's own browser can send requests here, under its own name too if it changes what that resolves to.
	case s.Token == "" && !hosts.IsLoopback(r.Host):
		refuse(c, http.StatusForbidden, "without a token, the Host must be localhost or a loopback address: set WEBAGENT_TOKEN to use another")
	case s.Token == "" && origin != "" && !strings.EqualFold(origin, "http://"+r.Host):
		refuse(c, http.StatusForbidden, "without a token, requests from another Origin are refused: set WEBAGENT_TOKEN")
	case c.ContentType() == "application/x-www-form-urlencoded" || c.ContentType() == "text/plain":
		// That is what curl -d and fetch send unless they are told otherwise.
		r.Header.Set("Content-Type", "application/json")
	}
}

// recheckInterval is how long a request that stays open, such as a stream, can outlast its token.
const recheckInterval = 5 * time.Second

// identify puts the caller in the request's context, where the store looks for it.
func (s *service) identify(c *gin.Context) {
	if s.isOpen(c.FullPath()) {
		return
	}
	scheme, token, _ := strings.Cut(c.GetHeader("Authorization"), " ")
	token = map[bool]string{true: strings.TrimSpace(token)}[strings.EqualFold(scheme, "Bearer")]
	caller, err := s.callerWith(c.Request.Context(), token)
	if errors.Is(err, store.ErrNotFound) {
		c.Header("WWW-Authenticate", "Bearer")
		refuse(c, http.StatusUnauthorized, "the token is missing, wrong or revoked: send the header Authorization: Bearer, with your team's token or the server's WEBAGENT_TOKEN")
		return
	} else if err != nil {
		_ = c.Error(err)
		c.Header("Retry-After", retryAfter)
		refuse(c, http.StatusServiceUnavailable, databaseFailed)
		return
	}
	ctx, cancel := context.WithCancel(store.As(c.Request.Context(), caller))
	defer cancel()
	if caller.Team != "" {
		defer time.AfterFunc(recheckInterval, func() { s.awaitRevocation(ctx, token); cancel() }).Stop()
	}
	c.Request = c.Request.WithContext(ctx)
	c.Next()
}

// callerWith lets nobody in without a token once there are teams, or a team could shed its rules by leaving its token out.
func (s *service) callerWith(ctx context.Context, token string) (store.Caller, error) {
	given, wanted := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(s.Token))
	if s.Token != "" && subtle.ConstantTimeCompare(given[:], wanted[:]) == 1 {
		return store.Caller{Name: "WEBAGENT_TOKEN"}, nil
	}
	if s.Token == "" && !s.hasTeams.Load() {
		if has, err := s.Store.HasTeams(ctx); err != nil || !has {
			return store.Caller{Name: "no token"}, err
		}
		s.hasTeams.Store(true)
	}
	return s.Store.Bearer(ctx, token)
}

func (s *service) awaitRevocation(ctx context.Context, token string) {
	for ctx.Err() == nil {
		if _, err := s.Store.Bearer(ctx, token); errors.Is(err, store.ErrNotFound) {
			return
		}
		select {
		case <-ctx.Done():
		case <-time.After(recheckInterval):
		}
	}
}

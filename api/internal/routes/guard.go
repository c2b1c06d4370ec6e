package routes

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"strings"

	"webagent/internal/safety/hosts"

	"github.com/gin-gonic/gin"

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
	case s.Token != "" && !s.isOpen(c.FullPath()) && !s.hasToken(r):
		c.Header("WWW-Authenticate", "Bearer")
		refuse(c, http.StatusUnauthorized, "the token is missing or wrong: send the header Authorization: Bearer and the server's WEBAGENT_TOKEN")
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

func (s *service) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	given, wanted := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(s.Token))
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
}

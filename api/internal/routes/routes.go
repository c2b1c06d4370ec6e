// Package routes is the HTTP API. It reads and writes the store, and knows nothing of how a run is carried out.
package routes

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"net/http"
	"path"
	"reflect"
	"strings"
	"sync/atomic"
	"time"

	"webagent/api/internal/request"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"

	"webagent/api/internal/store"
)

const (
	maxBodyBytes = 2 << 20
	bodyTimeout  = 30 * time.Second
)

// Config is what the service is made of.
type Config struct {
	Store   *store.Store
	Log     *slog.Logger
	Metrics *prometheus.Registry
	// Token is the operator's. Without one, only this machine's own clients are served.
	Token        string
	AllowPrivate bool
	MaxQueued    int
	// Draining ends when the process begins to stop, and Closing when replies may be held back no longer.
	Draining, Closing context.Context
}

type service struct {
	Config
	api huma.API
	// open has the routes that hold nobody's data.
	open  map[string]bool
	began time.Time
	// hasTeams is set once the database has had a token, which stays so.
	hasTeams atomic.Bool
}

func init() {
	gin.SetMode(gin.ReleaseMode)
	huma.DefaultArrayNullable, huma.ValidateStrictCasing = false, true
}

// New returns the service's routes.
func New(config Config) http.Handler {
	s, engine := &service{Config: config, began: time.Now(), open: map[string]bool{"/healthz": true, "/readyz": true}}, gin.New()
	engine.HandleMethodNotAllowed, engine.RedirectTrailingSlash = true, false
	engine.Use(s.observer(), s.guard, s.identify)
	engine.NoRoute(func(c *gin.Context) {
		refuse(c, http.StatusNotFound, "there is no such route: /openapi.json lists them")
	})
	engine.NoMethod(func(c *gin.Context) {
		refuse(c, http.StatusMethodNotAllowed, "this route takes "+c.Writer.Header().Get("Allow"))
	})
	s.api = humagin.New(engine, s.description())
	s.addRuns()
	s.addControls()
	s.addEvents()
	s.addSessions()
	s.addFiles()
	s.addMemory()
	s.addTeams()
	s.addOperations()
	s.addReadiness()
	s.describe()
	s.addViewer(engine)
	return engine
}

func (s *service) description() huma.Config {
	config := huma.DefaultConfig("webagent", "1")
	config.Info.Description = "Runs tasks and QA flows in real Chrome."
	// huma's own page loads from a CDN, and its hooks add a field to every reply.
	config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", nil
	config.RejectUnknownQueryParameters = true
	config.Transformers = []huma.Transformer{s.cleanProblem}
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	request.DescribeTypes(config.Components.Schemas)
	if s.Token != "" {
		config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
		config.Security = []map[string][]string{{"token": {}}}
	}
	format := huma.Format{Marshal: huma.DefaultJSONFormat.Marshal, Unmarshal: func(text []byte, into any) error {
		return json.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), into)
	}}
	config.Formats = maps.Clone(config.Formats)
	for name := range config.Formats {
		config.Formats[name] = format
	}
	return config
}

// schemaName keeps apart the types of one name in different packages.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	prefix := map[string]string{"flow": "Flow", "fingerprint": "Detector", "planner": "Plan"}[path.Base(t.PkgPath())]
	if t.Name() == "Flow" || t.Name() == "Task" {
		return t.Name() + "Request"
	}
	return prefix + huma.DefaultSchemaNamer(t, hint)
}

func schemaOf[T any](s *service) *huma.Schema {
	return s.api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[T](), true, "")
}

// operation describes a route such as "GET /v1/runs".
func operation(id, route, summary string, errors ...int) huma.Operation {
	method, address, _ := strings.Cut(route, " ")
	op := huma.Operation{
		OperationID: id, Method: method, Path: address, Summary: summary, MaxBodyBytes: maxBodyBytes, BodyReadTimeout: bodyTimeout,
		Errors: append(errors, http.StatusUnauthorized, http.StatusForbidden, http.StatusServiceUnavailable),
	}
	if parts := strings.Split(address, "/"); len(parts) > 2 {
		op.Tags = []string{map[string]string{"sessions": "Sessions", "files": "Files", "uploads": "Files", "runs": "Runs", "flows": "Runs", "memory": "Memory",
			"teams": "Teams", "usage": "Teams", "actions": "Teams"}[parts[2]]}
	}
	if method == http.MethodPost {
		op.Errors = append(op.Errors, http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnsupportedMediaType)
	}
	if strings.Contains(address, "{id}") {
		op.Errors = append(op.Errors, http.StatusNotFound)
	}
	return op
}

// ByID is the input of a route that names one thing.
type ByID struct {
	ID string `path:"id"`
}

// reply is the output of a route that answers with a body alone.
type reply[T any] struct{ Body T }

func answer[T any](body T, err error) (*reply[T], error) { return &reply[T]{body}, problem(err) }

package routes_test

import (
	"context"
	"log/slog"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"webagent/internal/testkit/testchrome"

	"github.com/prometheus/client_golang/prometheus"

	"webagent/api/internal/routes"
	"webagent/api/internal/store"
	"webagent/api/internal/worker"
	"webagent/internal/testkit/testapi"
	"webagent/internal/testkit/testmodel"
	"webagent/internal/testkit/testpg"
	"webagent/internal/testkit/testsite"
	"webagent/model"
)

var postgres testpg.Server

func TestMain(m *testing.M) {
	code := m.Run()
	postgres.Close()
	os.Exit(code)
}

type fields = testapi.JSON

const (
	done    = testmodel.Done
	buy     = `click {"ref":"<Buy>"}`
	idle    = `wait {"seconds":30}`
	buyPage = `<p>Bought <b>0</b></p><button onclick="report('buy'); $('b').textContent++">Buy</button>`
)

var holds = testsite.Holds

// rig is a database and a scripted model, with a first server. Each server and worker has connections of its own.
type rig struct {
	testapi.Client
	t       *testing.T
	address string
	model   *testmodel.Server
	log     *transcript
}

type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *transcript) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(line)
}

func (l *transcript) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

func newRig(t *testing.T, address string, replies ...string) *rig {
	r := &rig{t: t, address: address, model: testmodel.Serve(t, replies...), log: &transcript{}}
	r.Client = r.serve(routes.Config{AllowPrivate: true})
	return r
}

// onSQLite is for what the store's own tests cover on both databases.
func onSQLite(t *testing.T, replies ...string) *rig {
	t.Parallel()
	return newRig(t, filepath.Join(t.TempDir(), "runs.db"), replies...)
}

func (r *rig) logger() *slog.Logger {
	return slog.New(slog.NewJSONHandler(r.log, &slog.HandlerOptions{Level: slog.LevelDebug}))
}

func (r *rig) open() *store.Store {
	db, err := store.Open(r.t.Context(), store.Options{Address: r.address, Key: "a key for the tests", Lease: time.Minute, Log: r.logger()})
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(db.Close)
	return db
}

func (r *rig) serve(config routes.Config) testapi.Client {
	if config.Store == nil {
		config.Store = r.open()
	}
	config.Log, config.Metrics, config.Draining, config.Closing = r.logger(), prometheus.NewRegistry(), r.t.Context(), r.t.Context()
	if config.MaxQueued == 0 {
		config.MaxQueued = 100
	}
	server := httptest.NewServer(routes.New(config))
	r.t.Cleanup(server.Close)
	return testapi.Client{T: r.t, URL: server.URL, Token: config.Token}
}

// work starts a worker, and returns what stops it.
func (r *rig) work(changes ...func(*worker.Config)) (stop func()) {
	testchrome.Need(r.t)
	client, _ := model.New(model.Config{Model: "scripted", BaseURL: r.model.URL})
	config := worker.Config{Store: r.open(), Log: r.logger(), Concurrency: 1, Model: client, AllowPrivate: true, Chrome: testchrome.Options()}
	for _, change := range changes {
		change(&config)
	}
	ctx, cancel := context.WithCancel(context.Background())
	var working sync.WaitGroup
	working.Go(func() {
		if err := worker.Run(ctx, config); err != nil {
			r.t.Error(err)
		}
	})
	stop = func() { cancel(); working.Wait() }
	r.t.Cleanup(stop)
	return stop
}

// asked returns the latest request to the model.
func (r *rig) asked() (body string) {
	for len(r.model.Asked) > 0 {
		body = <-r.model.Asked
	}
	return body
}

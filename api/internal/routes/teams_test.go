package routes_test

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"

	"webagent/agent"
	"webagent/api/internal/request"
	"webagent/api/internal/routes"
	"webagent/api/internal/store"
	"webagent/api/internal/worker"
	"webagent/internal/testkit/testapi"
	"webagent/internal/testkit/testsite"
	"webagent/loop"
	"webagent/model"
)

var backlog = flag.Int("backlog", 50, "how many runs one team queues ahead of another's")

// team returns a client with a new token.
func (r *rig) team(name string, rules request.Rules) testapi.Client {
	secret, _, err := r.open().NewToken(r.t.Context(), name, "holder-of-"+name, func(own *request.Rules) { *own = rules })
	if err != nil {
		r.t.Fatal(err)
	}
	client := r.Client
	client.Token = secret
	return client
}

func TestNoRouteShowsOrChangesAnotherTeamsThings(t *testing.T) {
	postgres.Both(t, func(t *testing.T, address string) {
		dead := `click {"ref":"<Planted>"}`
		r, site := newRig(t, address, dead, dead, dead, dead, dead, done, buy), testsite.Serve(t, "<button>Planted</button>"+buyPage)
		r.Client = r.serve(routes.Config{Token: "operator", AllowPrivate: true})
		ours, theirs := r.team("planted", request.Rules{Approve: []string{"Buy"}}), r.team("other", request.Rules{})
		r.work()
		session, upload := ours.Session(), ours.Upload(http.StatusCreated, "planted.txt", "planted").ID
		task := fields{"task": "Planted.", "url": site.URL, "session_id": session}
		stuck := testapi.Decode[testapi.Run](t, ours.Expect(http.StatusCreated, "POST /v1/runs", task, "Idempotency-Key: k")).ID
		ours.Ends(stuck, loop.Stuck)
		waiting := ours.Submit(fields{"task": "Planted.", "url": site.URL})
		question := ours.Until(waiting, loop.QuestionPut).Pending.ID
		picture := testapi.Decode[routes.FileList](t, ours.Expect(http.StatusOK, "GET /v1/runs/"+stuck+"/files", nil)).Files[0].ID
		if err := r.open().Learn(store.As(t.Context(), store.Caller{Team: "planted"}), []agent.Lesson{{Site: "a.test", Path: "/", Text: "Planted."}}); err != nil {
			t.Fatal(err)
		}
		ids := []string{stuck, waiting, session, upload, picture}
		state := func() (all string) {
			for _, path := range []string{"runs/" + stuck, "runs/" + waiting, "sessions", "files/" + upload, "files/" + picture, "memory", "actions"} {
				all += ours.Expect(http.StatusOK, "GET /v1/"+path, nil).Body
			}
			return all
		}
		before := state()

		all := routes.New(routes.Config{Store: r.open(), Log: r.logger(), Metrics: prometheus.NewRegistry()}).(*gin.Engine).Routes()
		bodies := []any{nil, fields{}, fields{"text": "Hi"}, fields{"id": question, "approve": true}, fields{"id": question}}
		for _, route := range all {
			queries := []string{"", "?all=true&team=planted", "?team=planted", "?session_id=" + session, "?subject=" + waiting, "?q=" + stuck}
			named, found := strings.Contains(route.Path, ":id"), false
			for i, id := range ids {
				for _, body := range bodies[:map[bool]int{true: len(bodies), false: 1}[route.Method == http.MethodPost]] {
					for _, query := range queries[:map[bool]int{true: 1, false: len(queries)}[named || i > 0]] {
						reply, err := theirs.Try(route.Method+" "+strings.Replace(route.Path, ":id", id, 1)+query, body)
						found = found || reply.Status == http.StatusNotFound
						if err != nil || (named && reply.Status < 400) || reply.Status >= 500 || reply.Status == http.StatusConflict || strings.Contains(reply.Body, "Planted") || strings.Contains(reply.Body, "holder-of-planted") ||
							(query == "" && strings.Contains(reply.Body, "planted")) {
							t.Fatalf("%s %s%s for %s gave %d, %v: %.300s", route.Method, route.Path, query, id, reply.Status, err, reply.Body)
						}
					}
				}
			}
			if named && !found {
				t.Errorf("no request to %s %s got past its checks, so the route has not been tried", route.Method, route.Path)
			}
		}
		theirs.Expect(http.StatusForbidden, "GET /metrics", nil)
		theirs.Expect(http.StatusUnprocessableEntity, "POST /v1/runs", task, "Idempotency-Key: k")
		theirs.Expect(http.StatusUnprocessableEntity, "POST /v1/runs", fields{"task": "Look.", "files": []string{upload}})
		if after := state(); after != before || len(all) < 30 {
			t.Errorf("after %d routes, the team's things have changed from\n%.2000s\nto\n%.2000s", len(all), before, after)
		}
		for path, want := range map[string]string{"runs": stuck, "sessions": session, "usage": `"team":"planted","runs":2`, "teams": "Buy", "memory?team=planted": "Planted", "files/" + upload: "planted"} {
			holds(t, r.Expect(http.StatusOK, "GET /v1/"+path, nil).Body, want)
		}
		holds(t, r.log.String(), "!"+ours.Token)
	})
}

func TestOnceThereAreTeamsEachRequestNeedsALiveToken(t *testing.T) {
	r := onSQLite(t)
	earlier := r.Submit(fields{"task": "Look."})
	team := r.team("qa", request.Rules{MaxQueued: 1})
	r.Expect(http.StatusUnauthorized, "GET /v1/runs/"+earlier, nil)
	team.Expect(http.StatusNotFound, "GET /v1/runs/"+earlier, nil)
	run := team.Submit(fields{"task": "Look."})
	holds(t, team.Expect(http.StatusTooManyRequests, "POST /v1/runs", fields{"task": "Look."}).Header.Get("Retry-After"), "5")
	// The run never ends, so only the revocation can end its stream.
	for range team.Events(run, 0) {
		if _, err := r.open().Revoke(t.Context(), team.Token); err != nil {
			t.Fatal(err)
		}
	}
	team.Expect(http.StatusUnauthorized, "GET /v1/runs", nil)
}

func TestARunThatWaitsGivesUpItsSlot(t *testing.T) {
	r, site := onSQLite(t, buy, done, done, done), testsite.Serve(t, buyPage)
	r.work()
	waiting := r.Submit(fields{"task": "Buy.", "url": site.URL, "approve": []string{"Buy"}})
	question := r.Until(waiting, loop.QuestionPut).Pending
	r.Ends(r.Submit(fields{"task": "Look."}), loop.Succeeded)
	r.Expect(http.StatusOK, "POST /v1/runs/"+waiting+"/approval", fields{"id": question.ID, "approve": true})
	r.Ends(waiting, loop.Succeeded)
	r.Ends(r.Submit(fields{"task": "Look."}), loop.Succeeded)
	holds(t, fmt.Sprint(site.Reports()), "[buy]")
}

func TestAnotherTeamsRunTakesTheNextSlotBeforeABacklog(t *testing.T) {
	r := onSQLite(t, idle, idle)
	r.Client = r.serve(routes.Config{AllowPrivate: true, MaxQueued: 2000})
	big, small := r.team("big", request.Rules{}), r.team("small", request.Rules{})
	first := big.Submit(fields{"task": "Look."})
	for range *backlog {
		big.Submit(fields{"task": "Look."})
	}
	stop := r.work()
	big.Until(first, loop.ToolChanged)
	next := small.Submit(fields{"task": "Look."})
	big.Expect(http.StatusOK, "POST /v1/runs/"+first+"/cancel", nil)
	small.Until(next, loop.ToolChanged)
	holds(t, big.Expect(http.StatusOK, "GET /v1/runs?status=running,succeeded,error", nil).Body, `"runs":[]`)
	stop()
}

func TestATeamsRunStopsAtItsCost(t *testing.T) {
	r, site := onSQLite(t, buy, done), testsite.Serve(t, buyPage)
	team := r.team("qa", request.Rules{MaxDailyCost: 0.5})
	r.work(func(c *worker.Config) {
		c.Model, _ = model.New(model.Config{Model: "scripted", BaseURL: r.model.URL, Prices: model.Prices{Input: 1000}})
	})
	run := team.Ends(team.Submit(fields{"task": "Buy.", "url": site.URL, "max_cost": 99}), loop.Succeeded)
	holds(t, fmt.Sprint(run.Guidance), "last_call")
	holds(t, team.Expect(http.StatusTooManyRequests, "POST /v1/runs", fields{"task": "Look."}).Body, "midnight")
}

func TestALimitOnCostHoldsForAWholeFlow(t *testing.T) {
	r, site := onSQLite(t, done, done), testsite.Serve(t, buyPage)
	r.work(func(c *worker.Config) {
		c.Model, _ = model.New(model.Config{Model: "scripted", BaseURL: r.model.URL, Prices: model.Prices{Input: 1000}})
	})
	team := r.team("qa", request.Rules{MaxDailyCost: 1.5})
	flow := "url: " + site.URL + "\nsteps:" + strings.Repeat("\n- {ai: Look., record: false}", 5)
	team.Ends(testapi.Decode[testapi.Run](t, team.Expect(http.StatusCreated, "POST /v1/flows", fields{"flow": flow})).ID, loop.OutOfBudget)
	holds(t, team.Expect(http.StatusOK, "GET /v1/usage", nil).Body, `"cost":2}`)
}

func TestARunThatTheModelServerCannotTakeHoldsUpNoOther(t *testing.T) {
	r := onSQLite(t, slices.Repeat([]string{done}, 100)...)
	behind, _ := url.Parse(r.model.URL)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, q *http.Request) {
		body, _ := io.ReadAll(q.Body)
		q.Body = io.NopCloser(bytes.NewReader(body))
		if !bytes.Contains(body, []byte("poison")) {
			httputil.NewSingleHostReverseProxy(behind).ServeHTTP(w, q)
			return
		}
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(http.StatusServiceUnavailable)
	}))
	t.Cleanup(front.Close)
	named, _, other := r.Submit(fields{"task": "Look.", "model": "poison"}), r.Submit(fields{"task": "Look at poison."}), r.Submit(fields{"task": "Look."})
	r.work(func(c *worker.Config) {
		c.Model, _ = model.New(model.Config{Model: "scripted", BaseURL: front.URL})
		c.OutagePause = time.Second
	})
	r.Ends(named, loop.Errored)
	r.Ends(other, loop.Succeeded)
}

func (r *rig) awaitReadiness(status int) string {
	for {
		if reply, _ := r.Try("GET /readyz", nil); reply.Status == status || r.t.Context().Err() != nil {
			return reply.Body
		}
		time.Sleep(50 * time.Millisecond) // It has no signal.
	}
}

func TestTasksWaitOutAnOutageAndFlowsDoNot(t *testing.T) {
	for name, methods := range map[string]string{"of all": "GET POST", "that probes do not see": "POST"} {
		t.Run(name, func(t *testing.T) {
			r, site := onSQLite(t, done, done, done), testsite.Serve(t, buyPage)
			holds(t, r.awaitReadiness(http.StatusServiceUnavailable), "no worker")
			var back atomic.Bool
			behind, _ := url.Parse(r.model.URL)
			front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, q *http.Request) {
				if back.Load() || !strings.Contains(methods, q.Method) {
					httputil.NewSingleHostReverseProxy(behind).ServeHTTP(w, q)
					return
				}
				w.Header().Set("Retry-After", "0")
				w.WriteHeader(http.StatusServiceUnavailable)
			}))
			t.Cleanup(front.Close)
			tasks := []string{r.Submit(fields{"task": "Look."}), r.Submit(fields{"task": "Look.", "session_id": r.Session()}), r.Submit(fields{"task": "Look."})}
			r.work(func(c *worker.Config) {
				c.Model, _ = model.New(model.Config{Model: "scripted", BaseURL: front.URL})
				c.OutagePause = time.Second
			})
			flow := testapi.Decode[testapi.Run](t, r.Expect(http.StatusCreated, "POST /v1/flows", fields{"flow": "url: " + site.URL + "\nsteps: [click: Buy]"}))
			r.Ends(flow.ID, loop.Succeeded)
			holds(t, r.awaitReadiness(http.StatusServiceUnavailable), "model server is down")
			r.Expect(http.StatusOK, "GET /healthz", nil)
			back.Store(true)
			for _, id := range tasks {
				if run := r.Ends(id, loop.Succeeded); run.Attempts != 1 {
					t.Errorf("the wait has counted as %d attempts", run.Attempts)
				}
			}
			r.awaitReadiness(http.StatusOK)
		})
	}
}

package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"webagent/agent"
	"webagent/api/internal/store"
	"webagent/browser"
	"webagent/internal/testkit/testchrome"
	"webagent/internal/testkit/testsite"
	"webagent/loop"
	"webagent/model"
)

// The clock in a synctest bubble is not real, so the waits in these tests take no time.

func TestAnAttemptStopsBeforeItsLeaseRunsOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, began := &leases{length: 20 * time.Second, held: map[int64]*lease{}}, time.Now()
		kept, stopKept := context.WithCancelCause(t.Context())
		released, stopReleased := context.WithCancelCause(t.Context())
		l.hold(1, began, stopKept)
		l.hold(2, began, stopReleased)()
		<-kept.Done()
		if took := time.Since(began); took != 15*time.Second || !errors.Is(context.Cause(kept), errLapsed) || released.Err() != nil {
			t.Errorf("stopped after %s because %v; the released one: %v", took, context.Cause(kept), released.Err())
		}
	})
}

func TestAWorkerThatKeepsFailingRestsLongerEachTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := &runner{Worker: &Worker{taking: t.Context()}}
		var rests []time.Duration
		for _, broke := range []bool{true, true, true, true, true, true, true, true, false, true} {
			began := time.Now()
			r.restAfter(broke)
			rests = append(rests, time.Since(began))
		}
		testsite.Holds(t, rests, "[0s 0s 2s 4s 8s 16s 32s 1m0s 0s 0s]")
	})
}

func TestWhyAnAttemptStoppedDecidesItsStatus(t *testing.T) {
	broken := errors.New("no browser")
	for _, c := range []struct {
		ended      loop.Status
		cause, err error
		want       loop.Status
	}{
		{loop.Succeeded, nil, nil, loop.Succeeded},
		{loop.Succeeded, errCancelled, nil, loop.Succeeded}, // The cancel came too late.
		{loop.Cancelled, errCancelled, nil, loop.Cancelled},
		{loop.Cancelled, errShutDown, nil, loop.Interrupted},
		{"", errLapsed, broken, loop.Interrupted},
		{"", nil, broken, loop.Errored},
	} {
		a := &attempt{ending: store.Ending{Status: c.ended}}
		a.conclude(c.cause, c.err)
		if a.ending.Status != c.want {
			t.Errorf("%+v ends as %s", c, a.ending.Status)
		}
	}
}

func TestPersistRetriesUntilTheStoreAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		answers := []error{errors.New("away"), errors.New("away"), store.ErrLost, nil}
		err := persist(t.Context(), func(context.Context) (err error) {
			err, answers = answers[0], answers[1:]
			return err
		})
		if !errors.Is(err, store.ErrLost) {
			t.Errorf("got %v", err)
		}
	})
}

func TestTheLongestIdlePageMakesRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pages := &idlePages{limit: 2, idle: map[string]*sessionPage{}, busy: map[string]int{}}
		for _, session := range []string{"first", "second", "third"} {
			pages.put(&sessionPage{session: session})
			<-time.After(time.Second)
		}
		release := pages.reserve("running")
		testsite.Holds(t, pages.sessions(), "!first", "second", "third", "running")
		release()
		if pages.take("second") == nil {
			t.Error("the second session lost its page")
		}
		testsite.Holds(t, pages.sessions(), "[third]")
	})
}

func TestARequestChangesOnlyTheModelSettingsThatItGives(t *testing.T) {
	own := model.Config{Model: "own", API: model.Responses, Temperature: new(0.2), Prices: model.Prices{Input: 1}}
	same, other := own, own
	change(agent.Options{}, "")(&same)
	change(agent.Options{Guided: new(true)}, "other")(&other)
	if same != own || other != (model.Config{Model: "other", API: model.ChatCompletions, Guided: true, Temperature: own.Temperature}) {
		t.Errorf("got %+v and %+v", same, other)
	}
}

func TestAFailedReadOfTheMailboxIsLoggedOnce(t *testing.T) {
	var log strings.Builder
	db, err := store.Open(t.Context(), store.Options{Address: filepath.Join(t.TempDir(), "db"), Key: "a key for the tests", Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	db.Close()
	a := &attempt{Worker: &Worker{Config: Config{Store: db, Log: slog.New(slog.NewTextHandler(&log, nil))}}}
	a.Run.ID = "run_7"
	a.fetchMessages(t.Context())
	a.fetchMessages(t.Context())
	if strings.Count(log.String(), "run=run_7") != 1 || !strings.Contains(log.String(), "cancels") {
		t.Errorf("logged %q", &log)
	}
}

func TestAPageThatTimesOutLeavesTheOthersTheirChrome(t *testing.T) {
	testchrome.Need(t)
	opened := 0
	pool := &chromes{options: testchrome.Options(), maxPages: 100, started: prometheus.NewCounter(prometheus.CounterOpts{Name: "started"})}
	pool.newPage = func(b *browser.Browser, ctx context.Context, options browser.PageOptions) (*browser.Page, error) {
		opened++
		if opened == 2 {
			return nil, fmt.Errorf("no answer in 30s: %w", browser.ErrClosed)
		}
		return b.NewPage(ctx, options)
	}
	defer pool.close()
	first, working, err := pool.open(t.Context(), browser.PageOptions{})
	if err != nil {
		t.Fatal(err)
	}
	second, _, err := pool.open(t.Context(), browser.PageOptions{})
	if err != nil || second == first {
		t.Fatalf("the second run got the same Chrome, or none: %v", err)
	}
	defer second.release()
	if _, err := working.Observe(t.Context()); err != nil {
		t.Errorf("the first run lost its page: %v", err)
	}
	first.release()
	<-first.Closed()
}

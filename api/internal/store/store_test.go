package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"webagent/api/internal/request"
	"webagent/internal/testkit/testpg"
	"webagent/internal/testkit/testsite"
	"webagent/loop"
	"webagent/model"
)

var postgres testpg.Server

func TestMain(m *testing.M) {
	code := m.Run()
	postgres.Close()
	os.Exit(code)
}

const testKey = "a key for the tests"

var holds = testsite.Holds

type fixture struct {
	*Store
	t   *testing.T
	ctx context.Context
}

func optionsFor(address string) Options {
	return Options{Address: address, Key: testKey, Lease: time.Hour, Log: slog.New(slog.DiscardHandler)}
}

func open(t *testing.T, address string) fixture {
	s, err := Open(t.Context(), optionsFor(address))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return fixture{s, t, t.Context()}
}

func onBoth(t *testing.T, test func(f fixture)) {
	postgres.Both(t, func(t *testing.T, address string) { test(open(t, address)) })
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (f fixture) is(got, want any) {
	f.t.Helper()
	if err, isError := want.(error); isError {
		if failure, _ := got.(error); errors.Is(failure, err) {
			return
		}
	} else if fmt.Sprint(got) == fmt.Sprint(want) {
		return
	}
	f.t.Fatalf("got %v, want %v", got, want)
}

func (f fixture) submit(task request.Task) string {
	f.t.Helper()
	run, _, err := f.Submit(f.ctx, Submission{Request: request.Request{Task: &task}, MaxQueued: 1000})
	f.is(err, nil)
	return run.ID
}

func (f fixture) holdOf(run string) Hold {
	return Hold{run, must(first(f.ctx, f.reader, column[int64], "SELECT coalesce(job, 0) FROM runs WHERE id = $1", run))}
}

func (f fixture) claim(run string) Hold {
	h := f.holdOf(run)
	must(f.Claim(f.ctx, h, "one"))
	return h
}

// queued lists the jobs in the order in which River would fetch them, as task@queue.
func (f fixture) queued() []string {
	return must(collect(f.ctx, f.reader, column[string],
		"SELECT trim(search) || '@' || queue FROM river_job j JOIN runs r ON r.job = j.id WHERE status = 'queued' AND state = 'available' ORDER BY priority, scheduled_at, j.id"))
}

func (f fixture) exec(query string) { must(f.writer.ExecContext(f.ctx, query)) }

func (f fixture) status(run string) loop.Status { return must(f.Run(f.ctx, run)).Status }

func replied(step int) Event {
	return Event{Event: loop.Event{Kind: loop.ModelReplied, Step: step, Usage: &model.Usage{InputTokens: 100}}}
}

func TestCallsWhoseAnswersWereLostCanBeRepeated(t *testing.T) {
	onBoth(t, func(f fixture) {
		run := f.submit(request.Task{Task: "a"})
		h := f.claim(run)
		f.is(must(f.Claim(f.ctx, h, "one")).Run.Attempts, 1)
		_, err := f.Claim(f.ctx, h, "two")
		f.is(err, ErrLost)
		f.is(f.Append(f.ctx, h, 0, []Event{replied(1)}), nil)
		f.is(f.Append(f.ctx, h, 0, []Event{replied(1), replied(2)}), nil)
		f.is(must(f.Run(f.ctx, run)).Usage.InputTokens, 200)
		must(f.Finish(f.ctx, h, Ending{Status: loop.Succeeded}))
		_, err = f.Finish(f.ctx, h, Ending{Status: loop.Failed})
		f.is(err, ErrLost)
		events, last, _ := f.Events(f.ctx, run, 0)
		f.is([]any{len(events), last, f.status(run)}, "[5 true succeeded]")
	})
}

func TestALapsedLeaseEndsTheAttemptAndLocksItsWorkerOut(t *testing.T) {
	onBoth(t, func(f fixture) {
		once, twice := f.submit(request.Task{Task: "a"}), f.submit(request.Task{Task: "b", Common: request.Common{Retries: 1}})
		cancelled, renewed := f.submit(request.Task{Task: "c", Common: request.Common{Retries: 1}}), f.submit(request.Task{Task: "d"})
		var held []Hold
		for _, run := range []string{once, twice, cancelled, renewed} {
			held = append(held, f.claim(run))
			f.is(f.Append(f.ctx, held[len(held)-1], 0, []Event{replied(1)}), nil)
		}
		f.is(f.Append(f.ctx, held[2], 1, []Event{{Event: loop.Event{Kind: loop.QuestionPut, Pending: &loop.Pending{ID: "q", YesOrNo: true}}}}), nil)
		must(f.Cancel(f.ctx, cancelled))
		_, err := f.Approve(f.ctx, cancelled, "q", true)
		holds(f.t, err, "no question")
		f.is(len(must(f.Reap(f.ctx))), 0)
		f.exec("UPDATE runs SET lease_until = 0")
		f.is(must(f.Heartbeat(f.ctx, "one", false, "", []int64{held[3].Job})), []int64{held[3].Job})
		f.is(len(must(f.Reap(f.ctx))), 3)
		f.is([]any{f.status(once), f.status(twice), f.status(cancelled), f.status(renewed)}, "[interrupted queued cancelled running]")
		f.is(must(f.Run(f.ctx, once)).Steps, 1)

		again := f.claim(twice)
		f.is(f.Append(f.ctx, held[1], 1, []Event{replied(2)}), ErrLost)
		f.is(must(f.Heartbeat(f.ctx, "one", false, "", []int64{held[0].Job, held[1].Job})), "[]")
		run := must(f.Finish(f.ctx, again, Ending{Status: loop.Errored, Result: &loop.Result{Usage: model.Usage{InputTokens: 5}}}))
		f.is([]any{run.Status, run.Attempts, run.Usage.InputTokens}, "[error 2 105]")
	})
}

func TestASessionsRunsKeepTheirOrderAndTheirWorker(t *testing.T) {
	onBoth(t, func(f fixture) {
		session, runs := must(f.NewSession(f.ctx)).ID, map[string]string{}
		for _, name := range []string{"a", "b", "c", "d"} {
			runs[name] = f.submit(request.Task{Task: name, SessionID: session})
		}
		f.submit(request.Task{Task: "other"})
		f.is(f.queued(), "[a@runs other@runs]")
		must(f.Heartbeat(f.ctx, "one", false, "", nil))
		h := f.claim(runs["a"])
		must(f.Cancel(f.ctx, runs["b"]))
		f.is(f.queued(), "[other@runs]")
		must(f.Finish(f.ctx, h, Ending{Status: loop.Failed, Saved: &Saved{URL: "http://shop.test/"}}))
		f.is(slices.Sorted(slices.Values(f.queued())), "[c@one other@runs]")
		f.is(must(f.Adrift(f.ctx)), "[]")

		must(f.Heartbeat(f.ctx, "one", true, "", nil))
		adrift := must(f.Adrift(f.ctx))
		f.is(adrift, []Adrift{{f.holdOf(runs["c"]), true}})
		f.is(f.Requeue(f.ctx, adrift[0].Hold), nil)
		holds(f.t, f.queued(), "c@runs")
		saved, turn, _ := f.Saved(f.ctx, session)
		f.is([]any{saved.URL, turn}, "[http://shop.test/ 1]")

		must(f.CloseSession(f.ctx, session))
		saved, _, _ = f.Saved(f.ctx, session)
		f.is([]any{f.status(runs["c"]), f.status(runs["d"]), f.queued(), saved}, "[cancelled cancelled [other@runs] <nil>]")
	})
}

func TestAJobThatWasFetchedAndNotClaimedKeepsItsPlace(t *testing.T) {
	onBoth(t, func(f fixture) {
		lost := f.holdOf(f.submit(request.Task{Task: "old"}))
		f.exec("UPDATE river_job SET state = 'running'")
		for created := must(f.Run(f.ctx, lost.Run)).CreatedAt; !now().After(created); {
		}
		f.submit(request.Task{Task: "new"})
		f.is(must(f.Adrift(f.ctx)), []Adrift{{lost, false}})
		f.is(f.Requeue(f.ctx, lost), nil)
		f.is(f.queued(), "[old@runs new@runs]")
		_, err := f.Claim(f.ctx, lost, "one")
		f.is(err, ErrLost)
	})
}

func TestTwinsWithOneKeyMakeOneRun(t *testing.T) {
	onBoth(t, func(f fixture) {
		submit := func(task, key string) (Run, bool, error) {
			return f.Submit(f.ctx, Submission{Request: request.Request{Task: &request.Task{Task: task}}, Key: key, MaxQueued: 100})
		}
		var twins sync.WaitGroup
		ids := make([]string, 8)
		for i := range ids {
			twins.Go(func() {
				run, _, err := submit("a", "key")
				ids[i] = fmt.Sprint(run.ID, err)
			})
		}
		twins.Wait()
		f.is([]any{len(slices.Compact(ids)), f.queued()}, "[1 [a@runs]]")
		_, _, err := submit("b", "key")
		f.is(err, ErrKeyReused)
	})
}

func TestListsAreFilteredAndPaged(t *testing.T) {
	onBoth(t, func(f fixture) {
		for _, task := range []string{"50% off", "500 off", "ÄPFEL\x00", "pears", "plums"} {
			if run := f.submit(request.Task{Task: task}); task[0] == 'p' {
				must(f.Cancel(f.ctx, run))
			}
		}
		list := func(filter Filter) (tasks []string) {
			for page := (Page{Cursor: -1, Limit: 2}); page.Cursor != 0; {
				runs, next, err := f.Runs(f.ctx, filter, page)
				f.is(err, nil)
				for _, run := range runs {
					tasks = append(tasks, run.Task[:3])
				}
				page.Cursor = next
			}
			return tasks
		}
		f.is(list(Filter{}), "[plu pea ÄP 500 50%]")
		f.is(list(Filter{Statuses: []string{"cancelled", "stuck"}}), "[plu pea]")
		f.is(list(Filter{Text: "0%"}), "[50%]")
		f.is(list(Filter{Text: "äpfel", Statuses: []string{"queued"}, Before: now().Add(time.Hour)}), "[ÄP]")
		f.is([]any{list(Filter{After: now().Add(time.Hour)}), list(Filter{SessionID: "\x00"})}, "[[] []]")
	})
}

func TestFilesComeBackWhole(t *testing.T) {
	onBoth(t, func(f fixture) {
		for _, size := range []int{0, 1, partBytes, 2*partBytes + 1} {
			content := bytes.Repeat([]byte{0, 0xff, 7}, size)[:size]
			kept := must(f.Keep(f.ctx, "", File{Kind: Upload, Name: "a"}, bytes.NewReader(content)))
			var back bytes.Buffer
			f.is(f.Copy(f.ctx, &back, must(f.File(f.ctx, kept.ID))), nil)
			f.is(bytes.Equal(back.Bytes(), content), true)
			f.is(f.DeleteFile(f.ctx, kept.ID), nil)
		}
		reader, writer := io.Pipe()
		writer.CloseWithError(io.ErrUnexpectedEOF)
		_, err := f.Keep(f.ctx, "", File{Kind: Upload}, io.MultiReader(bytes.NewReader(make([]byte, partBytes+1)), reader))
		f.is(err, io.ErrUnexpectedEOF)
		f.is(must(first(f.ctx, f.reader, column[int], "SELECT count(*) FROM file_parts")), 0)
	})
}

func TestRetentionSparesWhatIsStillNeeded(t *testing.T) {
	onBoth(t, func(f fixture) {
		idle, busy := must(f.NewSession(f.ctx)).ID, must(f.NewSession(f.ctx)).ID
		upload := func() string { return must(f.Keep(f.ctx, "", File{Kind: Upload}, strings.NewReader("a"))).ID }
		unused := upload()
		f.exec("UPDATE files SET used_at = 1")
		needed, old := upload(), f.submit(request.Task{Task: "old"})
		picture := must(f.Keep(f.ctx, old, File{Kind: Screenshot}, strings.NewReader("a"))).ID
		must(f.Cancel(f.ctx, old))
		waiting := f.submit(request.Task{Task: "waiting", SessionID: busy, Common: request.Common{Files: []string{needed}}})
		f.exec("UPDATE runs SET ended_at = ended_at - 7200000, created_at = created_at - 7200000")
		f.exec("UPDATE files SET used_at = used_at - 7200000")
		f.exec("UPDATE sessions SET used_at = 1")
		recent := f.submit(request.Task{Task: "recent"})
		must(f.Cancel(f.ctx, recent))
		left := func() string {
			return fmt.Sprint(must(collect(f.ctx, f.reader, column[string], "SELECT id FROM runs UNION SELECT id FROM files UNION SELECT id FROM sessions UNION SELECT run_id FROM events")))
		}
		f.is(f.Purge(f.ctx, 0), nil)
		holds(f.t, left(), old, idle, unused, picture)
		f.is(f.Purge(f.ctx, time.Hour), nil)
		holds(f.t, left(), waiting, recent, busy, needed, "!"+old, "!"+idle, "!"+unused, "!"+picture)
	})
}

func TestOpeningRefusesTheWrongKeyAndALaterVersion(t *testing.T) {
	postgres.Both(t, func(t *testing.T, address string) {
		var together sync.WaitGroup
		for range 3 {
			together.Go(func() { must(Open(t.Context(), optionsFor(address))).Close() })
		}
		together.Wait()
		refusal := func(key string) error {
			options := optionsFor(address)
			options.Key, options.KeyFile = key, filepath.Join(t.TempDir(), "key")
			_, err := Open(t.Context(), options)
			return err
		}
		holds(t, refusal("another key, as long"), "another key")
		holds(t, refusal("short"), "under 16 characters")
		holds(t, refusal(""), "WEBAGENT_KEY")
		open(t, address).exec("INSERT INTO webagent_version (version_id, is_applied) VALUES (99, TRUE)")
		holds(t, refusal(testKey), "version 99", "upgrade webagent")
	})
}

func TestASealedValueOpensOnlyWholeAndForItsOwner(t *testing.T) {
	b := must(newBox(testKey))
	rapid.Check(t, func(t *rapid.T) {
		value, owner := rapid.String().Draw(t, "value"), rapid.String().Draw(t, "owner")
		sealed, back := must(b.seal(owner, value)), ""
		if err := b.open(owner, sealed, &back); err != nil || back != value || b.open(owner+"x", sealed, &back) == nil {
			t.Fatalf("got %q, %v", back, err)
		}
		sealed[rapid.IntRange(0, len(sealed)-1).Draw(t, "byte")] ^= 2
		if b.open(owner, sealed, &back) == nil {
			t.Fatal("a changed value opened")
		}
	})
}

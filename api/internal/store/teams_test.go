package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"webagent/agent"
	"webagent/api/internal/request"
	"webagent/loop"
	"webagent/model"
)

// team returns the fixture as a team with these rules sees it.
func (f fixture) team(name string, rules request.Rules) fixture {
	secret, _, err := f.NewToken(f.t.Context(), name, "Kim", func(r *request.Rules) { *r = rules })
	f.is(err, nil)
	f.ctx = As(f.t.Context(), must(f.Bearer(f.ctx, secret)))
	return f
}

// startNext claims the run whose job River would fetch next, and returns it, or none.
func (f fixture) startNext() (Hold, Assignment) {
	ctx := f.t.Context()
	id, err := first(ctx, f.reader, column[string], "SELECT r.id FROM river_job j JOIN runs r ON r.job = j.id WHERE r.status = 'queued' ORDER BY j.priority, j.scheduled_at, j.id LIMIT 1")
	if errors.Is(err, ErrNotFound) {
		return Hold{}, Assignment{}
	}
	h := f.holdOf(id)
	a, _ := f.Claim(ctx, h, "one")
	return h, a
}

func (f fixture) finish(h Hold, cost float64) {
	must(f.Finish(f.t.Context(), h, Ending{Status: loop.Succeeded, Result: &loop.Result{Usage: model.Usage{InputTokens: 10, Cost: cost}}}))
}

var look = request.Task{Task: "Look."}

func TestABacklogStarvesNobodyAndIsNotStarved(t *testing.T) {
	onBoth(t, func(f fixture) {
		big, small, other := f.team("big", request.Rules{}), f.team("small", request.Rules{}), f.team("other", request.Rules{})
		var backlog []string
		for range 50 {
			backlog = append(backlog, big.submit(look))
		}
		for i, team := range []fixture{big, f} {
			_, _, err := team.Submit(team.ctx, Submission{Request: request.Request{Task: &look}, MaxQueued: 50})
			f.is(err, []error{ErrFull, nil}[i])
		}
		f.exec("DELETE FROM runs WHERE team = ''")
		next := func() string {
			h, a := f.startNext()
			f.finish(h, 0)
			return a.Run.ID
		}
		f.is([]string{next(), next()}, backlog[:2])
		wanted := small.submit(look)
		f.is(next(), wanted)
		// Two teams that each send their next run as soon as the last has ended.
		teams, turns := map[string]fixture{"small": small, "other": other}, map[string]int{}
		small.submit(look)
		other.submit(look)
		for range 30 {
			team := must(f.Run(f.ctx, next())).Team
			turns[team]++
			if sender, again := teams[team]; again {
				sender.submit(look)
			}
		}
		if min(turns["big"], turns["small"], turns["other"]) < 9 {
			t.Errorf("the turns were %v", turns)
		}
	})
}

func TestATeamKeepsToItsRunsAtOnce(t *testing.T) {
	onBoth(t, func(f fixture) {
		team := f.team("qa", request.Rules{MaxRunning: 1, MaxQueued: 3})
		runs := []string{team.submit(look), team.submit(look), team.submit(look)}
		_, _, err := team.Submit(team.ctx, Submission{Request: request.Request{Task: &look}, MaxQueued: 1000})
		f.is(err, ErrFull)
		first, _ := f.startNext()
		none, _ := f.startNext()
		f.is([]string{first.Run, none.Run}, []string{runs[0], ""})
		f.is(f.Append(f.ctx, first, 0, []Event{{Event: loop.Event{Kind: loop.QuestionPut, Pending: &loop.Pending{ID: "q", Question: "Buy?", YesOrNo: true}}}}), nil)
		second, _ := f.startNext()
		f.is(second.Run, runs[1])
		must(team.Approve(team.ctx, runs[0], "q", true))
		f.finish(first, 0)
		none, _ = f.startNext()
		f.is(none.Run, "")
		must(f.ChangeTeam(f.ctx, "qa", func(r *request.Rules) { r.MaxRunning = 2 }))
		f.is(f.AdmitParked(f.ctx), nil)
		third, _ := f.startNext()
		f.is(third.Run, runs[2])

		must(team.Cancel(team.ctx, runs[2]))
		f.is(team.Delete(team.ctx, runs[0]), nil)
		actions, _, _ := team.Actions(team.ctx, "", Page{Limit: 10})
		holds(t, actions, "Kim approved "+runs[0]+" Buy?", "Kim cancelled "+runs[2], "Kim deleted", "rules_changed")
	})
}

func TestAParkedBacklogDoesNotMakeUpForTheTurnsThatItMissed(t *testing.T) {
	onBoth(t, func(f fixture) {
		limited := f.team("qa", request.Rules{MaxRunning: 1})
		for range 6 {
			limited.submit(look)
		}
		f.startNext()
		for range 8 {
			f.submit(look)
			f.startNext()
		}
		must(f.ChangeTeam(f.ctx, "qa", func(r *request.Rules) { r.MaxRunning = 0 }))
		f.is(f.AdmitParked(f.ctx), nil)
		wanted, started := f.submit(look), ""
		for range 3 {
			h, _ := f.startNext()
			started += h.Run
		}
		holds(t, started, wanted)
	})
}

func TestATeamKeepsToItsCost(t *testing.T) {
	onBoth(t, func(f fixture) {
		team := f.team("qa", request.Rules{MaxDailyCost: 1})
		runs := []string{team.submit(look), team.submit(look), team.submit(look)}
		for _, left := range []float64{1, 0.25} {
			h, a := f.startNext()
			f.is(a.CostLeft, left)
			f.is(f.Append(f.ctx, h, 0, []Event{{Event: loop.Event{Kind: loop.ModelReplied, Usage: &model.Usage{InputTokens: 4, Cost: 0.5}}}}), nil)
			f.finish(h, 0.75)
		}
		f.startNext()
		f.is(must(f.Run(f.ctx, runs[2])).Status, loop.Queued)
		_, _, err := team.Submit(team.ctx, Submission{Request: request.Request{Task: &look}, MaxQueued: 1000})
		if over, ok := errors.AsType[*OverLimit](err); !ok || over.RetryAfter <= 0 || over.RetryAfter > 24*time.Hour {
			t.Errorf("got %v", err)
		}
		f.is(f.Delete(f.ctx, runs[0]), nil)
		f.is(must(f.Usage(f.ctx, now(), now())), []DailyUsage{{dayOf(now()), "qa", 3, model.Usage{InputTokens: 20, Cost: 1.5}}})
		must(f.writer.ExecContext(f.ctx, "UPDATE daily_usage SET day = '2001-01-01'"))
		f.is(f.AdmitParked(f.ctx), nil)
		_, a := f.startNext()
		f.is(a.Run.ID, runs[2])
	})
}

func TestARequestCanOnlyTightenItsTeamsRules(t *testing.T) {
	onBoth(t, func(f fixture) {
		team := f.team("qa", request.Rules{Allow: []string{"a.test", "b.test:81"}, Approve: []string{"Buy"}})
		task := func(o agent.Options) request.Task {
			return request.Task{Task: "Look.", Common: request.Common{Options: o}}
		}
		for _, bad := range []request.Request{
			{Task: new(task(agent.Options{Allow: []string{"c.test"}}))}, {Task: new(task(agent.Options{AllowScript: true}))},
			{Task: &request.Task{Task: "Look.", URL: "http://b.test:82"}}, {Flow: &request.Flow{Flow: "steps: [click: Buy]"}},
		} {
			_, _, err := team.Submit(team.ctx, Submission{Request: bad, MaxQueued: 9})
			holds(t, fmt.Sprint(err), "your team's")
		}
		team.submit(task(agent.Options{Allow: []string{"x.a.test", "b.test"}, Approve: []string{"Pay"}}))
		inSession := look
		inSession.SessionID = must(team.NewSession(team.ctx)).ID
		f.submit(inSession)
		must(f.ChangeTeam(f.ctx, "qa", func(r *request.Rules) { r.ApproveWrites, r.Allow = true, []string{"a.test", "b.test:82"} }))
		for _, want := range []string{"qa [b.test:82 x.a.test] [Pay Buy] true", "qa [a.test b.test:82] [Buy] true"} {
			_, a := f.startNext()
			o := a.Request.Common()
			f.is(fmt.Sprint(a.Run.Team, " ", o.Allow, o.Approve, o.ApproveWrites), want)
		}
	})
}

func TestAKeyIsRotatedWithNothingLost(t *testing.T) {
	postgres.Both(t, func(t *testing.T, address string) {
		f := open(t, address)
		secret := request.Task{Task: "Look.", SessionID: must(f.NewSession(f.ctx)).ID}
		secret.Secrets, secret.Webhook = map[string]agent.Secret{"A": {Value: "planted", Hosts: []string{"a.test"}}}, &request.Webhook{URL: "https://a.test", Secret: "signing"}
		f.submit(secret)
		h, _ := f.startNext()
		must(f.Finish(f.ctx, h, Ending{Status: loop.Succeeded, Saved: &Saved{URL: "https://a.test/kept"}}))
		keyed := func(f fixture) string {
			run, _, err := f.Submit(f.ctx, Submission{Request: request.Request{Task: &request.Task{Task: "Again.", SessionID: secret.SessionID}}, Key: "k", MaxQueued: 9})
			f.is(err, nil)
			return run.ID
		}
		queued := keyed(f)
		must(f.Input(f.ctx, queued, "More."))
		must(f.Heartbeat(f.ctx, "one", false, "", nil))
		_, err := f.Rotate(f.ctx, "a key that comes too early")
		holds(t, fmt.Sprint(err), "stop every server")
		must(f.Heartbeat(f.ctx, "one", true, "", nil))
		must(f.writer.ExecContext(f.ctx, "DELETE FROM workers"))

		stale := f
		for _, key := range []string{"the second key of the tests", "the third key of the tests"} {
			f.is(must(f.Rotate(f.ctx, key)), 4)
			options := optionsFor(address)
			options.Key = key
			f.Store = must(Open(f.ctx, options))
			t.Cleanup(f.Close)
		}
		_, err = Open(f.ctx, optionsFor(address))
		holds(t, fmt.Sprint(err), "another key")
		_, err = stale.Claim(f.ctx, f.holdOf(queued), "one")
		f.is(err, errOldKey)

		f.is(keyed(f), queued)
		_, a := f.startNext()
		saved, _, _ := f.Saved(f.ctx, secret.SessionID)
		var job WebhookJob
		args := map[bool]string{true: "args::text", false: "json(args)"}[IsPostgres(address)]
		f.is(json.Unmarshal([]byte(must(first(f.ctx, f.reader, column[string], "SELECT "+args+" FROM river_job WHERE kind = 'webhook'"))), &job), nil)
		f.is([]string{a.Request.Task.Secrets["A"].Value, saved.URL, must(f.Messages(f.ctx, queued, 0))[0].Input, must(f.Delivery(job)).Secret}, "[planted https://a.test/kept More. signing]")
	})
}

func TestEverySealedColumnIsRotated(t *testing.T) {
	files, _ := migrationFiles.ReadDir("migrations")
	count := 0
	for _, file := range files {
		count += strings.Count(string(must(migrationFiles.ReadFile("migrations/"+file.Name()))), "{sealed}")
	}
	if count != len(slices.Compact(sealedColumns)) {
		t.Errorf("the tables have %d sealed columns, and sealedColumns lists %d", count, len(sealedColumns))
	}
}

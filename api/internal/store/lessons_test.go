package store

import (
	"context"
	"fmt"
	"log/slog"
	"testing"

	"webagent/agent"
)

func TestLessonsAreBoundedAndCanBeCleared(t *testing.T) {
	onBoth(t, func(f fixture) {
		count := func(site string) int { return len(must(f.Lessons(f.ctx, site))) }
		for i := range lessonsPerSite + 3 {
			f.is(f.Learn(f.ctx, []agent.Lesson{{Site: "a.test", Path: "/", Text: fmt.Sprint(i)}, {Site: "b.test", Path: "/", Text: "again"}}), nil)
		}
		f.is([]any{count("a.test"), count("b.test"), count("c.test"), must(f.Lessons(f.ctx, "a.test"))[0].Text}, []any{lessonsPerSite, 1, 0, lessonsPerSite + 2})
		f.exec("UPDATE lessons SET learnt_at = 1 WHERE text = '5'")
		f.is(count(""), lessonsPerSite)
		f.is(f.Purge(f.ctx, 0), nil)
		f.is(must(f.Forget(f.ctx, "a.test")), lessonsPerSite-1)
		f.is(must(f.Forget(f.ctx, "")), 1)
	})
}

func TestADatabaseOfVersion1KeepsItsRuns(t *testing.T) {
	postgres.Both(t, func(t *testing.T, address string) {
		ctx := t.Context()
		old := must(map[bool]func(context.Context, string) (*database, error){true: openPostgres, false: openSQLite}[IsPostgres(address)](ctx, address))
		defer old.close()
		id := newID("run")
		err := old.migrateTo(ctx, slog.New(slog.DiscardHandler), 1)
		must(old.writer.ExecContext(ctx, `INSERT INTO runs (id, status, created_at, search, record) VALUES ($1, 'queued', 1, '', $2)`, id, `{"run":{"id":"`+id+`","status":"queued"}}`))
		f := open(t, address)
		f.is(err, nil)
		f.is(must(f.Run(f.ctx, id)).Status, "queued")
		f.is(f.Learn(f.ctx, []agent.Lesson{{Site: "a.test", Path: "/", Text: "new"}}), nil)
	})
}

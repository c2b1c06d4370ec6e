package api

import (
	"context"
	"log/slog"
	"time"

	"webagent/agent"
	"webagent/api/internal/store"
	"webagent/loop"
)

// Database says where runs, sessions and lessons are kept. Opening it sets it up, or upgrades it.
type Database struct {
	// Address is a SQLite file's path or a PostgreSQL URL.
	Address string
	// Key encrypts what is secret. With SQLite it may be empty, and one is then made in KeyFile.
	Key, KeyFile string
}

// IsShared reports whether it is PostgreSQL, which processes on many machines can use at once.
func (d Database) IsShared() bool { return store.IsPostgres(d.Address) }

func (d Database) open(ctx context.Context, lease time.Duration, log *slog.Logger) (*store.Store, error) {
	return store.Open(ctx, store.Options{Address: d.Address, Key: d.Key, KeyFile: d.KeyFile, Lease: lease, Log: log})
}

// Queued opens the database, and counts the runs that wait for a worker.
func (d Database) Queued(ctx context.Context) (int, error) {
	db, err := d.open(ctx, 0, slog.New(slog.DiscardHandler))
	if err != nil {
		return 0, err
	}
	defer db.Close()
	counts, err := db.Unfinished(ctx)
	return counts[loop.Queued], err
}

// Lessons is a database's site memory. It is an agent.LessonStore.
type Lessons struct{ db *store.Store }

// OpenLessons opens a database for its site memory.
func OpenLessons(ctx context.Context, database Database) (*Lessons, error) {
	db, err := database.open(ctx, 0, slog.New(slog.DiscardHandler))
	if err != nil {
		return nil, err
	}
	return &Lessons{db}, nil
}

// Lessons returns a site's lessons, or with "" those of all sites, newest first.
func (l *Lessons) Lessons(ctx context.Context, site string) ([]agent.Lesson, error) {
	return l.db.Lessons(ctx, site)
}

// Learn keeps lessons, and drops the oldest ones of their sites.
func (l *Lessons) Learn(ctx context.Context, lessons []agent.Lesson) error {
	return l.db.Learn(ctx, lessons)
}

// Forget deletes a site's lessons, or with "" all of them, and says how many there were.
func (l *Lessons) Forget(ctx context.Context, site string) (int64, error) {
	return l.db.Forget(ctx, site)
}

// Close closes the database.
func (l *Lessons) Close() { l.db.Close() }

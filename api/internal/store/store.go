// Package store keeps runs, their events, sessions and files in SQLite or PostgreSQL, and queues the work on River.
//
// A run's row is the truth. A job only says that the run is worth a look, so one that is lost or doubled does no harm.
package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"log/slog"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/riverqueue/river"
)

// Errors that a caller can act on. Any other means that the database failed.
var (
	ErrNotFound = errors.New("not found")
	ErrFull     = &OverLimit{"the queue is full: try again later, or ask for more workers or a higher limit", 5 * time.Second}
	ErrLost     = errors.New("the run is no longer this worker's")
)

// Conflict says why something cannot be done to a run or a session as it stands.
type Conflict string

func (c Conflict) Error() string { return string(c) }

// Options say which database to open.
type Options struct {
	// Address is a SQLite file's path or a PostgreSQL URL.
	Address string
	// Key encrypts what is secret. SQLite's default is one that is made in KeyFile.
	Key, KeyFile string
	// Lease is how long a worker that says nothing keeps its runs. Default: 20 seconds.
	Lease time.Duration
	Log   *slog.Logger
}

// Store is safe for concurrent use, and any number of processes may open one database.
type Store struct {
	*database
	// Lease is Options.Lease, or its default.
	Lease time.Duration

	log     *slog.Logger
	box     *box
	signals *signals
	jobs    *river.Client[*sql.Tx]
	depth   queueDepth
	reserve reserve
}

// Open connects, brings the tables up to date and checks the key.
func Open(ctx context.Context, options Options) (_ *Store, err error) {
	s := &Store{Lease: options.Lease, log: options.Log}
	if s.Lease == 0 {
		s.Lease = 20 * time.Second
	}
	if IsPostgres(options.Address) {
		if options.Key == "" {
			return nil, errors.New("PostgreSQL needs WEBAGENT_KEY, the same for every process: make one with openssl rand -base64 32")
		}
		s.database, err = openPostgres(ctx, options.Address)
	} else {
		s.reserve.path = options.Address + ".reserve"
		s.database, err = openSQLite(ctx, options.Address)
		if isFull(err) && os.Remove(s.reserve.path) == nil {
			s.reserve.short.Store(true)
			s.reserve.given.Store(reserveBytes)
			s.database, err = openSQLite(ctx, options.Address)
		}
	}
	if err != nil {
		return nil, err
	}
	s.signals = newSignals(s.listen)
	if err = s.alone(ctx, func() error { return s.prepare(ctx, options) }); err == nil {
		s.jobs, err = river.NewClient(s.queue, &river.Config{Logger: s.log, Hooks: keepPlace, FetchCooldown: river.FetchCooldownMin})
	}
	if err == nil {
		err = s.placeEarlierRuns(ctx)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Store) prepare(ctx context.Context, options Options) error {
	if err := s.migrateTo(ctx, s.log, math.MaxInt64); err != nil {
		return err
	}
	return s.unlock(ctx, options.Key, options.KeyFile)
}

// Close releases the connections.
func (s *Store) Close() {
	s.signals.stop()
	s.close()
}

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error { return s.reader.PingContext(ctx) }

// transaction remembers what to signal once it has been committed.
type transaction struct {
	*sql.Tx
	topics map[string]bool
}

// transact may run do a second time, if the first found the disk full.
func (s *Store) transact(ctx context.Context, do func(*transaction) error) error {
	err := s.transactOnce(ctx, do)
	if isFull(err) && s.makeSpace(ctx) {
		err = s.transactOnce(ctx, do)
	}
	if isFull(err) {
		return errors.Join(ErrNoSpace, err)
	}
	return err
}

func (s *Store) transactOnce(ctx context.Context, do func(*transaction) error) error {
	begun, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = begun.Rollback() }()
	tx := &transaction{begun, map[string]bool{}}
	if err := do(tx); err != nil {
		return err
	}
	for topic := range tx.topics {
		if err := s.notify(ctx, tx.Tx, topic); err != nil {
			return err
		}
	}
	if err := tx.Commit(); err != nil {
		return err
	}
	for topic := range tx.topics {
		s.signals.raise(topic)
	}
	return nil
}

// querier is a pool or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// collect gives each row to scan, and returns what that makes of them.
func collect[T any](ctx context.Context, from querier, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	rows, err := from.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		one, err := scan(rows)
		if err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, rows.Err()
}

// first is collect for one row. It returns ErrNotFound if there is none.
func first[T any](ctx context.Context, from querier, scan func(*sql.Rows) (T, error), query string, args ...any) (none T, err error) {
	all, err := collect(ctx, from, scan, query, args...)
	if err != nil {
		return none, err
	} else if len(all) == 0 {
		return none, ErrNotFound
	}
	return all[0], nil
}

func column[T any](rows *sql.Rows) (value T, err error) {
	err = rows.Scan(&value)
	return value, err
}

// arguments numbers the values of a query that is put together from parts.
type arguments []any

func (a *arguments) add(value any) string {
	*a = append(*a, value)
	return "$" + strconv.Itoa(len(*a))
}

func listOf[T any](a *arguments, values []T) string {
	names := []string{"NULL"}
	for _, value := range values {
		names = append(names, a.add(value))
	}
	return "(" + strings.Join(names, ", ") + ")"
}

func orNull[T comparable](value T) sql.Null[T] {
	var zero T
	return sql.Null[T]{V: value, Valid: value != zero}
}

func newID(prefix string) string { return prefix + "_" + strings.ToLower(rand.Text()[:20]) }

var idForm = regexp.MustCompile(`^[a-z]+_[a-z2-7]{20}$`)

// plain blanks an id that cannot be one of ours, since PostgreSQL refuses some bytes outright.
func plain(id string) string { return idForm.FindString(id) }

func timeOf(milliseconds int64) time.Time { return time.UnixMilli(milliseconds).UTC() }

func now() time.Time { return timeOf(time.Now().UnixMilli()) }

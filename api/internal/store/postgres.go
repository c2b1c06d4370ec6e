package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
)

const (
	postgresConnections = 10
	signalChannel       = "webagent"
	migrationLock       = 0x7765626167656e74
)

// IsPostgres tells a PostgreSQL URL from a path.
func IsPostgres(address string) bool {
	return strings.HasPrefix(address, "postgres://") || strings.HasPrefix(address, "postgresql://")
}

func openPostgres(ctx context.Context, address string) (*database, error) {
	config, err := pgxpool.ParseConfig(address)
	if err != nil {
		// The library's message may repeat the password.
		return nil, errors.New("--db is not a URL such as postgres://user:password@host:5432/name: percent-encode any special characters in the password")
	}
	server := config.ConnConfig
	server.ConnectTimeout = cmp.Or(server.ConnectTimeout, 10*time.Second)
	// A process that freezes in a transaction must not hold a run's row for longer than its lease.
	server.RuntimeParams["idle_in_transaction_session_timeout"] = "10s"
	pool := stdlib.OpenDB(*server)
	pool.SetMaxOpenConns(postgresConnections)
	pool.SetMaxIdleConns(postgresConnections)
	listeners, err := pgxpool.NewWithConfig(context.Background(), config)
	if err == nil {
		if err = pool.PingContext(ctx); err != nil {
			listeners.Close()
		}
	}
	if err != nil {
		_ = pool.Close()
		return nil, fmt.Errorf("PostgreSQL cannot be reached (%w): check --db, and that the database exists", err)
	}
	return &database{
		writer: pool, reader: pool, queue: riverdatabasesql.NewWithPgxListener(pool, listeners), dialect: goose.DialectPostgres,
		types: strings.NewReplacer("{serial}", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY", "{bytes}", "BYTEA", "{sealed}", "BYTEA"),
		now:   "CAST(extract(epoch FROM statement_timestamp()) * 1000 AS BIGINT)",
		// The weaker lock lets a run's events and files be inserted meanwhile.
		forUpdate: " FOR NO KEY UPDATE",
		alone: func(ctx context.Context, do func() error) error {
			conn, err := pgx.ConnectConfig(ctx, server)
			if err != nil {
				return err
			}
			defer conn.Close(ctx)
			if _, err := conn.Exec(ctx, "SELECT pg_advisory_lock($1)", migrationLock); err != nil {
				return err
			}
			return do()
		},
		notify: func(ctx context.Context, tx *sql.Tx, topic string) error {
			_, err := tx.ExecContext(ctx, "SELECT pg_notify($1, $2)", signalChannel, topic)
			return err
		},
		broadcast: func(ctx context.Context, notifications []string) error {
			_, err := pool.ExecContext(ctx, "SELECT pg_notify($1, each) FROM unnest($2::text[]) AS each", signalChannel, notifications)
			return err
		},
		listen: func(ctx context.Context, heard func(string)) {
			for ctx.Err() == nil {
				listenUntilFailure(ctx, server, heard)
				select {
				case <-ctx.Done():
				case <-time.After(time.Second):
				}
			}
		},
		close: func() {
			listeners.Close()
			_ = pool.Close()
		},
	}, nil
}

// listenUntilFailure reports no error: whoever waits for a signal polls as well.
func listenUntilFailure(ctx context.Context, server *pgx.ConnConfig, heard func(string)) {
	conn, err := pgx.ConnectConfig(ctx, server)
	if err != nil {
		return
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, "LISTEN "+signalChannel); err != nil {
		return
	}
	for {
		notice, err := conn.WaitForNotification(ctx)
		if err != nil {
			return
		}
		heard(notice.Payload)
	}
}

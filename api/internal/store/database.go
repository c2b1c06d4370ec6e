package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"
	"strings"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivermigrate"
)

// database is all that differs between SQLite and PostgreSQL.
type database struct {
	writer, reader *sql.DB
	queue          riverdriver.Driver[*sql.Tx]
	dialect        goose.Dialect
	// types fills in the column types of a migration.
	types *strings.Replacer
	// now is the database's clock, so that the machines' own need not agree on a lease.
	now string
	// forUpdate ends a query that locks its rows.
	forUpdate string
	// alone runs a function while no other process does.
	alone func(context.Context, func() error) error
	// notify tells other processes of a topic when a transaction commits, and listen hears them until its context ends.
	notify func(ctx context.Context, tx *sql.Tx, topic string) error
	listen func(ctx context.Context, heard func(topic string))
	// broadcast tells all processes, this one too, of several things in a row. It is nil where there is no way to.
	broadcast func(ctx context.Context, notifications []string) error
	close     func()
}

//go:embed migrations/*.sql
var migrationFiles embed.FS

func (d *database) migrateTo(ctx context.Context, log *slog.Logger, latest int64) error {
	paths, _ := fs.Glob(migrationFiles, "migrations/*.sql")
	var migrations []*goose.Migration
	for i, path := range paths {
		text, _ := migrationFiles.ReadFile(path)
		migrations = append(migrations, goose.NewGoMigration(int64(i+1), &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, d.types.Replace(string(text)))
			return err
		}}, nil))
	}
	own, err := goose.NewProvider(d.dialect, d.writer, nil, goose.WithGoMigrations(migrations...), goose.WithTableName("webagent_version"))
	if err != nil {
		return err
	}
	version, err := own.GetDBVersion(ctx)
	if version > int64(len(paths)) {
		return fmt.Errorf("the database has version %d, and this webagent reads version %d: upgrade webagent", version, len(paths))
	}
	if err == nil {
		_, err = own.UpTo(ctx, latest)
	}
	var rivers *rivermigrate.Migrator[*sql.Tx]
	if err == nil {
		rivers, err = rivermigrate.New(d.queue, &rivermigrate.Config{Logger: log})
	}
	if err == nil {
		_, err = rivers.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	if err != nil {
		return fmt.Errorf("the database's tables could not be set up (%w): give webagent a database of its own, where it may create tables", err)
	}
	return nil
}

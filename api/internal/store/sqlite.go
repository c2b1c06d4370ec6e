package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	_ "modernc.org/sqlite" // The driver.
)

const sqliteReaders = 4

func openSQLite(ctx context.Context, path string) (*database, error) {
	if strings.Contains(path, "://") || strings.Contains(path, "password=") {
		return nil, errors.New("--db takes a file's path or a URL that starts with postgres://")
	}
	unusable := func(err error) error {
		return fmt.Errorf("the database %s cannot be used (%w): give --db a path in a folder of yours", path, err)
	}
	// SQLite would let everyone read the file, and gives its journal the same permissions.
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, unusable(err)
	}
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close()
	}
	address := "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() + "?_pragma=busy_timeout(10000)"
	// One connection writes, so that writers queue here in order and not in SQLite's sleep-and-retry.
	writer, _ := sql.Open("sqlite", address+"&_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)")
	writer.SetMaxOpenConns(1)
	reader, _ := sql.Open("sqlite", address+"&_pragma=query_only(1)")
	reader.SetMaxOpenConns(sqliteReaders)
	reader.SetMaxIdleConns(sqliteReaders)
	d := &database{
		writer: writer, reader: reader, queue: riversqlite.New(writer), dialect: goose.DialectSQLite3,
		types: strings.NewReplacer("{serial}", "INTEGER PRIMARY KEY AUTOINCREMENT", "{bytes}", "BLOB", "{sealed}", "BLOB"),
		now:   "CAST(unixepoch('subsec') * 1000 AS INTEGER)",
		alone: func(ctx context.Context, do func() error) error {
			lock := flock.New(path + ".lock")
			if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
				return unusable(err)
			}
			defer lock.Close()
			return do()
		},
		// A second process on the same file finds changes by polling.
		notify: func(context.Context, *sql.Tx, string) error { return nil },
		listen: func(context.Context, func(string)) {},
		close:  func() { _, _ = reader.Close(), writer.Close() },
	}
	if err := d.alone(ctx, func() error {
		if err := writer.PingContext(ctx); err != nil {
			return unusable(err)
		}
		return nil
	}); err != nil {
		d.close()
		return nil, err
	}
	return d, nil
}

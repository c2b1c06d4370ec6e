package store

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"webagent/internal/process/disk"
)

// Even a deletion has to be written somewhere. So a file beside a SQLite database holds some room back, and is given up when the disk fills.
// Nothing new is taken from then on until there is room again, which leaves the reserve to deletions and to the runs under way.

const (
	reserveBytes = 16 << 20
	// leastRoom, on the disk or within the database, ends the shortage.
	leastRoom = 4 << 20
)

// ErrNoSpace refuses what would need more room.
var ErrNoSpace = errors.New("the database's disk is full: delete runs or files, or make room on the disk")

type reserve struct {
	// path is empty for PostgreSQL, whose disk is not ours.
	path  string
	short atomic.Bool
	// given is the room that giving it up has made.
	given atomic.Uint64
}

func isFull(err error) bool {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() == sqlite3.SQLITE_FULL || failure.Code() == sqlite3.SQLITE_IOERR_WRITE || failure.Code() == sqlite3.SQLITE_IOERR_SHMSIZE
	}
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.Code == "53100"
}

// makeSpace reports whether it is worth trying again.
func (s *Store) makeSpace(ctx context.Context) bool {
	r := &s.reserve
	if r.path == "" {
		return false
	}
	if !r.short.Swap(true) {
		s.log.Error(ErrNoSpace.Error())
	}
	if info, err := os.Stat(r.path); err == nil && os.Remove(r.path) == nil {
		r.given.Store(uint64(info.Size()))
	}
	// That lets the journal be written over from its start.
	_, _ = s.writer.ExecContext(ctx, "PRAGMA wal_checkpoint(RESTART)")
	return true
}

// checkSpace comes before anything new.
func (s *Store) checkSpace(ctx context.Context) error {
	r := &s.reserve
	if !r.short.Load() {
		return nil
	}
	unused, err := first(ctx, s.reader, column[int64], "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size")
	free, _ := disk.Free(filepath.Dir(r.path))
	if free >= r.given.Load()+leastRoom {
		r.short.Store(false)
	} else if err != nil || unused < leastRoom {
		return ErrNoSpace
	}
	return nil
}

// KeepReserve makes the reserve if it is missing and there is room for it. It takes at most an eighth of what is free.
func (s *Store) KeepReserve(ctx context.Context) error {
	r := &s.reserve
	if _, err := os.Stat(r.path); r.path == "" || err == nil || s.checkSpace(ctx) != nil || r.short.Load() {
		return nil //nolint:nilerr // There is nothing to do, or no room to do it.
	}
	free, err := disk.Free(filepath.Dir(r.path))
	if err != nil || free < leastRoom {
		return err
	}
	file, err := os.OpenFile(r.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	// A file system may store zeros in no room at all.
	_, err = io.CopyN(file, rand.Reader, int64(min(reserveBytes, free/8)))
	return errors.Join(err, file.Close())
}

// Writable tries a write of its own, as a ping succeeds on a disk that is full.
func (s *Store) Writable(ctx context.Context) error {
	err := s.transact(ctx, func(tx *transaction) error { return setSetting(ctx, tx, "probe", []byte(rand.Text())) })
	if err == nil {
		err = s.checkKey(ctx, s.reader)
	}
	if err != nil {
		return err
	}
	return s.checkSpace(ctx)
}
